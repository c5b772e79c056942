//! `aicpu.data`: what the device's AI CPU reports. A header's stamp is a tick of the device here.

mod hccl;
mod node;
mod turns;

use zerocopy::transmute_ref;

pub use self::hccl::{HcclOp, HcclTask, HcclTaskPair, MainStreamTask, PackedTask};
pub use self::node::{Node, NodeRun, OldNode};
pub use self::turns::{CommunicationTurn, ComputeTurn};
use crate::host::{Header, framed_by_header};
use crate::layout::layout;
use crate::marks::StepPoint;

layout! {
    /// A record of any type.
    pub struct AicpuRecord: 256 {
        /// The header.
        0 => header: Header,
    }
}

framed_by_header!(AicpuRecord);

/// A record, by its type.
#[derive(Clone, Copy)]
pub enum Report<'a> {
    /// Type 0.
    Node(&'a Node),
    /// Type 2.
    ModelStep(&'a ModelStep),
    /// Type 4.
    CommunicationTurn(&'a CommunicationTurn),
    /// Type 5.
    ComputeTurn(&'a ComputeTurn),
    /// Type 6.
    HcclTask(&'a HcclTask),
    /// Type 10.
    HcclOp(&'a HcclOp),
    /// Type 11: the task ids of a stream that the AI CPU feeds have wrapped.
    Flip,
    /// Type 12.
    MainStreamTask(&'a MainStreamTask),
    /// Type 13.
    HcclTaskPair(&'a HcclTaskPair),
}

impl AicpuRecord {
    /// The stream's stem.
    pub const STREAM: &str = "aicpu.data";

    /// The record in the layout of its type, if that is known.
    pub fn report(&self) -> Option<Report<'_>> {
        Some(match self.header.kind {
            0 => Report::Node(transmute_ref!(self)),
            2 => Report::ModelStep(transmute_ref!(self)),
            4 => Report::CommunicationTurn(transmute_ref!(self)),
            5 => Report::ComputeTurn(transmute_ref!(self)),
            6 => Report::HcclTask(transmute_ref!(self)),
            10 => Report::HcclOp(transmute_ref!(self)),
            11 => Report::Flip,
            12 => Report::MainStreamTask(transmute_ref!(self)),
            13 => Report::HcclTaskPair(transmute_ref!(self)),
            _ => return None,
        })
    }
}

layout! {
    /// A point of the step trace of a graph that is driven by queues.
    pub struct ModelStep: 256 {
        /// The header.
        0 => header: Header,
        /// The graph's own count of its runs.
        24 => index: u64,
        /// The graph.
        32 => model: u32,
        /// What it marks: a [`StepTag`](crate::marks::StepTag).
        36 => tag: u16,
    }
}

impl ModelStep {
    /// The point.
    pub fn point(&self) -> StepPoint {
        let Self { header, index, model, tag, .. } = *self;
        StepPoint { tick: header.stamp, index, model: model.into(), stream: None, task: 0, tag }
    }
}
