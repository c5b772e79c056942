//! Raw captures: the `PROF_*` directories that CANN's collector writes.

mod about;
mod clock;
mod communication;
mod device;
mod dictionary;
mod directory;
mod host;
mod marks;
mod operator_memory;
mod prof_folder;
mod recording;
mod stream;
mod tasks;
pub(crate) mod wrapper;

use std::path::PathBuf;

pub(crate) use self::clock::Clock;
pub(crate) use self::device::{Counters, Located, Runs, Turns};
pub(crate) use self::directory::{Device, Directory};
use self::prof_folder::{Part, ProfFolder};
pub(crate) use self::recording::Recording;
pub(crate) use self::stream::{Piece, Stream};
use super::{Finder, Found, Profile, Source, Stamp};
use crate::about::About;
use crate::output::Output;
use crate::sources::groups::METADATA_FILE;

pub(super) const FINDER: Finder = Finder {
    looks_for: "PROF_* directories, under any name: they hold host/info.json or device_<n>/info.json.<n>",
    find: |folder| {
        let home = |prof: &ProfFolder| wrapper::home_in(prof.wrapper.as_deref(), &prof.path);
        let found = |prof: ProfFolder| Found { home: home(&prof), source: Box::new(prof) };
        ProfFolder::recognise(folder).map(found).into_iter().collect()
    },
};

impl ProfFolder {
    fn groups_file(&self) -> Option<PathBuf> {
        Some(self.wrapper.as_ref()?.join(METADATA_FILE)).filter(|file| file.exists())
    }
}

impl Source for ProfFolder {
    fn kind(&self) -> &'static str {
        "raw"
    }

    fn about(&self) -> About {
        about::whole(self)
    }

    fn identity(&self) -> About {
        about::identity(self)
    }

    fn files(&self) -> Vec<PathBuf> {
        let own = self.parts.iter().flat_map(Part::input_files).map(|(_, entry)| entry.path());
        own.chain(self.groups_file()).collect()
    }

    fn stamps(&self) -> Vec<Stamp> {
        let own = self.parts.iter().flat_map(Part::input_files).map(|(name, entry)| Stamp::of_entry(name, &entry));
        own.chain(self.groups_file().as_deref().map(Stamp::of)).collect()
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        self.parts.iter().map(|part| part.path.join("data")).collect()
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let recording = Recording::open(self, out)?;
        profile.activity = tasks::reconstruct(&recording, out);
        marks::read(&recording, &mut profile.activity, out);
        operator_memory::read(&recording, &mut profile.activity, out);
        profile.recording = Some(recording);
        Ok(())
    }
}
