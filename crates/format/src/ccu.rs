//! The 950's collective communication units (CCU): what each die's did, and what the host gave them.

use crate::host::{Header, NONE, framed_by_header};
use crate::layout::layout;
use crate::{FromBytes, Names, Record};

/// How many dies have a CCU.
pub const DIES: u8 = 2;
/// The reductions. Their data types are HCCL's.
pub const REDUCTIONS: Names = Names(&[(0, "SUM PROD MAX MIN")]);

layout! {
    /// A loop, a wait, or both.
    pub struct MissionRecord: 64 {
        /// The wait for each peer, from rank 15 down, in units of four ticks.
        0 => waits: [u16; 16],
        /// The tick at which the wait began; 0 if there is none.
        32 => wait_start: u64,
        /// The waiting instruction.
        40 => wait_instruction: u16,
        /// The tick at which the loop ended.
        42 => loop_end: u64,
        /// The tick at which the loop began; 0 if there is none.
        50 => loop_start: u64,
        /// The looping instruction.
        58 => loop_instruction: u16,
        /// The task.
        60 => task: u32,
    }
}

impl Record for MissionRecord {}

impl MissionRecord {
    /// How many peers a wait can have.
    pub const PEERS: u8 = 16;

    /// The stem of a die's stream.
    pub fn stream(die: u8) -> String {
        format!("ccu{die}.instr")
    }

    /// The ticks that a peer was waited for.
    #[inline]
    pub fn wait_ticks(&self, rank: u8) -> u32 {
        { self.waits }.iter().nth_back(rank.into()).map_or(0, |&units| 4 * u32::from(units))
    }

    /// The peer that was waited for longest, the highest on a tie, and its ticks.
    #[inline]
    pub fn longest_wait(&self) -> (u8, u32) {
        (0..Self::PEERS).map(|rank| (rank, self.wait_ticks(rank))).max_by_key(|&(_, ticks)| ticks).unwrap_or_default()
    }
}

layout! {
    /// A sample of all channels.
    pub struct ChannelRecord: 2816 {
        /// The [`ChannelSample`]s, at irregular offsets.
        0 => bytes: [u8; 2816],
    }
}

impl Record for ChannelRecord {}

impl ChannelRecord {
    /// How many channels a CCU has.
    pub const CHANNELS: usize = 128;

    /// The stem of a die's stream.
    pub fn stream(die: u8) -> String {
        format!("ccu{die}.stat")
    }

    /// The channels that are in use, by number.
    pub fn samples(&self) -> impl Iterator<Item = (usize, &ChannelSample)> {
        (0..Self::CHANNELS).filter_map(|channel| {
            let row = if channel < 120 { 256 * (channel / 12) } else { 2584 + 128 * ((channel - 120) / 4) };
            let place = channel % if channel < 120 { 12 } else { 4 };
            let (sample, _) = ChannelSample::ref_from_prefix(&self.bytes[row + 20 * place..]).ok()?;
            (sample.tick != 0).then_some((channel, sample))
        })
    }
}

layout! {
    /// The ticks that one channel took for packets of 4096 bytes.
    pub struct ChannelSample: 20 {
        /// When it was sampled.
        0 => tick: u64,
        /// The average.
        8 => average: u32,
        /// The fewest.
        12 => minimum: u32,
        /// The most.
        16 => maximum: u32,
    }
}

layout! {
    /// What the host's records about a CCU begin with.
    pub struct Origin: 44 {
        /// The hash of the collective's name.
        8 => name: u64,
        /// The hash of its communicator's name.
        16 => group: u64,
        /// The task.
        36 => task: u32,
        /// The die that is to run it.
        40 => die: u8,
        /// The instruction.
        42 => instruction: u16,
    }
}

layout! {
    /// The channels that an instruction uses.
    pub struct Slots: 96 {
        /// Each slot's channel.
        0 => channels: [u16; 16],
        /// Each slot's peer.
        32 => ranks: [u32; 16],
    }
}

impl Slots {
    /// The channels of the slots in use.
    pub fn used_channels(&self) -> impl Iterator<Item = u16> + use<> {
        let slots = self.channels.into_iter().zip(self.ranks);
        slots.filter(|&(channel, rank)| channel != u16::MAX && rank != NONE).map(|(channel, _)| channel)
    }
}

layout! {
    /// Describes a task.
    pub struct TaskInfo: 256 {
        /// The header.
        0 => header: Header,
        /// Which one, and what it is part of.
        24 => origin: Origin,
    }
}

layout! {
    /// Describes a wait.
    pub struct WaitInfo: 256 {
        /// The header.
        0 => header: Header,
        /// Which one, and what it is part of.
        24 => origin: Origin,
        /// The signals that it waits for.
        76 => mask: u32,
        /// Its channels.
        80 => slots: Slots,
    }
}

layout! {
    /// Describes a loop.
    pub struct LoopInfo: 256 {
        /// The header.
        0 => header: Header,
        /// Which one, and what it is part of.
        24 => origin: Origin,
        /// One of [`REDUCTIONS`], or 255.
        69 => reduction: u8,
        /// The type of the reduction's input.
        70 => input_type: u8,
        /// The type of its output.
        71 => output_type: u8,
        /// The bytes that it moves.
        72 => bytes: u64,
        /// Its channels.
        80 => slots: Slots,
    }
}

impl TaskInfo {
    /// The stream's stem.
    pub const STREAM: &str = "additional.ccu_task_info";
}

impl WaitInfo {
    /// The stream's stem.
    pub const STREAM: &str = "additional.ccu_wait_signal_info";
}

impl LoopInfo {
    /// The stream's stem.
    pub const STREAM: &str = "additional.ccu_group_info";
}

framed_by_header!(TaskInfo, WaitInfo, LoopInfo);
