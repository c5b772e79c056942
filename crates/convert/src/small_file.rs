//! Reads the files that are held in memory whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use npulake_format::metadata::Json;

/// Metadata files are a few kilobytes, or a few megabytes if they list a large job's groups.
const MAX_BYTES: u64 = 16 << 20;

/// A metadata file's bytes. A pipe or a device counts as missing, since reading it could hang.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        file if !file.is_file() => Err(io::ErrorKind::NotFound.into()),
        file if file.len() > MAX_BYTES => Err(io::Error::other("it is larger than 16 MiB")),
        // With its size known, this spares two of `fs::read`'s five system calls.
        file => {
            let mut bytes = Vec::with_capacity(file.len() as usize);
            File::open(path)?.take(file.len()).read_to_end(&mut bytes).map(|_| bytes)
        }
    }
}

/// Likewise, parsed.
pub(crate) fn json(path: &Path) -> io::Result<Json> {
    Ok(Json::parse(&read(path)?)?)
}
