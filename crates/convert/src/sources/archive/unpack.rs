//! Unpacks regular files and directories, and nothing else, so that no path can lead outside.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use crate::folder::name_of;

const SUFFIXES: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];
/// An archive may unpack to this many times its size. Real captures shrink 5 to 40 times.
const MAX_RATIO: u64 = 200;
/// A small archive may unpack to this, whatever the ratio.
const ALWAYS_ALLOWED_BYTES: u64 = 256 << 20;
/// A capture has some hundred files, and a job some thousand captures.
const MAX_ENTRIES: usize = 5_000_000;
/// What an entry costs of the limit besides its data, as it takes a block of the disk.
const ENTRY_BYTES: u64 = 4096;
/// How many archives may lie around a file: one for the job, and one for each rank.
const MAX_DEPTH: usize = 2;
const BUFFER_BYTES: usize = 256 << 10;

/// What came of unpacking.
#[derive(Debug, Default)]
pub(super) struct Summary {
    pub entries: usize,
    pub links: usize,
    /// The room that it takes.
    pub bytes: u64,
    pub damage: Vec<String>,
}

enum Stop {
    /// The archive is cut or corrupt from here on. What came before is good.
    Damaged(io::Error),
    Refused(String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Damaged(error)
    }
}

struct Unpacker {
    limit: u64,
    summary: Summary,
    /// The archives among the files that were written.
    inner: Vec<PathBuf>,
    buffer: Vec<u8>,
}

/// An archive's name without its suffix; `None` if the file is no archive.
pub(super) fn stem_of(path: &Path) -> Option<&str> {
    let name = name_of(path);
    SUFFIXES.iter().find_map(|suffix| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        (rest.eq_ignore_ascii_case(suffix) && !stem.starts_with("._")).then_some(stem)
    })
}

/// Unpacks an archive into `root`. An archive inside becomes a directory of the same name.
pub(super) fn unpack(path: &Path, root: &Path) -> Result<Summary, String> {
    let cannot_read = |error| format!("cannot be read ({error})");
    let file = File::open(path).map_err(cannot_read)?;
    let limit = file.metadata().map_err(cannot_read)?.len().saturating_mul(MAX_RATIO).max(ALWAYS_ALLOWED_BYTES);
    let mut unpacker =
        Unpacker { limit, summary: Summary::default(), inner: Vec::new(), buffer: vec![0; BUFFER_BYTES] };
    unpacker.archive(file, root, 1)?;
    Ok(unpacker.summary)
}

impl Unpacker {
    fn archive(&mut self, file: File, root: &Path, depth: usize) -> Result<(), String> {
        fs::create_dir_all(root).map_err(cannot_write)?;
        match self.entries(BufReader::with_capacity(BUFFER_BYTES, file), root) {
            Ok(()) => {}
            Err(Stop::Damaged(error)) => self.damage(format!("is cut short or corrupt ({error})")),
            Err(Stop::Refused(reason)) => return Err(reason),
        }
        for path in std::mem::take(&mut self.inner) {
            // One that is listed twice is a directory by now.
            let Ok(file) = File::open(&path).and_then(|file| fs::remove_file(&path).map(|()| file)) else { continue };
            match depth < MAX_DEPTH {
                true => self.archive(file, &path, depth + 1)?,
                false => self.damage(format!("has archives nested more than {MAX_DEPTH} deep, which are left out")),
            }
        }
        Ok(())
    }

    /// Goes by the first bytes, as browsers unzip a `.tar.gz` without renaming it.
    fn entries(&mut self, mut input: BufReader<File>, root: &Path) -> Result<(), Stop> {
        match input.fill_buf()? {
            [0x1f, 0x8b, ..] => self.tar(MultiGzDecoder::new(input), root),
            [b'P', b'K', 3 | 5, ..] => self.zip(input, root),
            _ => self.tar(input, root),
        }
    }

    fn tar(&mut self, input: impl Read, root: &Path) -> Result<(), Stop> {
        // The limit here also covers what is read but never written, such as an endless name.
        let mut archive = tar::Archive::new(input.take(self.limit));
        for entry in archive.entries()? {
            let entry = entry?;
            let (name, kind) = (String::from_utf8_lossy(&entry.path_bytes()).into_owned(), entry.header().entry_type());
            if kind.is_file() || kind.is_dir() || kind.is_gnu_sparse() || kind.is_contiguous() {
                self.entry(root, &name, kind.is_dir(), entry.size(), entry)?;
            } else {
                self.summary.entries += 1;
                self.summary.links += 1;
            }
        }
        // Two empty blocks end a tar, and gzip's checksum follows them.
        match io::copy(&mut archive.into_inner(), &mut io::sink())? {
            0 => Err(io::Error::other("its end is missing").into()),
            _ => Ok(()),
        }
    }

