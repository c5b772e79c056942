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
    /// It holds only the files that were named as inputs.
    pub is_selection: bool,
}

impl Folder {
    pub fn list(path: &Path) -> io::Result<Self> {
        let mut folder = Self { path: path.into(), files: Vec::new(), folders: Vec::new(), is_selection: false };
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
    // Files that are named together can be parts of one capture, so the finders see them together.
    let mut selections: BTreeMap<PathBuf, (&Path, Vec<PathBuf>)> = BTreeMap::new();
    for input in inputs.iter().map(AsRef::as_ref) {
        let cannot_read = |cause| DiscoverError::Input { path: input.into(), cause };
        let path = input.canonicalize().map_err(cannot_read)?;
        match path.parent().filter(|_| path.is_file()) {
            Some(parent) => selections.entry(parent.into()).or_insert((input, Vec::new())).1.push(path),
            None => walk.expect(input, |walk| if path.is_dir() { walk.directory(&path, &path) } else { Ok(()) })?,
        }
    }
    for (path, (input, files)) in selections {
        let files = files.into_iter().sorted().dedup().collect();
        walk.expect(input, |walk| {
            if walk.is_new(&path) {
                walk.search(&Folder { path, files, folders: Vec::new(), is_selection: true });
            }
            Ok(())
        })?;
    }
    let mut homes: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
    for Found { home, source } in richest_first(walk.found) {
        homes.entry(home).or_default().push(source);
    }
    let captures = homes.into_par_iter().map(|(home, sources)| Capture::new(home, sources)).collect();
    Ok(Discovery { captures, unreadable: walk.unreadable })
}

/// What the finders find below a directory of npulake's own.
pub(crate) fn find_below(directory: &Path) -> io::Result<Vec<Found>> {
    let mut walk = Walk::default();
    walk.directory(directory, &directory.canonicalize()?)?;
    Ok(richest_first(walk.found).collect())
}

fn richest_first(mut found: Vec<(usize, Found)>) -> impl Iterator<Item = Found> {
    found.sort_by_key(|(richness, _)| *richness);
    // Several folders of one capture can each lead to the same files.
    let homes = found.iter().map(|(richness, found)| (*richness, found.home.clone())).counts();
    let mut seen = HashSet::new();
    let is_new = move |(richness, found): &(usize, Found)| {
        let key = (*richness, found.home.clone());
        homes[&key] == 1 || seen.insert((key, found.source.kind(), found.source.files()))
    };
    found.into_iter().filter(is_new).map(|(_, found)| found)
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
    /// Runs the search of one input, which must lead to some capture.
    fn expect(&mut self, input: &Path, search: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), DiscoverError> {
        let before = (self.found.len(), self.revisits);
        search(self).map_err(|cause| DiscoverError::Input { path: input.into(), cause })?;
        if before == (self.found.len(), self.revisits) || self.found.is_empty() {
            return Err(DiscoverError::NothingFound { path: input.into() });
        }
        Ok(())
    }

    /// `real` is `path` with its links resolved.
    fn directory(&mut self, path: &Path, real: &Path) -> io::Result<()> {
        if !self.is_new(real) {
            return Ok(());
        }
        let folder = Folder::list(path)?;
        self.search(&folder);
        for child in folder.folders {
            // Resolving costs a system call for each part of a path.
            let resolved = match child.file_name() {
                Some(name) if !child.is_symlink() => Ok(real.join(name)),
                _ => child.canonicalize(),
            };
            if let Err(cause) = resolved.and_then(|real| self.directory(&child, &real)) {
                self.unreadable.push((child, cause));
            }
        }
        Ok(())
    }

    fn is_new(&mut self, real: &Path) -> bool {
        let is_new = self.visited.insert(real.into());
        self.revisits += usize::from(!is_new);
        is_new
    }

    fn search(&mut self, folder: &Folder) {
        for (richness, finder) in FINDERS.iter().enumerate() {
            self.found.extend((finder.find)(folder).into_iter().map(|found| (richness, found)));
        }
    }
}
