//! Numbers memory events, pairs allocations with releases, and finds who allocated.

use std::iter;

use foldhash::HashMap;
use npulake_schemas::{MemoryEvent, MemoryRecycle, Text, Texts};

use super::Steps;
use super::sweep::Sweep;
use super::trees::op_at;
use crate::activity::{Activity, Id, OpKind, PythonCall, PythonKind, TorchOp};
use crate::sorting::sort_by_key;

/// The ranges in which torch_npu allocates on behalf of the operator around them.
const ALLOCATING_RANGES: [&str; 2] = ["empty_tensor", "malloc_workspace"];
/// What PyTorch's and torch_npu's operators start with, unlike the CANN calls that they make.
const OPERATOR_PREFIXES: [&str; 2] = ["aten", "npu"];

pub(super) fn link(activity: &mut Activity, steps: &Steps, texts: &Texts) {
    let mut events = std::mem::take(&mut activity.memory_events);
    number(&mut events);
    attribute(&mut events, activity, steps, texts);
    pair(&mut events);
    pair_recycles(&events, &mut activity.memory_recycles, texts);
    activity.memory_events = events;
}

/// Sorts by time, and numbers in that order, unless the source's own numbers already follow it.
fn number(events: &mut [MemoryEvent]) {
    sort_by_key(events, &|event| event.time_ns);
    if events.is_sorted_by(|a, b| a.event_id < b.event_id) {
        return;
    }
    let mut renumbered: HashMap<(&str, i64), Option<i64>> =
        events.iter().filter_map(|event| Some(((event.source, event.free_event_id?), None))).collect();
    for (id, event) in (0..).zip(&mut *events) {
        if let Some(new_id) = renumbered.get_mut(&(event.source, event.event_id)).filter(|_| !event.is_allocation()) {
            *new_id = Some(id);
        }
        event.event_id = id;
    }
    for event in events {
        event.free_event_id = event.free_event_id.and_then(|id| renumbered[&(event.source, id)]);
    }
}

/// Gives each event its step, and each allocation its operator and Python frame.
fn attribute(events: &mut [MemoryEvent], activity: &Activity, steps: &Steps, texts: &Texts) {
    let Activity { torch_ops: ops, python_calls, links, .. } = activity;
    let (mut op_sweep, mut python_sweep) = (Sweep::new(ops), Sweep::new(python_calls));
    let (allocating_ranges, mut cache) = (ALLOCATING_RANGES.map(|name| texts.intern(name)), texts.cache());
    for event in events {
        let (time, thread) = (event.time_ns, event.thread_id.and_then(|id| u32::try_from(id).ok()));
        let around = thread.and_then(|thread| {
            op_at(op_sweep.around(thread, time).filter(|(_, op)| !allocating_ranges.contains(&op.name)))
        });
        let dequeue = around.filter(|&op| ops[op].kind == OpKind::Dequeue);
        let step = dequeue.map_or_else(|| steps.at(event.device_id, time), |op| links.ops[op.index()].step);
        event.step_id = event.step_id.or(step.map(i64::from));
        if !event.is_allocation() {
            continue;
        }

        let operator = dequeue.map_or(around, |dequeue| enqueuing_operator(dequeue, ops, texts));
        event.torch_op_id = event.torch_op_id.or(operator.map(i64::from));
        if event.source == "torch" {
            event.name = event.name.or(operator.map(|op| ops[op].name));
        }
        let call = match dequeue {
            Some(dequeue) => links.ops[dequeue.index()].python_call,
            None => thread.and_then(|thread| Some(python_sweep.around(thread, time).next()?.0)),
        };
        let top_of_stack = || Some(cache.intern(texts[ops[operator?].call_stack?].split(';').next()?));
        event.python_frame = event.python_frame.or_else(|| python_frame(call?, python_calls)).or_else(top_of_stack);
    }
}

fn enqueuing_operator(dequeue: Id<TorchOp>, ops: &[TorchOp], texts: &Texts) -> Option<Id<TorchOp>> {
    let is_operator = |&op: &Id<TorchOp>| OPERATOR_PREFIXES.iter().any(|it| texts[ops[op].name].starts_with(it));
    iter::successors(ops[dequeue].parent, |&op| ops[op].parent).find(is_operator).or(ops[dequeue].parent)
}

/// The innermost function written in Python.
fn python_frame(call: Id<PythonCall>, calls: &[PythonCall]) -> Option<Text> {
    let mut outwards = iter::successors(Some(&calls[call]), |call| Some(&calls[call.parent?]));
    outwards.find(|call| call.kind == PythonKind::Python).map(|call| call.name)
}

/// A release belongs to the latest allocation at its address, and takes over what that knows.
fn pair(events: &mut [MemoryEvent]) {
    let mut live = HashMap::default();
    for index in 0..events.len() {
        let (earlier, [event, ..]) = events.split_at_mut(index) else { break };
        let Some(address) = event.address else { continue };
        let block = (event.source, event.pool, event.process_id, event.device_id, address);
        if event.is_allocation() {
            live.insert(block, index);
        } else if let Some(allocation) = live.remove(&block).map(|index| &mut earlier[index]) {
            if *allocation.freed_ns.get_or_insert(event.time_ns) == event.time_ns {
                allocation.free_event_id.get_or_insert(event.event_id);
            }
            event.size_bytes = event.size_bytes.or(allocation.size_bytes);
            event.name = event.name.or(allocation.name);
            event.torch_op_id = event.torch_op_id.or(allocation.torch_op_id);
            event.python_frame = event.python_frame.or(allocation.python_frame);
        }
    }
}

fn pair_recycles(events: &[MemoryEvent], recycles: &mut [MemoryRecycle], texts: &Texts) {
    sort_by_key(recycles, &|recycle| recycle.time_ns);
    let pool = texts.intern("PTA");
    let mut allocations =
        events.iter().filter(|it| it.source == "torch" && it.pool == pool && it.is_allocation()).peekable();
    let mut active = HashMap::default();
    for recycle in recycles {
        // A block that is recycled and handed out again in one instant belongs to the former owner.
        while let Some(allocation) = allocations.next_if(|it| it.time_ns < recycle.time_ns) {
            active.insert((allocation.device_id, allocation.address), allocation.event_id);
        }
        recycle.alloc_event_id = active.remove(&(recycle.device_id, recycle.address));
    }
}
