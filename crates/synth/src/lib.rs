//! Writes generated raw captures, of any size and rank count, from a seed.
//!
//! No hardware wrote these bytes. A [`Job`] is simulated, with any [`Faults`] planted in it, and
//! each rank's events are written through the layouts in `npulake-format`. The truth that they
//! were made from comes back, for tests to compare a conversion with.

mod capture;
mod events;
mod job;
mod model;
mod shape;
mod simulation;

pub use job::{Faults, Job, KernelTruth, RankTruth};
pub use shape::Shape;
