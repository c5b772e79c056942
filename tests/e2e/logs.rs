//! GE's memory log, MSPTI activity, and msMemScope's dumps.

mod ge_log;
mod memory_views;
mod memscope;
mod monitor;

use std::path::PathBuf;

use crate::harness::{Scratch, planted, write};

/// Writes a file below `in/`.
fn input(scratch: &Scratch, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch.path("in").join(name);
    write(&path, contents);
    path
}
