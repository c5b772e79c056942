//! Directory listings, and what a path tells without being read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use foldhash::HashSet;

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
            let (path, kind) = (entry.path(), entry.file_type()?);
            // Reading a pipe or a device could hang, so they are no files. A dangling link is one,
            // which its reader will report.
            let is_link = kind.is_symlink();
            match if is_link { fs::metadata(&path).map(|target| target.file_type()) } else { Ok(kind) } {
                Ok(kind) if kind.is_dir() => {
                    folder.links.extend(is_link.then(|| path.clone()));
                    folder.folders.push(path);
                }
                Ok(kind) if !kind.is_file() => {}
                _ => folder.files.push(path),
            }
        }
        for paths in [&mut folder.files, &mut folder.folders] {
            paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        }
        Ok(folder)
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
