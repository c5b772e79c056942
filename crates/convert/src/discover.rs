//! Walks the inputs, and gathers what the sources find into captures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{io, mem};

use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use crate::Capture;
use crate::folder::Folder;
use crate::sources::{FINDERS, Finder, Found};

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
                walk.found.extend(search(&Folder { path, files, is_selection: true, ..Folder::default() }));
            }
            Ok(())
        })?;
    }
    let mut found = richest_first(walk.found).collect_vec();
    found.sort_by(|a, b| a.home.cmp(&b.home));
    let mut homes: Vec<(PathBuf, Vec<_>)> = Vec::new();
    for Found { home, source } in found {
        match homes.last_mut().filter(|(last, _)| *last == home) {
            Some((_, sources)) => sources.push(source),
            None => homes.push((home, vec![source])),
        }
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
    let mut seen = HashSet::default();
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

    /// Searches a tree, a level at a time and each level on all cores. Links wait until nothing else
    /// is left, so that a capture keeps its own path wherever that is among the inputs.
    fn directory(&mut self, top: &Path, real: &Path) -> io::Result<()> {
        let (mut level, mut links) = (vec![Place { path: top.into(), real: real.into() }], Vec::new());
        let (mut searched, mut own_folders) = (Vec::new(), HashSet::default());
        while !level.is_empty() {
            level.retain(|place| !own_folders.remove(&place.path) && self.is_new(&place.real));
            let visits: Vec<_> = level.par_iter().map(Place::visit).collect();
            for (Place { path, .. }, visit) in mem::take(&mut level).into_iter().zip(visits) {
                match visit {
                    Ok(visit) => {
                        own_folders.extend(visit.found.iter().flat_map(|(_, found)| found.source.own_folders()));
                        level.extend(visit.folders);
                        links.extend(visit.links);
                        searched.extend((!visit.found.is_empty()).then_some((path, visit.found)));
                    }
                    Err(cause) if path == top => return Err(cause),
                    Err(cause) => self.unreadable.push((path, cause)),
                }
            }
            if level.is_empty() {
                level = mem::take(&mut links);
            }
        }
        searched.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.found.extend(searched.into_iter().flat_map(|(_, found)| found));
        Ok(())
    }

    fn is_new(&mut self, real: &Path) -> bool {
        let is_new = self.visited.insert(real.into());
        self.revisits += usize::from(!is_new);
        is_new
    }
}

/// A directory to search.
struct Place {
    path: PathBuf,
    /// The path with its links resolved.
    real: PathBuf,
}

#[derive(Default)]
struct Visit {
    found: Vec<(usize, Found)>,
    folders: Vec<Place>,
    links: Vec<Place>,
}

impl Place {
    fn visit(&self) -> io::Result<Visit> {
        let folder = Folder::list(&self.path)?;
        let mut visit = Visit { found: search(&folder), ..Visit::default() };
        for path in folder.folders {
            // Resolving costs a system call for each part of a path, so only links are resolved.
            match path.file_name().filter(|_| !folder.links.contains(&path)) {
                Some(name) => visit.folders.push(Self { real: self.real.join(name), path }),
                None => visit.links.push(Self { real: path.canonicalize().unwrap_or_else(|_| path.clone()), path }),
            }
        }
        Ok(visit)
    }
}

fn search(folder: &Folder) -> Vec<(usize, Found)> {
    let of_finder =
        |(richness, finder): (usize, &Finder)| (finder.find)(folder).into_iter().map(move |it| (richness, it));
    FINDERS.iter().enumerate().flat_map(of_finder).collect()
}
