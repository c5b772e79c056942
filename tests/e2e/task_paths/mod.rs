//! The task path on every chip, in graphs, and with every PMU metric group.

mod built;
mod cases;

use std::fs;
use std::path::Path;

use crate::harness::Scratch;

/// The events of the exported timeline.
fn timeline(scratch: &Scratch) -> Vec<serde_json::Value> {
    serde_json::from_str(&exported(scratch, "msprof.json")).unwrap()
}

fn exported(scratch: &Scratch, file: &str) -> String {
    if !scratch.path("out0").exists() {
        scratch.run(["export", "msprof", "lake", "-o", "out0"]).expect(0);
    }
    fs::read_to_string(crate::harness::find(&scratch.path("out0"), file)).unwrap()
}

/// The first line of a CSV file.
fn header(file: impl AsRef<Path>) -> String {
    fs::read_to_string(file).unwrap().lines().next().unwrap().into()
}
