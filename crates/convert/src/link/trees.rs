//! The trees of Python calls and of torch operators, and where CANN's calls hang in them.

use std::cmp::Reverse;

use foldhash::HashMap;
use npulake_schemas::Text;

use super::sweep::Sweep;
use crate::activity::{Activity, Call, Id, MAX_DEPTH, OpKind, OpLinks, Parents, PythonCall, PythonKind, TorchOp};
use crate::diagnostics::Ledger;
use crate::sorting::sort_by_key;

pub(super) fn build(activity: &mut Activity, ledger: &Ledger) {
    let Activity { torch_ops: ops, python_calls, calls, links, .. } = activity;
    if rayon::join(|| nest_python_calls(python_calls), || nest_operators(ops)) != (false, false) {
        ledger.open("nesting", 0).remark(format!("calls nested more than {MAX_DEPTH} deep have one parent"));
    }
    if ops.is_empty() {
        return;
    }
    (links.ops, links.calls) = rayon::join(|| surroundings(ops, python_calls), || ops_around(calls, ops));
    follow_queue(ops, &mut links.ops);
}

/// Returns whether they are too deep.
fn nest_python_calls(calls: &mut [PythonCall]) -> bool {
    sort_by_key(calls, &|call| (call.start, Reverse(call.end)));
    let mut parents = Parents::new();
    for (index, call) in calls.iter_mut().enumerate().filter(|(_, call)| call.kind != PythonKind::GarbageCollection) {
        call.parent = parents.enter(call, Id::new(index));
    }
    parents.is_too_deep
}

/// Likewise.
fn nest_operators(ops: &mut [TorchOp]) -> bool {
    sort_by_key(ops, &|op| (op.start, Reverse(op.end), op.kind == OpKind::Enqueue));
    let mut parents = Parents::new();
    for (index, op) in ops.iter_mut().enumerate() {
        op.parent = parents.enter(op, Id::new(index));
    }
    parents.is_too_deep
}

/// What each operator began inside of: operators of any thread, Python calls and modules.
fn surroundings(ops: &[TorchOp], python_calls: &[PythonCall]) -> Vec<OpLinks> {
    let mut modules: Vec<Option<Text>> = Vec::with_capacity(python_calls.len());
    for call in python_calls {
        let own = (call.kind == PythonKind::Module).then_some(call.name);
        modules.push(own.or_else(|| modules[call.parent?.index()]));
    }

    let (mut python, mut open) = (Sweep::new(python_calls), Vec::new());
    let links = Id::enumerate(ops).map(|(id, op)| {
        while open.pop_if(|outer: &mut Id<TorchOp>| ops[*outer].end < op.start).is_some() {}
        let outer = open.last().copied().filter(|_| op.kind == OpKind::Operator);
        open.extend((op.kind == OpKind::Operator).then_some(id));
        let python_call = python.around(op.thread, op.start).next().map(|(call, _)| call);
        OpLinks { outer, python_call, module: python_call.and_then(|call| modules[call.index()]), ..OpLinks::default() }
    });
    links.collect()
}

fn ops_around(calls: &[Call], ops: &[TorchOp]) -> Vec<Option<Id<TorchOp>>> {
    let mut sweep = Sweep::new(ops);
    calls.iter().map(|call| op_at(sweep.around(call.thread, call.start))).collect()
}

/// Of the spans around an instant, the one that says whose work is being done: a dequeue, else the
/// innermost operator.
pub(super) fn op_at<'a>(around: impl Iterator<Item = (Id<TorchOp>, &'a TorchOp)>) -> Option<Id<TorchOp>> {
    let mut innermost = None;
    for (id, op) in around {
        match op.kind {
            OpKind::Dequeue => return Some(id),
            OpKind::Operator => innermost = innermost.or(Some(id)),
            OpKind::Enqueue => {}
        }
    }
    innermost
}

/// Hangs each dequeue below the operator that enqueued it, which settles every depth.
fn follow_queue(ops: &mut [TorchOp], links: &mut [OpLinks]) {
    let mut waiting: HashMap<i64, Id<TorchOp>> = HashMap::default();
    for index in 0..ops.len() {
        match (ops[index].kind, ops[index].correlation) {
            (OpKind::Enqueue, Some(correlation)) => drop(waiting.insert(correlation, Id::new(index))),
            (OpKind::Dequeue, correlation) => {
                let enqueue = correlation.and_then(|correlation| waiting.remove(&correlation));
                ops[index].parent = enqueue.and_then(|enqueue| ops[enqueue].parent);
                links[index] = OpLinks { enqueue, ..enqueue.map(|it| links[it.index()]).unwrap_or_default() };
            }
            _ => {}
        }
        links[index].depth = ops[index].parent.map_or(0, |parent| links[parent.index()].depth.saturating_add(1));
    }
}
