//! Directory listings, and what a path tells without being read.

use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use itertools::Itertools;

/// One directory's entries, with links followed.
#[derive(Debug, Default)]
pub(crate) struct Folder {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Those of the folders that are links.
    pub links: HashSet<PathBuf>,
    /// It holds only the files that were named as inputs.
    pub is_selection: bool,
}

impl Folder {
    pub fn list(path: &Path) -> io::Result<Self> {
        let mut folder = Self { path: path.into(), ..Self::default() };
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            match Kind::of(&entry)? {
                Kind::File => folder.files.push(entry.path()),
                Kind::Folder { is_link } => {
                    folder.links.extend(is_link.then(|| entry.path()));
                    folder.folders.push(entry.path());
                }
                Kind::Other => {}
            }
        }
        for paths in [&mut folder.files, &mut folder.folders] {
            paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        }
        Ok(folder)
    }
}

/// A directory's files with a `wanted` name, in order; none if it cannot be listed. An entry's size
/// is found without a walk down its path.
pub(crate) fn entries_in(path: &Path, wanted: impl Fn(&str) -> bool) -> Vec<(OsString, DirEntry)> {
    let named = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| (entry.file_name(), entry));
    let is_wanted = |(name, entry): &(OsString, DirEntry)| {
        wanted(name.to_str().unwrap_or_default()) && matches!(Kind::of(entry), Ok(Kind::File))
    };
    named.filter(is_wanted).sorted_unstable_by(|a, b| a.0.cmp(&b.0)).collect()
}

/// What an entry is, or links to.
enum Kind {
    /// A dangling link too, which its reader will report.
    File,
    Folder {
        is_link: bool,
    },
    /// Reading a pipe or a device could hang.
    Other,
}

impl Kind {
    fn of(entry: &DirEntry) -> io::Result<Self> {
        let own = entry.file_type()?;
        let is_link = own.is_symlink();
        Ok(match if is_link { fs::metadata(entry.path()).map(|target| target.file_type()) } else { Ok(own) } {
            Ok(kind) if kind.is_dir() => Self::Folder { is_link },
            Ok(kind) if !kind.is_file() => Self::Other,
            _ => Self::File,
        })
    }
}

/// A path's last part; empty if it is not UTF-8, which no name that we look for is.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A file's size; 0 if it cannot be told, which its reader will report.
pub(crate) fn size_of_file(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}
