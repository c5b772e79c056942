//! A staged file that stays in memory while it is small.
//!
//! Making a file can wait for the disk, which would idle a converting thread. Small ones are made
//! together at the commit, by a thread that waits in any case.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::Result;
use crate::error::At;

const MAX_HELD_BYTES: usize = 128 << 10;

#[derive(Debug)]
pub(crate) struct Spool {
    path: PathBuf,
    held: Vec<u8>,
    file: Option<File>,
    pub bytes: u64,
}

impl Spool {
    pub fn new(path: PathBuf) -> Self {
        Self { path, held: Vec::new(), file: None, bytes: 0 }
    }

    /// Whether it has no file yet.
    pub fn is_small(&self) -> bool {
        self.file.is_none()
    }

    /// Writes what it holds, and returns the file.
    pub fn spill(&mut self) -> io::Result<&File> {
        let file = self.file.take().map_or_else(|| File::create_new(&self.path), Ok)?;
        let file = self.file.insert(file);
        file.write_all(&self.held)?;
        self.held.clear();
        Ok(file)
    }

    pub fn close(mut self) -> Result<()> {
        self.spill().map(drop).at(&self.path)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.held.len() + bytes.len() > MAX_HELD_BYTES {
            self.spill()?;
        }
        self.held.extend_from_slice(bytes);
        self.bytes += bytes.len() as u64;
        Ok(bytes.len())
    }

    /// Left to [`spill`](Self::spill).
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn the_file_has_all_bytes_and_is_made_early_only_if_large(sizes in prop::collection::vec(0..150_000_usize, 0..5)) {
            let directory = tempfile::tempdir()?;
            let path = directory.path().join("table");
            let (mut spool, pieces) = (Spool::new(path.clone()), Vec::from_iter(sizes.iter().map(|&it| vec![it as u8; it])));
            pieces.iter().try_for_each(|piece| spool.write_all(piece))?;
            prop_assert_eq!(path.exists(), spool.bytes > MAX_HELD_BYTES as u64);
            spool.close()?;
            prop_assert!(std::fs::read(&path)? == pieces.concat());
        }
    }
}
