//! Writes generated raw captures, of any size and rank count, from a seed.
//!
//! No hardware wrote these bytes. They follow the layouts in `npulake-format`, and each comes with
//! the truth that it was made from, for tests to compare a conversion with.

mod capture;
mod job;
mod model;

pub use job::{Job, KernelTruth, RankTruth};
