//! Raw captures: the `PROF_*` directories that CANN's collector writes.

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
use self::prof_folder::ProfFolder;
pub(crate) use self::recording::Recording;
pub(crate) use self::stream::{Piece, Stream};
use super::{Finder, Found, Profile, Source};
use crate::about::About;
use crate::output::Output;
use crate::sources::groups::METADATA_FILE;

pub(super) const FINDER: Finder = Finder {
    looks_for: "PROF_* directories, under any name: they hold host/info.json or device_<n>/info.json.<n>",
    find: |folder| {
        let found = |prof: ProfFolder| Found { home: wrapper::home_of(&prof.path), source: Box::new(prof) };
        ProfFolder::recognise(folder).map(found).into_iter().collect()
    },
};

impl Source for ProfFolder {
    fn kind(&self) -> &'static str {
        "raw"
    }

    fn about(&self) -> About {
        let own = recording::about(self);
        About { rank: wrapper::rank_around(&self.path).or(own.rank), ..own }
    }

    fn files(&self) -> Vec<PathBuf> {
        let groups = wrapper::path_around(&self.path).map(|it| it.join(METADATA_FILE)).filter(|file| file.exists());
        self.parts.iter().flat_map(|part| part.input_files()).chain(groups).collect()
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
