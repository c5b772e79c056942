//! The system samplers. [`Sampler`](sampler::Sampler) holds what they share, so each stage is its
//! layout's formula.

pub(super) mod ddr;
pub(super) mod hbm;
pub(super) mod hccs;
mod intervals;
pub(super) mod llc;
pub(super) mod memory_use;
pub(super) mod network;
pub(super) mod pcie;
pub(super) mod power;
mod sampler;
pub(super) mod stars;
pub(super) mod ub;
mod wrapping;

/// The vendor's MB.
const MIB: f64 = 1_048_576.0;

/// The memory samplers' code for a direction, as the tables name it.
fn direction(is_write: bool) -> &'static str {
    if is_write { "write" } else { "read" }
}
