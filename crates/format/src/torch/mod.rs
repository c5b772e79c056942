//! The files in `FRAMEWORK/`, which torch_npu's profiler writes.
//!
//! They carry no version, so each record's layout is told from its bytes. Every time in them is a
//! raw host reading. Each record type reads all layouts, and writes the current one.
//!
//! ```
//! use npulake_format::torch::{OpRange, Operator};
//!
//! let mut file = Vec::new();
//! let range = OpRange { start: 10, end: 25, ..Default::default() };
//! Operator { range, name: b"aten::add", shapes: Some(b"2,3;2,3"), ..Default::default() }.write(&mut file);
//!
//! let frames = Operator::FILE.frames(&file, file.len());
//! let read = Operator::parse(&file[frames[0].clone()]).unwrap();
//! assert_eq!((read.name, read.range.end - read.range.start), (&b"aten::add"[..], 15));
//! ```

mod file;
mod memory;
mod operator;
mod python;
mod tlv;

pub use file::{File, MAX_RECORD_BYTES};
pub use memory::MemoryUsage;
pub use operator::{OpMark, OpRange, Operator, QueueMark};
pub use python::{CallName, GcRecord, OldCall, OldModuleCall, PythonEvent};

/// The name of the directory.
pub const DIRECTORY: &str = "FRAMEWORK";

/// What the names of its files start with.
pub const PREFIX: &str = "torch.";

/// The name of a step's range, less the step's number.
pub const STEP_PREFIX: &str = "ProfilerStep#";

#[cfg(test)]
mod tests;
