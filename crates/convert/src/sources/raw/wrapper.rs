//! The `*_ascend_pt` and `*_ascend_ms` directories that frameworks put around a capture.

use std::fs;
use std::path::{Path, PathBuf};

use npulake_format::metadata::Json;

use super::prof_folder::ProfFolder;
use crate::discover::{Folder, name_of};

/// Whether a framework's profiler made this directory. Users rename them, so look inside too.
pub(crate) fn is_wrapper(path: &Path) -> bool {
    let marks = ["profiler_info.json", "profiler_metadata.json", "FRAMEWORK", "ASCEND_PROFILER_OUTPUT"];
    ["_ascend_pt", "_ascend_ms"].iter().any(|suffix| name_of(path).ends_with(suffix))
        || marks.iter().any(|mark| path.join(mark).exists())
}

/// The directory that stands for a `PROF_*` directory's capture: its wrapper, unless it has none or
/// shares it with other captures.
pub(crate) fn home_of(prof: &Path) -> PathBuf {
    let is_capture = |path: &&PathBuf| Folder::list(path).is_ok_and(|folder| ProfFolder::recognise(&folder).is_some());
    let wrapper = around(prof).filter(|wrapper| wrapper.folders.iter().filter(is_capture).count() <= 1);
    wrapper.map_or_else(|| prof.into(), |wrapper| wrapper.path)
}

/// The rank that the wrapper around `path` states.
pub(crate) fn rank_around(path: &Path) -> Option<i32> {
    rank_in(&around(path)?)
}

/// The rank that a wrapper states, in the name of its `profiler_info` file or else inside it.
pub(crate) fn rank_in(wrapper: &Folder) -> Option<i32> {
    let rank = |file: &PathBuf| {
        let suffix = name_of(file).strip_prefix("profiler_info")?.strip_suffix(".json")?;
        let named = suffix.strip_prefix('_').and_then(|rank| rank.parse().ok());
        named.or_else(|| Json::parse(&fs::read(file).ok()?).ok()?.number("rank_id"))
    };
    wrapper.files.iter().find_map(rank).filter(|&rank| rank >= 0)
}

/// The wrapper that `path` lies in.
pub(crate) fn path_around(path: &Path) -> Option<&Path> {
    path.parent().filter(|parent| is_wrapper(parent))
}

fn around(path: &Path) -> Option<Folder> {
    Folder::list(path_around(path)?).ok()
}
