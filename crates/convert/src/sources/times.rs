//! Which Unix times a record can have, in input that does not say when it was recorded.

use crate::diagnostics::{Account, LeftOut};
use crate::strays::Strays;

pub(super) const HOUR_NS: i64 = 3_600_000_000_000;
/// Thirty days. No recording, and nothing in one, lasts longer.
pub(super) const MAX_DURATION_NS: i64 = 30 * 24 * HOUR_NS;
/// A spreadsheet keeps 15 digits, which for a time leaves multiples of this.
pub(super) const SPREADSHEET_STEP_NS: i64 = 10_000;
/// The year 2200. A later time is corrupt.
const MAX_TIME_NS: i64 = 7_258_118_400_000_000_000;

/// A time, if a record can have it.
#[inline]
pub(super) fn plausible(time_ns: Option<i64>) -> Option<i64> {
    time_ns.filter(|time| (0..MAX_TIME_NS).contains(time))
}

/// A start and an end, if a record can have them.
#[inline]
pub(super) fn sound_span(start: Option<i64>, end: Option<i64>, strays: &Strays) -> Option<(i64, i64)> {
    let [start, end] = [start, end].map(|time| time.filter(|&time| is_sound(time, strays)));
    start.zip(end).filter(|(start, end)| (0..MAX_DURATION_NS).contains(&(end - start)))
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

/// A record's start and end. If they are not sound, it counts as lost.
#[inline]
pub(super) fn span(start: Option<i64>, end: Option<i64>, account: &Account) -> Option<(i64, i64)> {
    account.require(sound_span(start, end, &account.strays), LeftOut::IMPOSSIBLE_TIME)
}
