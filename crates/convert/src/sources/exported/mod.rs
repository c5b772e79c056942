//! What the vendor's databases and text exports have in common.
//!
//! An export has two sides. CANN's holds calls, tasks, collectives, markers and samples; the
//! framework's holds operators, Python calls, steps and its allocator. Each is read only if no
//! richer form of the capture has given it.

mod cann;
mod collectives;
mod id_map;
mod kernels;
mod memory;
mod metrics;
mod place;
mod torch;

use npulake_format::host::dictionary::hash;
use npulake_schemas::{Row, Text, Texts};

pub(super) use self::cann::{Calls, adopt, sort_tasks, task_key};
pub(super) use self::collectives::Transfer;
pub(super) use self::id_map::IdMap;
pub(super) use self::kernels::{Description, Operators};
pub(super) use self::memory::{Life, Moment, Pool, add_memory_events};
pub(super) use self::metrics::{Measurements, Metric, metric_group};
pub(super) use self::place::{Place, exports_in};
pub(super) use self::torch::{Framework, one_line, python_kind, queue_visit, unlisted_launch};
use super::Profile;
use crate::diagnostics::Account;
use crate::output::Output;
use crate::strays::Strays;

/// The year 2200. A later time is corrupt.
const MAX_TIME_NS: i64 = 7_258_118_400_000_000_000;
/// Thirty days. Anything longer is corrupt.
pub(super) const MAX_DURATION_NS: i64 = 30 * 24 * 3_600_000_000_000;

/// What the richer forms of a capture have left empty.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gaps {
    pub tasks: bool,
    pub samples: bool,
    pub framework: bool,
}

impl Gaps {
    pub fn of(profile: &Profile, place: &Place) -> Self {
        let activity = &profile.activity;
        let tasks = activity.tasks.is_empty();
        let has_framework = !activity.torch_ops.is_empty() || !activity.python_calls.is_empty();
        Self { tasks, samples: tasks && !place.has_raw_data, framework: !has_framework && place.may_have_operators }
    }
}

/// A time, if a record can have it.
pub(super) fn plausible(time_ns: Option<i64>) -> Option<i64> {
    time_ns.filter(|time| (0..MAX_TIME_NS).contains(time))
}

/// Whether a time is plausible, and the capture's other records do not rule it out.
#[inline]
pub(super) fn is_sound(time_ns: i64, strays: &Strays) -> bool {
    plausible(Some(time_ns)).is_some() && !strays.contains(time_ns)
}

/// A time that a record may lack, if it is sound.
pub(super) fn instant(time_ns: Option<i64>, account: &Account) -> Option<i64> {
    let instant = time_ns.filter(|&time| is_sound(time, &account.strays));
    if instant.is_none() && time_ns > Some(0) {
        account.damage("has impossible times");
    }
    instant
}

/// A record's start and end. If they are impossible, it counts as lost.
#[inline]
pub(super) fn span(start: Option<i64>, end: Option<i64>, account: &Account) -> Option<(i64, i64)> {
    let possible = |time: Option<i64>| time.filter(|&time| is_sound(time, &account.strays));
    let span = possible(start).zip(possible(end)).filter(|(start, end)| (0..MAX_DURATION_NS).contains(&(end - start)));
    if span.is_none() {
        account.lose(1, "with an impossible time");
    }
    span
}

/// A 32-bit id, unless it is one of the vendor's ways to say that there is none.
pub(super) fn known<T: TryFrom<i64>>(id: Option<i64>) -> Option<T> {
    id.filter(|id| (0..u32::MAX.into()).contains(id))?.try_into().ok()
}

/// Whether a text is more than one of the vendor's ways to say that there is none.
pub(super) fn is_known(text: &[u8]) -> bool {
    !matches!(text, b"" | b"N/A" | b"INVALID_TYPE")
}

/// The id and the name of a group that an export gives by one or the other.
pub(super) fn group_of(name_or_hash: Text, texts: &Texts) -> (Text, Option<Text>) {
    match &texts[name_or_hash] {
        number if number.parse::<u64>().is_ok() => (name_or_hash, None),
        name => (texts.intern(&hash(name).to_string()), Some(name_or_hash)),
    }
}

/// Adds rows to a table, unless a richer source has.
pub(super) fn fill<R: Row>(rows: Vec<R>, out: &Output) {
    if !out.has_collected::<R>() {
        out.extend(rows);
    }
}
