//! The arrows from the host to the device, and the call that launched each task.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashMapExt};
use npulake_format::exported::{Event, Scalar};

use super::tracks::Track;
use crate::activity::{Call, Id, Nesting};
use crate::sources::exported::{Calls, unlisted_launch};

/// The kinds of arrow, the more exact first: from the call into CANN, and from the torch operator.
const KINDS: [&str; 2] = ["HostToDevice", "async_npu"];

/// An end of an arrow. Ids can be longer than 64 bits, so they are hashed.
#[derive(Debug, Clone, Copy)]
struct End {
    id: u64,
    track: Track,
    time: i64,
}

#[derive(Debug, Default)]
pub(super) struct Flows {
    /// The starts and the finishes of each kind.
    kinds: [(Vec<End>, Vec<End>); KINDS.len()],
}

/// The calls, and where the arrows that start in them end.
pub(super) struct Launches {
    calls: Calls,
    by_target: HashMap<(Track, i64), Id<Call>>,
}

impl Flows {
    pub fn add(&mut self, event: &Event, track: Track, time: Option<i64>) {
        let kind = KINDS.iter().position(|&kind| event.category.map(Scalar::raw) == Some(kind));
        if let (Some(kind), Some(id), Some(time)) = (kind, event.id, time) {
            let (starts, finishes) = &mut self.kinds[kind];
            let end = End { id: FixedState::default().hash_one(id.raw()), track, time };
            if event.phase == "s" { starts.push(end) } else { finishes.push(end) }
        }
    }

    /// At level 0 torch_npu removes CANN's calls but leaves the arrows, whose starts then stand in for them.
    pub fn resolve(self, calls: Calls) -> Launches {
        let [mut from_calls, from_operators] = self.kinds.map(|(starts, finishes)| arrows(starts, finishes));
        if !calls.all.is_empty() {
            let nesting = Nesting::new(&calls.all, |_| true);
            let around = |start: End| Some(nesting.around(start.track.thread, start.time.saturating_add(1)).next()?.0);
            // In the order of time, each search finds most of its way in the cache.
            from_calls.sort_unstable_by_key(|&(target, start)| (start.time, start.track.thread, target));
            let mut by_target = HashMap::with_capacity(from_calls.len());
            by_target.extend(from_calls.into_iter().filter_map(|(target, start)| Some((target, around(start)?))));
            return Launches { calls, by_target };
        }
        let mut starts = Vec::from_iter(from_operators.into_iter().chain(from_calls).collect::<HashMap<_, _>>());
        starts.sort_unstable_by_key(|&(target, start)| (start.time, start.track.thread, target));
        let calls =
            Calls::new(starts.iter().map(|(_, it)| (unlisted_launch(it.track.thread, it.time), None)).collect());
        let by_target = Id::enumerate(&calls.all).zip(starts).map(|((call, _), (target, _))| (target, call)).collect();
        Launches { calls, by_target }
    }
}

/// Where each arrow ends, and its start. Where ids repeat, the ends pair in the file's order.
fn arrows(mut starts: Vec<End>, mut finishes: Vec<End>) -> Vec<((Track, i64), End)> {
    starts.sort_by_key(|start| start.id);
    finishes.sort_by_key(|finish| finish.id);
    let mut arrows = Vec::with_capacity(finishes.len());
    let mut groups = starts.chunk_by(|a, b| a.id == b.id).peekable();
    for finishes in finishes.chunk_by(|a, b| a.id == b.id) {
        while groups.next_if(|starts| starts[0].id < finishes[0].id).is_some() {}
        if let Some(starts) = groups.next_if(|starts| starts[0].id == finishes[0].id) {
            let start_of = |index: usize| starts[index.min(starts.len() - 1)];
            arrows.extend(finishes.iter().enumerate().map(|(index, it)| ((it.track, it.time), start_of(index))));
        }
    }
    arrows
}

impl Launches {
    /// The call behind a span: by its connection id, or else by the arrow that ends at its start.
    pub fn of(&self, connection: Option<u32>, track: Track, start: i64) -> Option<Id<Call>> {
        self.calls.by_connection.get(connection.map(i64::from)).or_else(|| self.by_target.get(&(track, start)).copied())
    }

    pub fn into_calls(self) -> Vec<Call> {
        self.calls.all
    }
}
