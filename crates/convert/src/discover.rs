//! Walks the inputs, and gathers what the sources find into captures.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use rayon::prelude::*;

use crate::Capture;
use crate::sources::{FINDERS, Found};

/// What lies below some inputs.
#[derive(Debug)]
pub struct Discovery {
    /// The captures, by path.
    pub captures: Vec<Capture>,
    /// Directories that could not be listed, and so may hide more.
    pub unreadable: Vec<(PathBuf, io::Error)>,
}

/// Why there is nothing to convert.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum DiscoverError {
    #[error("cannot read {path}: {cause}")]
    Input { path: PathBuf, cause: io::Error },
    #[error("no capture in {path}. Looked for:{}", FINDERS.iter().map(|finder| format!("\n  - {}", finder.looks_for)).join(""))]
    NothingFound { path: PathBuf },
}

/// One directory's entries, with links followed.
#[derive(Debug)]
pub(crate) struct Folder {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

impl Folder {
    pub fn list(path: &Path) -> io::Result<Self> {
        let mut folder = Self { path: path.into(), files: Vec::new(), folders: Vec::new() };
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            let (path, kind) = (entry.path(), entry.file_type()?);
            // Reading a pipe or a device could hang, so they are no files. A dangling link is one,
            // which its reader will report.
            match if kind.is_symlink() { fs::metadata(&path).map(|target| target.file_type()) } else { Ok(kind) } {
                Ok(kind) if kind.is_dir() => folder.folders.push(path),
                Ok(kind) if !kind.is_file() => {}
                _ => folder.files.push(path),
            }
        }
        folder.files.sort();
        folder.folders.sort();
        Ok(folder)
    }
}

/// A path's last part; empty if it is not UTF-8, which no name that we look for is.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Finds every capture below `inputs`, each once, however many links lead to it.
pub fn discover(inputs: &[impl AsRef<Path>]) -> Result<Discovery, DiscoverError> {
    let mut walk = Walk::default();
    for input in inputs {
        let path = input.as_ref();
        let before = (walk.found.len(), walk.revisits);
        walk.input(path).map_err(|cause| DiscoverError::Input { path: path.into(), cause })?;
        if before == (walk.found.len(), walk.revisits) || walk.found.is_empty() {
            return Err(DiscoverError::NothingFound { path: path.into() });
        }
    }
    walk.found.sort_by_key(|(richness, _)| *richness);
    let mut homes: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
    for (_, Found { home, source }) in walk.found {
        homes.entry(home).or_default().push(source);
    }
    let captures = homes.into_par_iter().map(|(home, sources)| Capture::new(home, sources)).collect();
    Ok(Discovery { captures, unreadable: walk.unreadable })
}

#[derive(Default)]
struct Walk {
    /// Each with its finder's place in the registry.
    found: Vec<(usize, Found)>,
    visited: HashSet<PathBuf>,
    revisits: usize,
    unreadable: Vec<(PathBuf, io::Error)>,
}

impl Walk {
    fn input(&mut self, path: &Path) -> io::Result<()> {
        let path = path.canonicalize()?;
        if path.is_dir() {
            return self.directory(&path);
        }
        if path.is_file() && self.is_new(&path)? {
            let parent = path.parent().unwrap_or(&path).into();
            self.search(&Folder { path: parent, files: vec![path], folders: Vec::new() });
        }
        Ok(())
    }

    fn directory(&mut self, path: &Path) -> io::Result<()> {
        if !self.is_new(path)? {
            return Ok(());
        }
        let folder = Folder::list(path)?;
        self.search(&folder);
        for child in folder.folders {
            if let Err(cause) = self.directory(&child) {
                self.unreadable.push((child, cause));
            }
        }
        Ok(())
    }

    fn is_new(&mut self, path: &Path) -> io::Result<bool> {
        let is_new = self.visited.insert(path.canonicalize()?);
        self.revisits += usize::from(!is_new);
        Ok(is_new)
    }

    fn search(&mut self, folder: &Folder) {
        for (richness, finder) in FINDERS.iter().enumerate() {
            self.found.extend((finder.find)(folder).into_iter().map(|found| (richness, found)));
        }
    }
}
