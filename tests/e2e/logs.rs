//! GE's memory log, MSPTI activity, and msMemScope's dumps.

mod ge_log;
mod memory_views;
mod memscope;
mod monitor;

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::harness::{Scratch, case};

fn planted(name: &str) -> Value {
    serde_json::from_slice(&fs::read(case(name).join("planted.json")).unwrap()).unwrap()
}

/// Writes a file below `in/`.
fn input(scratch: &Scratch, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch.path("in").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}
