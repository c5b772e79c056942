//! What traced AI Cores report of their pipes and their bus interface unit (BIU), in a stream each.

use crate::layout::layout;
use crate::{FromBytes, Record};

/// The pipes of the 950, by their number in a [`TraceEntry`].
pub const PIPES: [&str; 7] = ["SU", "VEC", "CUBE", "MTE1", "MTE2", "MTE3", "FIXP"];

/// The core that wrote a stream.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TracedCore<'a> {
    /// Its group of one cube core and two vector cores.
    pub group: u16,
    /// `aic`, `aiv0` or `aiv1`.
    pub name: &'a str,
    /// Its number on a chip that writes samples.
    pub id: u32,
}

impl<'a> TracedCore<'a> {
    /// How the stems of streams of [`TraceWord`]s begin.
    pub const TRACES: &'static str = "instr.biu_perf_group";
    /// How the stems of streams of [`CubeSample`]s and [`VectorSample`]s begin.
    pub const SAMPLES: &'static str = "instr.group_";

    /// Parses `<prefix><group>_<name>`.
    pub fn of_stream(stem: &'a str, prefix: &str) -> Option<Self> {
        let (group, name) = stem.strip_prefix(prefix)?.split_once('_')?;
        let group: u16 = group.parse().ok()?;
        let id = match name {
            "aic" => group.into(),
            "aiv0" => 2 * u32::from(group) + 25,
            "aiv1" => 2 * u32::from(group) + 26,
            _ => return None,
        };
        Some(Self { group, name, id })
    }

    /// Whether it is the group's cube core.
    pub fn is_cube(&self) -> bool {
        self.name == "aic"
    }
}

layout! {
    /// A word of the 950's trace.
    pub struct TraceWord: 4 {
        /// The core's cycles since the word before, or a quarter of a stamp's tick.
        0 => low: u16,
        /// Bits 0-11 the payload; bits 12-15 the kind.
        2 => high: u16,
    }
}

impl Record for TraceWord {}

impl TraceWord {
    const END_OF_BUFFER: (u16, u16) = (0xEFFF, 0xFFFF);
    const FILLER: (u16, u16) = (0xDDDD, 0xDDDD);

    fn halves(&self) -> (u16, u16) {
        (self.high, self.low)
    }

    fn is_stamp(&self) -> bool {
        self.high >> 12 == 14 && self.halves() != Self::END_OF_BUFFER
    }
}

/// What one or several [`TraceWord`]s say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TraceEntry {
    /// Sets the clock and the kernel's block.
    Stamp {
        /// The device's system counter.
        tick: u64,
        /// The block.
        block: u16,
    },
    /// One word of a stamp whose others are missing.
    BrokenStamp,
    /// Something happened, this many cycles of the core after the entry before.
    After(u16, TraceEvent),
    /// The end of a buffer, and what pads it.
    Padding,
}

/// What happened in a core.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TraceEvent {
    /// These pipes are busy now, one bit for each.
    Busy(u8),
    /// A pipe passed a checkpoint with a value.
    Checkpoint(u8, u16),
    /// Only time passed.
    Nothing,
}

/// The entries of a core's words.
pub fn trace_entries(mut words: &[TraceWord]) -> impl Iterator<Item = TraceEntry> {
    std::iter::from_fn(move || {
        let (length, entry) = match words {
            [] => return None,
            [word, rest @ ..] if word.halves() == TraceWord::END_OF_BUFFER => {
                (1 + rest.iter().take_while(|word| word.halves() == TraceWord::FILLER).count(), TraceEntry::Padding)
            }
            [a, b, c, d, ..] if [a, b, c, d].into_iter().all(TraceWord::is_stamp) => {
                let tick = [d, c, b, a].iter().fold(0, |tick, word| tick << 16 | u64::from(word.low));
                (4, TraceEntry::Stamp { tick, block: b.high << 8 | a.high & 0xFF })
            }
            [word, ..] => match (word.high >> 12, word.high & 0xFFF) {
                (14, _) => (1, TraceEntry::BrokenStamp),
                (15, busy) => (1, TraceEntry::After(word.low, TraceEvent::Busy(busy as u8 & 0x7F))),
                (pipe @ 0..7, value) => (1, TraceEntry::After(word.low, TraceEvent::Checkpoint(pipe as u8, value))),
                _ => (1, TraceEntry::After(word.low, TraceEvent::Nothing)),
            },
        };
        words = &words[length..];
        Some(entry)
    })
}

