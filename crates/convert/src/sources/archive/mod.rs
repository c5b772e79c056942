//! Captures of any kind, packed as `.tar`, `.tar.gz` or `.zip`.
//!
//! An archive is unpacked into a scratch folder, where the other finders look as they would
//! anywhere. Only the latest few stay unpacked; the rest are unpacked again when their turn comes.

mod scratch;
mod unpack;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::scratch::{Archive, Unpacked};
use super::refused::refused;
use super::{Finder, Found, Profile, Source, Stamp};
use crate::about::About;
use crate::discover::find_below;
use crate::folder::name_of;
use crate::output::Output;

pub(super) const FINDER: Finder = Finder {
    looks_for: "any of these in a .tar, .tar.gz, .tgz or .zip file",
    find: |folder| {
        let archives: Vec<_> = folder.files.iter().filter(|file| unpack::stem_of(file).is_some()).collect();
        archives.into_par_iter().flat_map_iter(|path| look_into(path)).collect()
    },
};

/// Keeps a capture's files unpacked.
pub(crate) struct Lease {
    /// The capture's own path in the scratch folder.
    pub home: PathBuf,
    _files: Arc<Unpacked>,
}

/// A source inside an archive. What can be asked before a conversion was asked while it was unpacked.
#[derive(Debug)]
struct Packed {
    archive: Arc<Archive>,
    home: PathBuf,
    source: Box<dyn Source>,
    about: About,
    stamps: Vec<Stamp>,
}

fn look_into(path: &Path) -> Vec<Found> {
    sources_in(path).unwrap_or_else(|reason| vec![refused("archive", path, reason)])
}

fn sources_in(path: &Path) -> Result<Vec<Found>, String> {
    let archive = Archive::new(path)?;
    let unpacked = archive.unpack()?;
    let found = find_below(&archive.root).map_err(|error| format!("cannot be listed once unpacked ({error})"))?;
    if let Some(damage) = unpacked.summary.damage.first().filter(|_| found.is_empty()) {
        return Err(damage.clone());
    }
    let modified = Stamp::of(path).modified;
    let packed = |Found { home, source }| {
        let inside = home.strip_prefix(&archive.root).unwrap_or(Path::new(""));
        let named = path.components().chain(inside.components()).collect();
        let stamps = source.stamps().into_iter().map(|stamp| Stamp { modified, ..stamp }).collect();
        let packed = Packed { archive: archive.clone(), home, about: source.about(), stamps, source };
        Found { home: named, source: Box::new(packed) }
    };
    Ok(found.into_iter().map(packed).collect())
}

impl Source for Packed {
    fn kind(&self) -> &'static str {
        self.source.kind()
    }

    fn about(&self) -> About {
        self.about.clone()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.source.files()
    }

    fn memory_percent(&self) -> u64 {
        self.source.memory_percent()
    }

    /// The sizes are those of the unpacked files, so that packing a capture does not shrink it.
    fn stamps(&self) -> Vec<Stamp> {
        self.stamps.clone()
    }

    fn is_needed(&self, profile: &Profile) -> bool {
        self.source.is_needed(profile)
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        if profile.unpacked.is_none() {
            let unpacked = self.archive.unpack()?;
            let (account, summary) = (out.ledger.open(name_of(&self.archive.path), 0), &unpacked.summary);
            account.read(summary.entries, 0);
            account.skip(summary.links, "of a link or a device, which is never unpacked");
            summary.damage.iter().for_each(|damage| account.damage(damage.clone()));
            profile.unpacked = Some(Lease { home: self.home.clone(), _files: unpacked });
        }
        self.source.read(profile, out)
    }
}
