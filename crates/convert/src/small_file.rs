//! Reads the files that are held in memory whole.

use std::path::Path;
use std::{fs, io};

/// Metadata files are a few kilobytes, or a few megabytes if they list a large job's groups.
const MAX_BYTES: u64 = 16 << 20;

/// A metadata file's bytes. A pipe or a device counts as missing, since reading it could hang.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        file if !file.is_file() => Err(io::ErrorKind::NotFound.into()),
        file if file.len() > MAX_BYTES => Err(io::Error::other("it is larger than 16 MiB")),
        _ => fs::read(path),
    }
}
