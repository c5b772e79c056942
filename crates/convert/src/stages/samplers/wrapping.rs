//! Times in 32 bits of microseconds, which wrap every 71.6 minutes.

use super::sampler::Sampler;
use crate::diagnostics::LeftOut;

/// Samples that follow each other are closer than this, and none is this far out of order.
const NEAR_US: u32 = 60_000_000;
const WRAP_US: u64 = 1 << 32;

impl Sampler<'_> {
    /// Replaces each sample's reading, in the stream's order, by its Unix time.
    pub fn unwrap_times<T>(&self, samples: Vec<(u32, T)>) -> Vec<(i64, T)> {
        let length_ns = self.device.end_ns.map(|end_ns| end_ns.saturating_sub(self.device.elapsed.origin_ns()));
        let readings: Vec<u32> = samples.iter().map(|&(reading, _)| reading).collect();
        let times = unwrap(&readings, length_ns.map(|ns| ns.max(0) as u64 / 1000));
        let timed =
            |(time, (_, sample)): (Option<u64>, _)| Ok((self.time(time.ok_or(LeftOut::IMPOSSIBLE_TIME)?)?, sample));
        self.keep(times.into_iter().zip(samples).map(timed))
    }
}

/// The microseconds that each reading stands for, in a recording of `length_us`; `None` for one
/// that is corrupt.
fn unwrap(readings: &[u32], length_us: Option<u64>) -> Vec<Option<u64>> {
    let limit = length_us.map(|length| length + u64::from(NEAR_US));
    let mut latest = 0_u64;
    let follow = |(index, &reading): (usize, &u32)| {
        let earliest = latest.saturating_sub(NEAR_US.into());
        let time = earliest + u64::from(reading.wrapping_sub(earliest as u32));
        // A corrupt reading must not pass for a wrap.
        let is_sound = !is_stray(readings, index);
        if is_sound && limit.is_none_or(|limit| time <= limit) {
            latest = time;
        }
        is_sound.then_some(time)
    };
    let mut times: Vec<_> = readings.iter().enumerate().map(follow).collect();

    // A stream that lost its beginning lost its first wraps too, but it runs to the recording's end.
    if let Some(limit) = limit.filter(|_| readings.first().is_some_and(|&first| first > NEAR_US)) {
        let missed = (limit - latest) / WRAP_US * WRAP_US;
        times.iter_mut().flatten().for_each(|time| *time += missed);
    }
    times
}

/// Whether a reading is far from its two nearest neighbours, which agree with each other.
fn is_stray(readings: &[u32], index: usize) -> bool {
    let is_near = |a: u32, b: u32| (a.wrapping_sub(b) as i32).unsigned_abs() < NEAR_US;
    let from = index.saturating_sub(1).min(readings.len().saturating_sub(3));
    let Some(&[a, b, c]) = readings.get(from..from + 3) else { return false };
    let (one, other) = [(b, c), (a, c), (a, b)][index - from];
    is_near(one, other) && !is_near(one, readings[index]) && !is_near(other, readings[index])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A sample every ten seconds, for four hours.
    fn times() -> Vec<u64> {
        (1..=1440).map(|sample| sample * 10_000_000).collect()
    }

    fn readings(times: &[u64]) -> Vec<u32> {
        times.iter().map(|&time| time as u32).collect()
    }

    #[test]
    fn a_stream_without_its_beginning_is_placed_by_its_end() {
        let times = &times()[1000..];
        assert!(unwrap(&readings(times), times.last().copied()).into_iter().flatten().eq(times.iter().copied()));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]
        #[test]
        fn a_corrupt_reading_moves_no_other(at in 0..1440usize, noise in 2 * NEAR_US..u32::MAX - 2 * NEAR_US, has_end: bool) {
            let times = times();
            let mut readings = readings(&times);
            readings[at] = readings[at].wrapping_add(noise);
            let expected: Vec<_> = times.iter().enumerate().map(|(index, &time)| (index != at).then_some(time)).collect();
            prop_assert_eq!(unwrap(&readings, times.last().copied().filter(|_| has_end)), expected);
        }
    }
}
