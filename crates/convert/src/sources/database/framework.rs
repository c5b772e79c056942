//! The tables that torch_npu adds: operators, the task queue, Python calls and steps.

use foldhash::HashMap;
use itertools::Itertools;
use npulake_schemas::{Step, Text};

use super::tables::{Tables, process_and_thread};
use crate::activity::{Call, OpKind, PythonCall, PythonKind, TorchOp};
use crate::sources::exported::{Framework, IdMap, known, one_line, queue_visit, unlisted_launch};
use crate::sources::sqlite::Value;
use crate::sources::times::{instant, span};

const API: &str = "PYTORCH_API";
// Its types. The rest are markers, which `MSTX_EVENTS` has too.
const OPERATOR: i64 = 50001;
const QUEUE: i64 = 50002;
const PYTHON: i64 = 50003;
/// A stack repeats its frames' text, so a small file could make huge ones. Real frames take under 300.
const MAX_FRAME_BYTES: usize = 1024;

pub(super) fn read(tables: &Tables) -> Framework {
    let texts = &tables.out.texts;
    let (stacks, correlations) = rayon::join(|| call_stacks(tables), || IdMap::from(connections(tables)));
    let mut read = Framework::default();
    let (mut lists, mut visits, mut python_kinds) = (HashMap::default(), HashMap::default(), HashMap::default());
    #[rustfmt::skip]
    let columns = [
        "startNs", "endNs", "globalTid", "type", "name",
        "connectionId", "sequenceNumber", "fwdThreadId", "inputShapes", "inputDtypes", "callchainId",
    ];
    tables.scan(API, columns, |[start, end, thread, kind, name, details @ ..], account| {
        let [connection, sequence, forward_thread, shapes, dtypes, stack] = details;
        let Some((start, end)) = span(start.integer(), end.integer(), account) else { return };
        let ((process, thread), name) = (process_and_thread(thread), tables.text(name).unwrap_or_default());
        let op = TorchOp { start, end, thread, name, ..TorchOp::default() };
        // The oldest files have no type, and give the queue no sequence number.
        match kind.integer().unwrap_or(if sequence.integer::<i64>().is_some() { OPERATOR } else { QUEUE }) {
            OPERATOR => {
                let inputs = [shapes, dtypes].map(|list| tables.text(list));
                let [input_shapes, input_dtypes] =
                    *lists.entry(inputs).or_insert_with(|| shapes_and_types(inputs, tables));
                read.ops.push(TorchOp {
                    sequence_number: known(sequence.integer()),
                    forward_thread: forward_thread.integer(),
                    input_shapes,
                    input_dtypes,
                    call_stack: stacks.get(stack.integer()),
                    ..op
                });
            }
            QUEUE => {
                let (kind, name): (OpKind, Text) = *visits.entry(name).or_insert_with(|| {
                    let (kind, task) = queue_visit(&texts[name]);
                    (kind, texts.intern(task))
                });
                read.ops.push(TorchOp { kind, name, correlation: correlations.get(connection.integer()), ..op });
            }
            PYTHON => {
                let kind = *python_kinds.entry(name).or_insert_with(|| PythonKind::of_name(&texts[name]));
                read.python_calls.push(PythonCall { start, end, process, thread, kind, name, parent: None });
            }
            _ => account.skip(1, "of a marker"),
        }
    });

    let collection =
        PythonCall { kind: PythonKind::GarbageCollection, name: texts.intern("GC"), ..PythonCall::default() };
    tables.scan("GC_RECORD", ["startNs", "endNs", "globalTid"], |[start, end, thread], account| {
        let process = process_and_thread(thread).0;
        let times = span(start.integer(), end.integer(), account);
        read.python_calls.extend(times.map(|(start, end)| PythonCall { start, end, process, ..collection }));
    });
    tables.scan("STEP_TIME", ["id", "startNs", "endNs"], |[id, start, end], account| {
        let Some(step_id) = id.integer() else { return account.lose(1, "with a missing value") };
        let Some((start_ns, end_ns)) = span(start.integer(), end.integer(), account) else { return };
        let source = "profiler_step";
        read.steps.push(Step { device_id: None, step_id, source, start_ns, end_ns, is_host_range: true });
    });
    read
}

/// Stands in for the calls of a database that has none, so that tasks still lead to their operators.
pub(super) fn launches(tables: &Tables) -> Vec<(Call, Option<u32>)> {
    let connections = connections(tables).into_iter().into_group_map();
    let mut launches = Vec::new();
    tables.scan(API, ["startNs", "globalTid", "type", "connectionId"], |[start, thread, kind, id], account| {
        let launched = id.integer().and_then(|id| connections.get(&id)).filter(|_| kind.integer() == Some(OPERATOR));
        if let Some((start, launched)) = instant(start.integer(), account).zip(launched) {
            let call = unlisted_launch(process_and_thread(thread).1, start);
            launches.extend(launched.iter().map(|&connection| (call, known(Some(connection)))));
        }
    });
    launches
}

fn connections(tables: &Tables) -> Vec<(i64, i64)> {
    let mut connections = Vec::new();
    tables.scan("CONNECTION_IDS", ["id", "connectionId"], |[id, connection], _| {
        connections.extend(id.integer::<i64>().zip(connection.integer::<i64>()));
    });
    connections
}

/// Some versions swap the two columns. Types have letters, and shapes do not.
fn shapes_and_types(lists: [Option<Text>; 2], tables: &Tables) -> [Option<Text>; 2] {
    let texts = &tables.out.texts;
    let [first, second] = lists.map(|list| Some(texts.intern(&one_line(&texts[list?]))));
    let is_swapped = first.is_some_and(|list| texts[list].contains(char::is_alphabetic));
    if is_swapped { [second, first] } else { [first, second] }
}

fn call_stacks(tables: &Tables) -> IdMap<Text> {
    let mut frames: Vec<(i64, u32, Text)> = Vec::new();
    let frame = |[id, name, depth]: [Value; 3]| Some((id.integer()?, depth.integer()?, tables.text(name)?));
    tables.scan("PYTORCH_CALLCHAINS", ["id", "stack", "stackDepth"], |row, _| frames.extend(frame(row)));
    frames.sort_by_key(|&(id, depth, _)| (id, depth));

    if frames.iter().any(|&(_, _, name)| tables.out.texts[name].len() > MAX_FRAME_BYTES) {
        tables.out.ledger.open("call stacks", 0).damage(format!("frames are cut to {MAX_FRAME_BYTES} bytes"));
    }

    let (texts, mut joined) = (&tables.out.texts, HashMap::default());
    let frame = |&name: &Text| &texts[name][..texts[name].floor_char_boundary(MAX_FRAME_BYTES)];
    let stacks = frames.chunk_by(|a, b| a.0 == b.0).map(|stack| {
        let names = stack.iter().map(|&(_, _, name)| name).collect_vec();
        let join = |names: &Vec<Text>| texts.intern(&names.iter().map(frame).join(";"));
        (stack[0].0, *joined.entry(names).or_insert_with_key(join))
    });
    stacks.collect_vec().into()
}
