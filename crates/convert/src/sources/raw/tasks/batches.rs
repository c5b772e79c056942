//! Batch ids. A task id has 16 bits and stream ids are reused, so host and device each mark every
//! wrap, and every stream's end, with a *flip*. A task's batch is the number of flips before it.

use foldhash::HashMap;

use crate::activity::TaskKey;
use crate::diagnostics::Account;
use crate::sources::raw::Directory;

/// The number of the flip that ends a stream.
const DESTROYED: u16 = u16::MAX;
/// How long before the recording a flip may lie, unless it is a graph's.
const MAX_AGE_NS: i64 = 3_600_000_000_000;

#[derive(Debug, Clone, Copy)]
pub(in crate::sources::raw) struct Flip {
    pub device: u16,
    pub stream: u16,
    pub time: i64,
    pub number: u16,
    /// The id that the flip itself was given.
    pub task: u16,
}

impl Flip {
    /// Whether a flip at this Unix time counts. Without it, its stream's tasks find their launches by
    /// time; at a wrong time, it would put them all in the wrong batch.
    pub fn is_believed(time_ns: i64, directory: &Directory, account: &Account) -> bool {
        let Some(time_ns) = directory.checked_ns(time_ns, account) else { return false };
        let is_old = time_ns < directory.start_ns.saturating_sub(MAX_AGE_NS);
        account.skip(is_old.into(), "of a flip from long before the recording");
        !is_old
    }
}

/// Numbers the batches of tasks that are shown to it from last to first.
pub(in crate::sources::raw) struct Flips(HashMap<(u16, u16), StreamFlips>);

#[derive(Default)]
struct StreamFlips {
    /// The flips before the task that was seen last.
    earlier: Vec<Flip>,
    /// A flip can be queued late, after tasks that already have new ids. They are those right
    /// before it whose ids are below this.
    late_below: u32,
}

impl Flips {
    pub fn new(mut flips: Vec<Flip>) -> Self {
        flips.sort_by_key(|flip| flip.time);
        let mut streams: HashMap<_, StreamFlips> = HashMap::default();
        for flip in flips {
            streams.entry((flip.device, flip.stream)).or_default().earlier.push(flip);
        }
        Self(streams)
    }

    pub fn batch_going_back(&mut self, device: u16, key: TaskKey, time: i64) -> u32 {
        let Some(stream) = key.stream().and_then(|stream| self.0.get_mut(&(device, stream))) else { return 0 };
        while let Some(flip) = stream.earlier.pop_if(|flip| flip.time >= time) {
            stream.late_below = if flip.number == DESTROYED { 0 } else { flip.task.into() };
        }
        if key.task().is_none_or(|task| task >= stream.late_below) {
            stream.late_below = 0;
        }
        stream.earlier.len() as u32 + u32::from(stream.late_below > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The batches of tasks with these ids, at times 0, 10, 20 ..., given flips of (time, number, id).
    fn batches(ids: &[u32], flips: &[(i64, u16, u16)]) -> Vec<u32> {
        let mut flips = Flips::new(
            flips.iter().map(|&(time, number, task)| Flip { device: 0, stream: 1, time, number, task }).collect(),
        );
        let backwards = ids.iter().enumerate().rev();
        let mut batches: Vec<_> =
            backwards.map(|(at, &id)| flips.batch_going_back(0, TaskKey::new(1, id, None), 10 * at as i64)).collect();
        batches.reverse();
        batches
    }

    #[test]
    fn a_late_flip_takes_the_new_ids_before_it() {
        assert_eq!(batches(&[1, 65534, 0, 1, 3], &[(35, 1, 2)]), [0, 0, 1, 1, 1]);
    }

    #[test]
    fn a_destroyed_stream_starts_a_batch_and_takes_nothing() {
        assert_eq!(batches(&[0, 1, 0, 1], &[(15, DESTROYED, 2), (99, DESTROYED, 2)]), [0, 0, 1, 1]);
    }
}
