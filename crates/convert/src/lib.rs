//! Finds Ascend profiles and turns them into npulake's tables.
//!
//! ```text
//! discover ─▶ Capture ─ sources ─▶ Profile ─ link ─▶ Profile ─ stages ─▶ Sink
//! ```
//!
//! A *source* reads one form of input into the capture's `Profile`. A *stage* writes the tables of
//! one process type from it. Neither stops at bad input: they keep what is sound and account for
//! the rest in `diagnostics`.

mod about;
mod activity;
mod capture;
mod codes;
mod diagnostics;
mod discover;
mod folder;
mod grouping;
mod link;
mod output;
mod small_file;
mod sorting;
mod sources;
mod stages;
mod strays;

pub use capture::{Capture, Fingerprint, Options, Outcome, Status};
pub use discover::{DiscoverError, Discovery, discover};
pub use link::{StepRule, StepRuleError};
