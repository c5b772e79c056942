//! The system samplers, on made-up bytes.

mod damage;
mod values;
mod vendor;

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Scratch, converted, copy_of, edit, events, files_in, find};

/// When the device of every sampler case started.
const DEVICE_START_NS: i64 = 1_767_323_045_681_248_408;

/// A copy of a case's capture, to be changed.
struct Variant {
    scratch: Scratch,
    capture: PathBuf,
}

impl Variant {
    fn of(name: &str) -> Self {
        let (scratch, capture) = copy_of(name);
        Self { scratch, capture }
    }

    fn slice(&self, stem: &str, number: u32) -> PathBuf {
        find(&self.capture, "device_0/sample.json").with_file_name(format!("data/{stem}.0.slice_{number}"))
    }

    fn bytes(&self, stem: &str) -> Vec<u8> {
        fs::read(self.slice(stem, 0)).unwrap()
    }

    /// Replaces a stream by these slices, as if the collector had written them.
    fn write(&self, stem: &str, slices: &[(u32, &[u8])]) {
        let first = self.slice(stem, 0);
        for old in [first.with_added_extension("done"), first].iter().filter(|old| old.exists()) {
            fs::remove_file(old).unwrap();
        }
        for (number, bytes) in slices {
            fs::write(self.slice(stem, *number), bytes).unwrap();
        }
    }

    /// Replaces text in the host's and the device's copy of a metadata file.
    fn set(&self, file_name: &str, from: &str, to: &str) {
        let is_copy = |file: &PathBuf| [file_name, &format!("{file_name}.0")].iter().any(|name| file.ends_with(name));
        for file in files_in(&self.capture).into_iter().filter(is_copy) {
            edit(&file, |bytes| *bytes = str::from_utf8(bytes).unwrap().replace(from, to).into());
        }
    }

    #[track_caller]
    fn convert(self, code: i32) -> Scratch {
        self.scratch.convert(&self.capture).expect(code);
        self.scratch
    }
}

fn exported(scratch: &Scratch, file_name: &str) -> PathBuf {
    scratch.run(["export", "msprof", "lake", "-o", "exported"]).expect(0);
    find(&scratch.path("exported"), &format!("/{file_name}"))
}

/// A CSV file's lines, without the header.
fn lines(csv: &Path) -> Vec<String> {
    fs::read_to_string(csv).unwrap().lines().skip(1).map(String::from).collect()
}
