//! Finds a row again, by reading the file up to it.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use memchr::memchr_iter;

use super::BUFFER_BYTES;
use crate::sources::text_file;

/// A row's first byte. `csv` counts from before any blank lines, and from the middle of a CRLF.
pub(super) struct RowStart {
    pub byte: u64,
    pub line: u64,
    /// The text from there on.
    pub rest: BufReader<Box<dyn Read>>,
}

impl RowStart {
    pub fn find(path: &Path, counted: u64) -> io::Result<Self> {
        let text: Box<dyn Read> = Box::new(text_file::open(path)?);
        let mut row = Self { byte: 0, line: 1, rest: BufReader::with_capacity(BUFFER_BYTES, text) };
        loop {
            let text = row.rest.fill_buf()?;
            let before = text.len().min(counted.saturating_sub(row.byte) as usize);
            let passed = before + text[before..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            if passed == 0 {
                return Ok(row);
            }
            row.byte += passed as u64;
            row.line += memchr_iter(b'\n', &text[..passed]).count() as u64;
            row.rest.consume(passed);
        }
    }
}