    fn zip(&mut self, mut input: BufReader<File>, root: &Path) -> Result<(), Stop> {
        let Ok(mut archive) = zip::ZipArchive::new(&mut input) else {
            // A cut file has lost its directory, but each entry has a header of its own.
            input.rewind()?;
            while let Some(entry) = zip::read::read_zipfile_from_stream(&mut input).map_err(io::Error::from)? {
                self.zip_entry(entry, root)?;
            }
            return Err(io::Error::other("its directory is missing").into());
        };
        self.check(archive.decompressed_size().map_or(0, |bytes| bytes.try_into().unwrap_or(u64::MAX)))?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| Stop::Damaged(error.into()));
            match entry.and_then(|entry| self.zip_entry(entry, root)) {
                Err(Stop::Damaged(error)) => self.damage(format!("has an entry that cannot be read ({error})")),
                other => other?,
            }
        }
        Ok(())
    }

    fn zip_entry(&mut self, entry: zip::read::ZipFile<impl Read>, root: &Path) -> Result<(), Stop> {
        if entry.is_symlink() {
            self.summary.entries += 1;
            self.summary.links += 1;
            return Ok(());
        }
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        self.entry(root, &name, name.ends_with('/'), entry.size(), entry)
    }

    fn entry(&mut self, root: &Path, name: &str, is_directory: bool, size: u64, data: impl Read) -> Result<(), Stop> {
        self.summary.entries += 1;
        self.summary.bytes += ENTRY_BYTES;
        self.check(size)?;
        let Some(path) = path_below(root, name) else {
            self.damage("has entries with `..` in their names, which are left out".into());
            return Ok(());
        };
        // macOS adds a file of attributes for each file.
        if name.starts_with("__MACOSX") || name_of(&path).starts_with("._") {
            return Ok(());
        }
        let folder = if is_directory { &path } else { path.parent().unwrap_or(root) };
        match fs::create_dir_all(folder).and_then(|()| (!is_directory).then(|| File::create(&path)).transpose()) {
            Ok(Some(file)) => {
                self.inner.extend(stem_of(&path).is_some().then(|| path.clone()));
                self.copy(data.take(size), size, file)
            }
            Ok(None) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(Stop::Refused(cannot_write(error))),
            Err(error) => {
                self.damage(format!("has entries that cannot be made ({error})"));
                Ok(())
            }
        }
    }

    fn copy(&mut self, mut data: io::Take<impl Read>, size: u64, mut file: File) -> Result<(), Stop> {
        self.summary.bytes += size;
        loop {
            match data.read(&mut self.buffer)? {
                0 if data.limit() > 0 => return Err(io::Error::other("a file's end is missing").into()),
                // Reading to the very end makes a zip entry check its sum.
                0 => return Ok(data.into_inner().read(&mut [0]).map(drop)?),
                count => file.write_all(&self.buffer[..count]).map_err(|error| Stop::Refused(cannot_write(error)))?,
            }
        }
    }

    /// Refuses before `more` bytes are written.
    fn check(&self, more: u64) -> Result<(), Stop> {
        if self.summary.bytes.saturating_add(more) <= self.limit && self.summary.entries <= MAX_ENTRIES {
            return Ok(());
        }
        Err(Stop::Refused(format!(
            "unpacks past the limit of {} MiB ({MAX_RATIO} times its size, and at least {} MiB) or {MAX_ENTRIES} files; \
             if you trust it, unpack it yourself",
            self.limit >> 20,
            ALWAYS_ALLOWED_BYTES >> 20
        )))
    }

    fn damage(&mut self, what: String) {
        if !self.summary.damage.contains(&what) {
            self.summary.damage.push(what);
        }
    }
}

/// Like `tar`, this takes an absolute name as relative.
fn path_below(root: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).components().try_fold(root.to_owned(), |path, part| match part {
        Component::Normal(part) => Some(path.join(part)),
        Component::ParentDir => None,
        _ => Some(path),
    })
}

fn cannot_write(error: io::Error) -> String {
    format!("cannot be unpacked ({error}); set TMPDIR to a folder with more room")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_name_leads_outside(name in "[./a]{0,12}") {
            if let Some(path) = path_below(Path::new("/root"), &name) {
                prop_assert!(path.starts_with("/root") && path.components().all(|part| part != Component::ParentDir));
            }
        }
    }
}
