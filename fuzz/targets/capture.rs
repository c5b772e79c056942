//! Converts a capture in which one file has the input's bytes.

#![no_main]

use npulake_fuzz::{convert_changed, init};

libfuzzer_sys::fuzz_target!(init: init(), |input: &[u8]| {
    convert_changed(input, |file, bytes| std::fs::write(file, bytes).unwrap());
});
