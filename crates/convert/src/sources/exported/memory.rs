//! Memory events from the two lists that the exports have of them, neither with addresses.
//!
//! The lives of blocks have sizes and operators, but leave out what CANN borrows and what is older
//! than the recording. The totals after each event are complete, but say nothing else.

use foldhash::HashMap;
use npulake_schemas::{MemoryEvent, Text, Texts};

use crate::sources::times::SPREADSHEET_STEP_NS;

/// How far two files' times of one event may differ: a spreadsheet rounds them to this.
const SAME_TIME_NS: i64 = SPREADSHEET_STEP_NS;
/// How far their totals may differ, from rounding. Blocks are multiples of twice this.
const SAME_TOTAL_BYTES: u64 = 256;
/// How many events within [`SAME_TIME_NS`] are compared.
const MAX_CANDIDATES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Pool {
    Torch,
    Workspace,
    Ge,
}

/// An allocator's totals after an event.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Moment {
    pub pool: Pool,
    pub device: Option<i32>,
    pub stream: Option<i64>,
    pub time_ns: i64,
    pub allocated: Option<i64>,
    pub reserved: Option<i64>,
    pub active: Option<i64>,
}

/// A block, as far as the recording saw it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Life {
    pub name: Option<Text>,
    pub size: Option<i64>,
    pub allocation: Option<Moment>,
    pub release: Option<Moment>,
}

impl Pool {
    /// `None` for the sums and samples that are listed among the pools.
    pub fn named(component: &str) -> Option<Self> {
        [Self::Torch, Self::Workspace, Self::Ge].into_iter().find(|pool| pool.name().eq_ignore_ascii_case(component))
    }

    pub fn source(self) -> &'static str {
        if self == Self::Ge { "cann" } else { "torch" }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Torch => "PTA",
            Self::Workspace => "WORKSPACE",
            Self::Ge => "GE",
        }
    }
}

/// Adds an event for each end of a life, and for each other change of a total, unless `events`
/// already has some from the same source.
pub(crate) fn add_memory_events(events: &mut Vec<MemoryEvent>, lives: &[Life], mut totals: Vec<Moment>, texts: &Texts) {
    let pools = [Pool::Torch, Pool::Workspace, Pool::Ge].map(|pool| {
        let is_missing = events.iter().all(|event| event.source != pool.source());
        is_missing.then(|| texts.intern(pool.name()))
    });
    let event = |moment: &Moment, is_allocation: bool, size: Option<i64>| {
        Some(MemoryEvent {
            device_id: moment.device,
            time_ns: moment.time_ns,
            source: moment.pool.source(),
            pool: pools[moment.pool as usize]?,
            event: if is_allocation { "alloc" } else { "free" },
            size_bytes: size.and_then(i64::checked_abs),
            allocated_bytes: moment.allocated,
            reserved_bytes: moment.reserved,
            active_bytes: moment.active,
            stream_id: moment.stream,
            ..MemoryEvent::default()
        })
    };

    for (index, life) in lives.iter().enumerate() {
        // `link` pairs by address, so these are paired here, by ids that it then puts in order.
        let end = |moment: Option<Moment>, is_allocation: bool| {
            let event_id = 2 * (index as i64 + 1) + i64::from(!is_allocation);
            Some(MemoryEvent { event_id, name: life.name, ..event(&moment?, is_allocation, life.size)? })
        };
        let (allocation, release) = (end(life.allocation, true), end(life.release, false));
        let (freed_ns, free_event_id) = release.as_ref().map(|release| (release.time_ns, release.event_id)).unzip();
        events.extend(allocation.map(|allocation| MemoryEvent { freed_ns, free_event_id, ..allocation }));
        events.extend(release);
    }

    let mut listed: Vec<Moment> = lives.iter().flat_map(|life| [life.allocation, life.release]).flatten().collect();
    listed.sort_by_key(|moment| moment.time_ns);
    totals.sort_by_key(|moment| moment.time_ns);
    let mut before = HashMap::default();
    for moment in &totals {
        let Some(allocated) = moment.allocated else { continue };
        let change = before.insert((moment.pool, moment.device), allocated).map(|was| allocated.saturating_sub(was));
        if let Some(change) = change.filter(|&change| change != 0 && !is_listed(moment, &listed)) {
            events.extend(event(moment, change > 0, Some(change)));
        }
    }
}

fn is_listed(moment: &Moment, listed: &[Moment]) -> bool {
    let first = listed.partition_point(|other| other.time_ns < moment.time_ns - SAME_TIME_NS);
    let near = listed[first..].iter().take(MAX_CANDIDATES);
    near.take_while(|other| other.time_ns <= moment.time_ns + SAME_TIME_NS).any(|other| {
        let has_same_total =
            other.allocated.zip(moment.allocated).is_none_or(|(a, b)| a.abs_diff(b) < SAME_TOTAL_BYTES);
        (other.pool, other.device) == (moment.pool, moment.device) && has_same_total
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_that_both_lists_have_counts_once() {
        let moment = |time_ms: i64, allocated| Moment {
            pool: Pool::Torch,
            device: Some(0),
            stream: None,
            time_ns: time_ms * 1_000_000,
            allocated: Some(allocated),
            reserved: None,
            active: None,
        };
        let totals = [(1, 5120), (2, 5120), (3, 4096), (4, 2048)].map(|(time, total)| moment(time, total));
        let life = Life { name: None, size: Some(1024), allocation: Some(totals[0]), release: Some(totals[2]) };
        let (mut events, texts) = (Vec::new(), Texts::default());
        add_memory_events(&mut events, &[life], totals.into(), &texts);
        add_memory_events(&mut events, &[life], totals.into(), &texts);

        let seen: Vec<_> = events.iter().map(|event| (event.event, event.size_bytes.unwrap())).collect();
        assert_eq!(seen, [("alloc", 1024), ("free", 1024), ("free", 2048)]);
    }
}
