//! The live blocks, and how each is used.

use std::collections::BTreeMap;

use npulake_schemas::{MemoryBlockUse, MemoryEvent, Text};

use super::entry::{BlockDetails, Entry};
use super::turns::Turns;

/// A process, an `Event Type` and an address. A pool's blocks lie inside the driver's.
type Key = (Option<u32>, Text, i64);

#[derive(Default)]
pub(super) struct Blocks {
    live: BTreeMap<Key, Block>,
    uses: Vec<MemoryBlockUse>,
}

struct Block {
    usage: MemoryBlockUse,
    /// The turn of its allocation; unknown for a shadow.
    born: Option<i64>,
    last_access: Option<i64>,
}

impl Blocks {
    /// Begins a block, whose id is its event's `index`. A shadow has no `turn`.
    pub fn allocate(
        &mut self,
        entry: &Entry,
        details: &BlockDetails,
        event: &MemoryEvent,
        index: usize,
        turn: Option<i64>,
    ) {
        let Some(key @ (.., address)) = key(entry) else { return };
        let usage = MemoryBlockUse {
            device_id: event.device_id,
            block_id: index as i64,
            time_ns: event.time_ns,
            pool: event.pool,
            address,
            size_bytes: event.size_bytes.unwrap_or(0),
            process_id: event.process_id,
            name: event.name,
            python_frame: event.python_frame,
            is_early: details.is_labelled_early,
            is_late: details.is_labelled_late,
            is_labelled_idle: details.is_labelled_idle,
            ..MemoryBlockUse::default()
        };
        let block = Block { usage, born: turn, last_access: None };
        let former = self.live.insert(key, block);
        self.uses.extend(former.and_then(Block::into_row));
    }

    /// Notes an access, and returns the id of the block that it falls into.
    pub fn access(&mut self, entry: &Entry, pool: Text, turns: Turns) -> Option<i64> {
        let address = entry.address?;
        let below = (entry.process, pool, i64::MIN)..=(entry.process, pool, address);
        let Block { usage, born, last_access, .. } = self.live.range_mut(below).next_back()?.1;
        if address.abs_diff(usage.address) >= usage.size_bytes.cast_unsigned() {
            return None;
        }
        if usage.first_access_ns.is_none() && *born != Some(turns.now) {
            usage.first_access_ns = Some(entry.time);
            usage.is_early |= born.is_some_and(|born| turns.has_freed_since(born));
        }
        let idle_turns = last_access.replace(turns.now).map(|turn| turns.now - turn);
        let idle_ns = usage.last_access_ns.replace(entry.time).map(|time| entry.time - time);
        if idle_turns > usage.longest_idle_turns {
            (usage.longest_idle_turns, usage.longest_idle_ns) = (idle_turns, idle_ns);
        }
        usage.access_count += 1;
        Some(usage.block_id)
    }

    /// The position among the capture's events of the allocation that an entry releases.
    pub fn allocation_of(&self, entry: &Entry) -> Option<usize> {
        Some(self.live.get(&key(entry)?)?.usage.block_id as usize)
    }

    /// Ends a block. A shadow release has no `turns`.
    pub fn free(&mut self, entry: &Entry, turns: Option<Turns>) {
        let Some(mut block) = key(entry).and_then(|key| self.live.remove(&key)) else { return };
        block.usage.freed_ns = Some(entry.time);
        block.usage.is_late |=
            turns.zip(block.last_access).is_some_and(|(turns, last)| turns.has_allocated_since(last));
        self.uses.extend(block.into_row());
    }

    pub fn into_uses(mut self) -> Vec<MemoryBlockUse> {
        self.uses.extend(self.live.into_values().filter_map(Block::into_row));
        self.uses.sort_unstable_by_key(|usage| usage.block_id);
        self.uses
    }
}

impl Block {
    fn into_row(self) -> Option<MemoryBlockUse> {
        Some(self.usage).filter(|it| it.access_count > 0 || it.is_early || it.is_late || it.is_labelled_idle)
    }
}

fn key(entry: &Entry) -> Option<Key> {
    Some((entry.process, entry.event_type, entry.address?))
}
