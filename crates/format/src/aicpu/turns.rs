//! The turns in which an MC2 kernel computes and communicates.

use crate::device::IdWords;
use crate::layout::layout;

layout! {
    /// The communication of one turn of an MC2 kernel.
    pub struct CommunicationTurn: 256 {
        /// The bounds of its [`PHASES`](Self::PHASES).
        24 => ticks: [u64; 7],
        /// What it moves.
        80 => bytes: u64,
        /// The AI CPU's kernel.
        92 => ids: IdWords,
        /// The kernel's number of turns.
        97 => turns: u8,
        /// This turn, from 0.
        98 => turn: u8,
    }
}

impl CommunicationTurn {
    /// What happens between each tick and the next.
    pub const PHASES: [&str; 6] =
        ["StartServer", "TaskWaitRequest", "TaskOrchestration", "TaskLaunch", "TaskExecute", "Finalize"];
}

layout! {
    /// The computation of one turn of an MC2 kernel.
    pub struct ComputeTurn: 256 {
        /// The bounds of its [`PHASES`](Self::PHASES).
        24 => ticks: [u64; 3],
        /// What it works on.
        48 => bytes: u64,
        /// The AI CPU's kernel.
        60 => ids: IdWords,
        /// The kernel's number of turns.
        65 => turns: u8,
        /// This turn, from 0.
        66 => turn: u8,
    }
}

impl ComputeTurn {
    /// What happens between each tick and the next.
    pub const PHASES: [&str; 2] = ["WaitCompute", "Compute"];
}
