//! Replays a dump in the order of time.

use foldhash::HashMap;
use npulake_format::memscope::{Device, Event};
use npulake_schemas::{MemoryAccess, MemoryEvent, MemscopeEvent, Text};

use super::blocks::Blocks;
use super::entry::{BlockDetails, Details, Entry};
use super::marks;
use super::turns::Turns;
use crate::activity::Activity;
use crate::output::Output;

pub(super) fn replay(entries: &[Entry], activity: &mut Activity, out: &Output) {
    let pools = Pools::new(out);
    let mut replay = Replay::default();
    let (mut accesses, mut others) = (Vec::new(), Vec::new());
    for entry in entries {
        let (device_id, process_id, thread_id) = (entry.device_id(), entry.process_id(), entry.thread_id());
        let Entry { time: time_ns, event_type, name, address, size: size_bytes, .. } = *entry;
        match entry.details {
            Details::Block(ref details) => replay.change(entry, details, &pools, &mut activity.memory_events),
            Details::Access { pool, dtype, shape } => {
                let turns = replay.advance(entry, pool);
                let (access, block_id) = (event_type, replay.blocks.access(entry, pool, turns));
                accesses.push(MemoryAccess {
                    device_id,
                    time_ns,
                    access,
                    pool,
                    address,
                    size_bytes,
                    dtype,
                    shape,
                    name,
                    process_id,
                    thread_id,
                    block_id,
                });
            }
            Details::Other { event_name: event, attributes } => {
                match entry.event {
                    Event::OperatorStart | Event::OperatorEnd => replay.run_operator(entry, &pools),
                    Event::Other => {}
                    _ => continue,
                }
                others.push(MemscopeEvent {
                    device_id,
                    time_ns,
                    event,
                    event_type,
                    name,
                    process_id,
                    thread_id,
                    attributes,
                });
            }
        }
    }
    marks::read(entries, activity, &out.texts);
    out.extend(replay.blocks.into_uses());
    out.extend(accesses);
    out.extend(others);
}

/// A process and one of its threads.
type Thread = (Option<u32>, Option<u32>);

/// The names that decide an event's pool.
struct Pools {
    torch: Text,
    atb: Text,
    driver: Text,
    host: Text,
    workspace: Text,
    atb_operators: [Text; 2],
}

impl Pools {
    fn new(out: &Output) -> Self {
        let [torch, atb, driver, host, workspace, atb_operators @ ..] =
            ["PTA", "ATB", "HAL", "HOST", "WORKSPACE", "ATB_START", "ATB_END"].map(|name| out.texts.intern(name));
        Self { torch, atb, driver, host, workspace, atb_operators }
    }

    fn of(&self, entry: &Entry, details: &BlockDetails) -> Text {
        match entry.event_type {
            _ if details.is_workspace => self.workspace,
            pool if pool == self.driver && entry.device == Device::Host => self.host,
            pool => pool,
        }
    }
}

#[derive(Default)]
struct Replay {
    blocks: Blocks,
    /// By process and pool.
    turns: HashMap<(Option<u32>, Text), Turns>,
    /// The running operators of each thread, the innermost last.
    operators: HashMap<Thread, Vec<Option<Text>>>,
    /// The live bytes by process, device and pool.
    totals: HashMap<(Option<u32>, Option<i32>, Text), i64>,
}

impl Replay {
    fn advance(&mut self, entry: &Entry, pool: Text) -> Turns {
        self.turns.entry((entry.process, pool)).or_default().advance(entry.event)
    }

    fn run_operator(&mut self, entry: &Entry, pools: &Pools) {
        self.advance(entry, if pools.atb_operators.contains(&entry.event_type) { pools.atb } else { pools.torch });
        let running = self.operators.entry((entry.process, entry.thread)).or_default();
        if entry.event == Event::OperatorStart { running.push(entry.name) } else { _ = running.pop() }
    }

    /// Adds an allocation or a release.
    fn change(&mut self, entry: &Entry, details: &BlockDetails, pools: &Pools, events: &mut Vec<MemoryEvent>) {
        let mut event = MemoryEvent {
            device_id: entry.device_id(),
            time_ns: entry.time,
            source: "memscope",
            pool: pools.of(entry, details),
            address: entry.address,
            size_bytes: entry.size,
            reserved_bytes: details.reserved,
            stream_id: details.stream,
            process_id: entry.process_id(),
            thread_id: entry.thread_id(),
            name: entry.name,
            owner: details.owner,
            ..MemoryEvent::default()
        };
        let change = if entry.event == Event::Malloc {
            let operator = || *self.operators.get(&(entry.process, entry.thread))?.last()?;
            (event.event, event.name, event.python_frame) =
                ("alloc", entry.name.or_else(operator), details.python_frame);
            let turn = (!details.is_shadow).then(|| self.advance(entry, event.pool).now);
            self.blocks.allocate(entry, details, &event, events.len(), turn);
            event.size_bytes
        } else {
            // A release may lack its device, its size and the owner that tells a workspace.
            let allocation = self.blocks.allocation_of(entry).map(|index| &events[index]);
            if let Some(&MemoryEvent { device_id, pool, size_bytes, owner, .. }) = allocation {
                event = MemoryEvent { device_id, pool, size_bytes: size_bytes.or(entry.size), owner, ..event };
            }
            let turns = (!details.is_shadow).then(|| self.advance(entry, event.pool));
            self.blocks.free(entry, turns);
            event.event = "free";
            allocation.and(event.size_bytes).map(|size| -size)
        };

        // The driver reports no totals, so they are counted from the start of the dump.
        let total = self.totals.entry((entry.process, event.device_id, event.pool)).or_default();
        *total = details.allocated.unwrap_or(total.saturating_add(change.unwrap_or(0)));
        let is_placed = change.is_some() || entry.device != Device::Unknown;
        event.allocated_bytes = details.allocated.or((is_placed && !details.is_shadow).then_some(*total));
        events.push(event);
    }
}
