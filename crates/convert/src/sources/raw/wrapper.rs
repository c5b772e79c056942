//! The `*_ascend_pt` and `*_ascend_ms` directories that frameworks put around a capture.

use std::path::{Path, PathBuf};

use npulake_format::metadata::Json;
use npulake_format::torch;

use super::prof_folder::ProfFolder;
use crate::diagnostics::Ledger;
use crate::folder::{Folder, name_of};
use crate::small_file;
use crate::sources::groups::METADATA_FILE;

/// Where in a wrapper the framework's analysis puts its exports.
pub(crate) const EXPORTS: &str = "ASCEND_PROFILER_OUTPUT";

/// How far below its wrapper a capture can lie, as `PROF_*/msprof_*.db` does.
const MAX_DEPTH: usize = 2;

/// Whether a framework's profiler made this directory. Users rename them, so look inside too.
pub(crate) fn is_wrapper(path: &Path) -> bool {
    let marks = ["profiler_info.json", METADATA_FILE, torch::DIRECTORY, EXPORTS];
    ["_ascend_pt", "_ascend_ms"].iter().any(|suffix| name_of(path).ends_with(suffix))
        || marks.iter().any(|mark| path.join(mark).exists())
}

/// The directory that stands for a `PROF_*` directory's capture: its wrapper, unless it has none or
/// shares it with other captures.
pub(crate) fn home_of(prof: &Path) -> PathBuf {
    home_in(path_around(prof), prof)
}

/// Likewise, where the wrapper is known.
pub(super) fn home_in(wrapper: Option<&Path>, prof: &Path) -> PathBuf {
    let is_capture = |path: &&PathBuf| Folder::list(path).is_ok_and(|folder| ProfFolder::recognise(&folder).is_some());
    let wrapper = wrapper.and_then(|path| Folder::list(path).ok());
    let wrapper = wrapper.filter(|wrapper| wrapper.folders.iter().filter(is_capture).count() <= 1);
    wrapper.map_or_else(|| prof.into(), |wrapper| wrapper.path)
}

/// The framework whose wrapper `path` is, or lies in. An unreadable `profiler_info` is reported here, once.
pub(crate) fn framework_of(path: &Path, ledger: &Ledger) -> Option<&'static str> {
    let wrapper = path.ancestors().take(MAX_DEPTH + 1).find(|path| is_wrapper(path))?;
    let info = profiler_info_file(wrapper).and_then(|file| {
        let report = |error| ledger.open(name_of(&file), 0).damage(format!("cannot be read ({error})"));
        small_file::json(&file).map_err(report).ok()
    });
    let is_mindspore =
        name_of(wrapper).ends_with("_ascend_ms") || info.is_some_and(|info| info.value("ms_version").is_some());
    Some(if is_mindspore { "mindspore" } else { "torch" })
}

/// A wrapper's `profiler_info[_<rank>].json`.
pub(crate) fn profiler_info(wrapper: &Path) -> Option<Json> {
    small_file::json(&profiler_info_file(wrapper)?).ok()
}

pub(crate) fn profiler_info_file(wrapper: &Path) -> Option<PathBuf> {
    profiler_info_in(&Folder::list(wrapper).ok()?).cloned()
}

pub(crate) fn profiler_info_in(wrapper: &Folder) -> Option<&PathBuf> {
    wrapper.files.iter().find(|file| info_suffix(file).is_some())
}

fn info_suffix(file: &Path) -> Option<&str> {
    name_of(file).strip_prefix("profiler_info")?.strip_suffix(".json")
}

/// The rank that a wrapper states, in the name of its `profiler_info` file or else inside it.
pub(crate) fn rank_in(wrapper: &Folder) -> Option<i32> {
    let rank = |file: &PathBuf| {
        let named = info_suffix(file)?.strip_prefix('_').and_then(|rank| rank.parse().ok());
        named.or_else(|| small_file::json(file).ok()?.number("rank_id"))
    };
    wrapper.files.iter().find_map(rank).filter(|&rank| rank >= 0)
}

/// The wrapper that `path` lies in.
pub(crate) fn path_around(path: &Path) -> Option<&Path> {
    path.parent().filter(|parent| is_wrapper(parent))
}