layout! {
    /// A sample of a cube core.
    pub struct CubeSample: 96 {
        /// Its [`BusCounters`] and [`PipeCounters`], in alternating quarters.
        32 => quarters: [[[u8; 8]; 2]; 4],
    }
}

impl Record for CubeSample {}

impl CubeSample {
    /// Its two parts.
    pub fn counters(&self) -> (BusCounters, PipeCounters) {
        let part = |part: usize| self.quarters.map(|quarter| quarter[part]);
        (zerocopy::transmute!(part(0)), zerocopy::transmute!(part(1)))
    }
}

layout! {
    /// A sample of a vector core.
    pub struct VectorSample: 64 {
        /// Its counters.
        32 => pipes: PipeCounters,
    }
}

impl Record for VectorSample {}

layout! {
    /// The traffic on a cube core's bus.
    pub struct BusCounters: 32 {
        /// The read and the write commands.
        0 => commands: [u16; 2],
        /// Six 24-bit counters.
        4 => packed: [[u8; 3]; 6],
        /// The sample's timestamp.
        22 => timestamp: u64,
        /// The hits in the L2 cache.
        30 => l2_hits: u16,
    }
}

impl BusCounters {
    /// The latency, the flow and the flow of the L2 cache: each for reads, then for writes.
    pub fn latencies_and_flows(&self) -> [i32; 6] {
        self.packed.map(|[low, middle, high]| i32::from_le_bytes([low, middle, high, 0]))
    }
}

layout! {
    /// Running counts of a core's busy cycles.
    pub struct PipeCounters: 32 {
        /// Twenty 12-bit fields, and the top 16 bits of the timestamp.
        0 => packed: [u8; 32],
    }
}

impl PipeCounters {
    /// The counters wrap at this.
    pub const MODULUS: u16 = 1 << 12;

    /// The counts of the vector, scalar and cube units, and of MTE1, MTE2 and MTE3.
    pub fn cycles(&self) -> [u16; 6] {
        std::array::from_fn(|index| self.field(index))
    }

    /// The sample's timestamp, on a vector core.
    pub fn timestamp(&self) -> u64 {
        [15, 14, 8, 7].iter().fold(self.word(30).into(), |time, &index| time << 12 | u64::from(self.field(index)))
    }

    fn field(&self, index: usize) -> u16 {
        (self.word(index * 12 / 8) >> (index * 12 % 8)) % Self::MODULUS
    }

    fn word(&self, offset: usize) -> u16 {
        u16::read_from_prefix(&self.packed[offset..]).map_or(0, |(word, _)| word)
    }
}

#[cfg(test)]
mod tests {
    use super::TraceEntry::*;
    use super::*;
    use crate::{IntoBytes, framing};

    #[test]
    fn a_stamp_takes_four_words_and_filler_only_follows_an_end() {
        let words: [u32; 9] = [
            0xE003_0001,
            0xE001_0002,
            0xE000_0000,
            0xE000_0000,
            0xDDDD_DDDD,
            0xE000_0000,
            0xEFFF_FFFF,
            0xDDDD_DDDD,
            0x48F5_0009,
        ];
        let entries: Vec<_> = trace_entries(framing::records(words.as_bytes())).collect();
        let (delay, checkpoint) = (After(0xDDDD, TraceEvent::Nothing), After(9, TraceEvent::Checkpoint(4, 0x8F5)));
        assert_eq!(entries, [Stamp { tick: 0x2_0001, block: 0x103 }, delay, BrokenStamp, Padding, checkpoint]);
    }
}
