//! Runs a lake's queries on many machines, with Ballista.
//!
//! The client plans a query down to the files that it reads, and sends that plan. So the
//! [`Scheduler`] and the [`Executor`]s know nothing of lakes: they need only npulake's functions and
//! a way to the files.

mod client;
mod engine;
mod executor;
mod listen;
mod parcel;
mod rewrite;
mod runtime;
mod scheduler;

pub use client::connect;
pub use executor::Executor;
pub use scheduler::Scheduler;

type Plan = std::sync::Arc<dyn datafusion::physical_plan::ExecutionPlan>;

/// Room for millions of files, since a plan names every one that it reads.
const MAX_MESSAGE_BYTES: u32 = 512 << 20;
