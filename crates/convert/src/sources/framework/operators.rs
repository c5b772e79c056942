//! Operators, and their visits to the task queue.

use foldhash::HashMap;
use npulake_format::torch::{OpMark, Operator, QueueMark};
use npulake_schemas::Text;

use super::Reader;
use crate::activity::{OpKind, TorchOp};
use crate::sorting::sort_by_key;

pub(super) fn read(reader: &Reader) -> Vec<TorchOp> {
    let mut ops = reader.records(Operator::FILE, |bytes, cache| {
        let Operator { range, name, dtypes, shapes, stack } = Operator::parse(bytes)?;
        let (start, end) = reader.range(range.start, range.end)?;
        Some(TorchOp {
            start,
            end,
            thread: range.thread.try_into().ok()?,
            name: cache.intern(name),
            sequence_number: range.sequence_number.try_into().ok(),
            forward_thread: range.forward_thread.try_into().ok(),
            input_shapes: shapes.map(|text| cache.intern(text)),
            input_dtypes: dtypes.map(|text| cache.intern(text)),
            call_stack: stack.map(|text| cache.intern(text)),
            ..TorchOp::default()
        })
    });
    add_queue_visits(reader, &mut ops);
    ops
}

struct Mark {
    time: i64,
    correlation: i64,
    thread: u32,
    name: Text,
    category: u8,
}

/// Pairs each end with the latest start of its side, thread and name.
fn add_queue_visits(reader: &Reader, ops: &mut Vec<TorchOp>) {
    let mut marks = reader.records(QueueMark::FILE, |bytes, cache| {
        let QueueMark { mark, name } = QueueMark::parse(bytes)?;
        Some(Mark {
            time: reader.clock.ns(mark.time)?,
            correlation: mark.correlation as i64,
            thread: mark.thread.try_into().ok()?,
            name: cache.intern(name),
            category: mark.category as u8,
        })
    });
    sort_by_key(&mut marks, &|mark| mark.time);

    let (operators, mut open) = (ops.len(), HashMap::default());
    ops.reserve(marks.len() / 2);
    for &Mark { time, correlation, thread, name, category } in &marks {
        let (kind, start_category) = match category.into() {
            OpMark::ENQUEUE_END => (OpKind::Enqueue, OpMark::ENQUEUE_START),
            OpMark::DEQUEUE_END => (OpKind::Dequeue, OpMark::DEQUEUE_START),
            start_category => {
                open.insert((start_category, thread, name), time);
                continue;
            }
        };
        if let Some(start) = open.remove(&(start_category, thread, name)) {
            let correlation = Some(correlation);
            ops.push(TorchOp { start, end: time, thread, kind, name, correlation, ..TorchOp::default() });
        }
    }
    let unpaired = marks.len() - 2 * (ops.len() - operators);
    if unpaired > 0 {
        reader.account(QueueMark::FILE).skip(unpaired, "of a visit with only one end inside the recording");
    }
}
