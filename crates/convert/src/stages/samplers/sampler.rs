//! Reads one sampler's stream: converts its times, and accounts for what makes no row.

use npulake_format::Record;
use npulake_format::samplers::is_heading;

use crate::diagnostics::{Account, Decoded, LeftOut, Tally};
use crate::sources::raw::{Clock, Device, Piece, Stream};

/// How long before the recording a sample may have been taken.
const MAX_AGE_NS: i64 = 3_600_000_000_000;
/// How long after the recording's end a sample of a damaged stream is still believed.
const MAX_DELAY_NS: i64 = 2_000_000_000;
/// Chips number their units, caches and events well below this.
const MAX_ID: u32 = 256;
/// No size or count of one sample comes near this, and a thousand of them add up safely.
const MAX_AMOUNT: u64 = 1 << 52;

/// The number of a unit, a cache or an event.
#[inline]
pub(super) fn id(value: u32) -> Decoded<i32> {
    if value < MAX_ID { Ok(value as i32) } else { Err(LeftOut::IMPOSSIBLE_VALUE) }
}

/// A size or a count.
#[inline]
pub(super) fn amount(value: u64) -> Decoded<i64> {
    if value < MAX_AMOUNT { Ok(value as i64) } else { Err(LeftOut::IMPOSSIBLE_VALUE) }
}

/// A device's stream, and the clock of its samples.
pub(super) struct Sampler<'a> {
    pub device: &'a Device,
    pub device_id: i32,
    stream: &'a Stream,
    clock: Clock,
    /// Whether its files are known to be cut or missing, so that a record has more to prove.
    is_suspect: bool,
}

impl<'a> Sampler<'a> {
    pub fn new(device: &'a Device, stem: &str, clock: Clock) -> Self {
        let stream = device.stream(stem);
        Self { device, device_id: device.id.into(), stream, clock, is_suspect: stream.account.is_damaged() }
    }

    /// A stream whose times are Unix nanoseconds already.
    pub fn in_unix_time(device: &'a Device, stem: &str) -> Self {
        Self::new(device, stem, Clock::nanoseconds(0, 0))
    }

    pub fn account(&self) -> &Account {
        &self.stream.account
    }

    /// The Unix time of a sample's reading.
    #[inline]
    pub fn time(&self, reading: u64) -> Decoded<i64> {
        let time_ns = self.clock.ns(reading);
        let is_recent = time_ns >= self.device.start_ns.saturating_sub(MAX_AGE_NS);
        let is_late = || self.device.end_ns.is_some_and(|end_ns| time_ns.saturating_sub(end_ns) > MAX_DELAY_NS);
        let is_doubtful = self.is_suspect && (reading == 0 || is_late());
        (is_recent && !is_doubtful && self.device.is_plausible(time_ns))
            .then_some(time_ns)
            .ok_or(LeftOut::IMPOSSIBLE_TIME)
    }

    /// What `decode` makes of each record, in the stream's order.
    pub fn records<R: Record, T: Send>(&self, decode: impl Fn(&R) -> Decoded<T> + Sync) -> Vec<T> {
        let decode = |record: &R| {
            let is_blank = record.as_bytes().iter().all(|&byte| byte == 0);
            if is_blank { Err(LeftOut::Lost("of zeros")) } else { decode(record) }
        };
        // Few samplers have a magic number. Where bytes may have been lost or added, making sense
        // is what shows where a record starts.
        let may_be_shifted = self.is_suspect || !self.stream.bytes().is_multiple_of(size_of::<R>() as u64);
        let is_framed =
            |record: &R| record.is_framed() && !(may_be_shifted && matches!(decode(record), Err(LeftOut::Lost(_))));
        self.stream.pieces_framed_by(is_framed, |piece: &Piece<R>, items| {
            let trust = |(record, is_shifted)| {
                if is_shifted { Err(LeftOut::Lost("beside lost bytes")) } else { decode(record) }
            };
            self.sift(piece.records_and_shifts().map(trust), items);
        })
    }

    /// What `decode` makes of each line of text but the headings.
    pub fn lines<T>(&self, decode: impl Fn(&str) -> Decoded<T>) -> Vec<T> {
        let mut results = Vec::new();
        self.stream.lines(|line| {
            results.push(if is_heading(line) { Err(LeftOut::Skipped("of headings")) } else { decode(line) });
        });
        self.keep(results)
    }

    /// The items among `results`. The others are counted.
    pub fn keep<T>(&self, results: impl IntoIterator<Item = Decoded<T>>) -> Vec<T> {
        let results = results.into_iter();
        let mut items = Vec::with_capacity(results.size_hint().0);
        self.sift(results, &mut items);
        items
    }

    fn sift<T>(&self, results: impl Iterator<Item = Decoded<T>>, items: &mut Vec<T>) {
        let mut tally = Tally::default();
        items.extend(results.filter_map(|result| tally.keep(result)));
        tally.settle(self.account());
    }
}
