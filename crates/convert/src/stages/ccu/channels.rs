//! The delays of a device's channels.

use npulake_format::ccu::{ChannelRecord, DIES};
use npulake_schemas::CcuChannel;

use crate::sources::raw::{Device, Piece};

pub(super) fn read(device: &Device) -> Vec<CcuChannel> {
    let of_die = |die: u8| {
        let stream = device.stream(&ChannelRecord::stream(die));
        let delay_ns = |ticks: u32| device.ticks.duration_ns(ticks.into());
        stream.pieces(|piece: &Piece<ChannelRecord>, rows| {
            for record in piece.records() {
                let mut is_damaged = false;
                for (channel, sample) in record.samples() {
                    let time_ns = device.ticks.ns(sample.tick);
                    is_damaged |= !device.is_plausible(time_ns);
                    rows.extend(device.is_plausible(time_ns).then(|| CcuChannel {
                        device_id: device.id.into(),
                        die_id: die.into(),
                        channel_id: channel as i32,
                        time_ns,
                        avg_delay_ns: delay_ns(sample.average),
                        min_delay_ns: delay_ns(sample.minimum),
                        max_delay_ns: delay_ns(sample.maximum),
                    }));
                }
                stream.account.lose(usize::from(is_damaged), "with an impossible time in some channel");
            }
        })
    };
    itertools::concat((0..DIES).map(of_die))
}

/// For each channel, the times at which its average delay was the largest so far, and that delay.
pub(super) struct Delays(Vec<Vec<(i64, i64)>>);

impl Delays {
    pub fn new(samples: &[CcuChannel]) -> Self {
        let mut channels = vec![Vec::new(); ChannelRecord::CHANNELS];
        for sample in samples {
            channels[sample.channel_id as usize].push((sample.time_ns, sample.avg_delay_ns));
        }
        for peaks in &mut channels {
            peaks.sort();
            peaks.dedup_by(|(_, later), (_, peak)| later <= peak);
        }
        Self(channels)
    }

    /// Which of some channels had the largest average delay before a time, and that delay.
    pub fn slowest(&self, channels: impl Iterator<Item = u16>, before_ns: i64) -> Option<(u16, i64)> {
        let peak = |channel: u16| {
            let peaks = self.0.get(usize::from(channel))?;
            Some((channel, peaks[..peaks.partition_point(|&(time, _)| time < before_ns)].last()?.1))
        };
        channels.filter_map(peak).reduce(|slowest, next| if next.1 > slowest.1 { next } else { slowest })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_earlier_samples_of_the_given_channels_count() {
        let sample = |(channel_id, time_ns, avg_delay_ns)| CcuChannel {
            channel_id,
            time_ns,
            avg_delay_ns,
            ..CcuChannel::default()
        };
        let delays = Delays::new(&[(0, 1, 50), (0, 2, 10), (1, 2, 30), (1, 5, 90), (2, 1, 99)].map(sample));
        let slowest = |before_ns| delays.slowest([0, 1, 500].into_iter(), before_ns);
        assert_eq!([1, 5, 6].map(slowest), [None, Some((0, 50)), Some((1, 90))]);
    }
}
