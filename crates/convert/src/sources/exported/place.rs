//! Which capture an exported file belongs to, and what else that capture has.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use npulake_format::exported::FileName;
use npulake_format::metadata::Json;
use npulake_format::{SliceName, torch};

use crate::about::About;
use crate::folder::{Folder, name_of};
use crate::small_file;
use crate::sources::groups::METADATA_FILE;
use crate::sources::raw::wrapper;
use crate::sources::times::plausible;

const MSPROF_OUTPUT: &str = "mindstudio_profiler_output";
/// Where older versions of msprof export to, in `PROF_*` and in each of its parts.
const OLD_OUTPUTS: [&str; 2] = ["summary", "timeline"];

/// The capture around a folder of exports.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub home: PathBuf,
    /// The folders that the vendor's tools export to, or else the one in which a user put the files.
    pub folders: Vec<PathBuf>,
    /// Whether the vendor's tools laid it out, so that all its files are of one capture.
    pub is_laid_out: bool,
    pub has_raw_data: bool,
    /// False if the profiler is known to have recorded no operators.
    pub may_have_operators: bool,
    has_raw_operators: bool,
    info_file: Option<PathBuf>,
    /// What the framework's profiler says; `None` if the raw metadata is there to say more.
    about: Option<About>,
}

/// A folder's exported files.
pub(crate) fn exports_in(folder: &Folder) -> impl Iterator<Item = (PathBuf, FileName)> {
    // What a user added to a name need not be UTF-8.
    let parse = |name: &OsStr| match name.to_str() {
        Some(name) => FileName::parse(name),
        None => FileName::parse(&name.as_encoded_bytes().escape_ascii().to_string()),
    };
    let named = folder.files.iter().filter_map(move |path| Some((parse(path.file_name()?)?, path)));
    let sure = named.filter(|(name, _)| name.label.is_empty() || name.kind.has_telling_name() || folder.is_selection);
    sure.map(|(name, path)| (path.clone(), name))
}

impl Place {
    /// `None` without `exports`, or if they merge several raw captures that share a wrapper.
    pub fn around<T>(folder: &Path, exports: &[T]) -> Option<Self> {
        exports.first()?;
        let home = home_of(folder);
        let listing = |path: &Path| Folder::list(path).ok();
        let subfolders = |path: &PathBuf| listing(path).map(|folder| folder.folders).unwrap_or_default();
        let home_path = home.clone().unwrap_or_else(|| folder.into());

        // Listing a user's own folder again would cost much where it holds thousands of captures.
        let mut profs = home.as_ref().map(subfolders).unwrap_or_default();
        profs.retain(|prof| is_prof(prof));
        let is_shared = profs.iter().any(|prof| wrapper::home_of(prof) != home_path);
        profs.extend(home.clone());
        let parts: Vec<PathBuf> = profs.iter().flat_map(subfolders).filter(|part| is_part(part)).collect();
        let has_file = |path: PathBuf, wanted: fn(&str) -> bool| {
            listing(&path).is_some_and(|folder| folder.files.iter().any(|file| wanted(name_of(file))))
        };
        let is_device = |part: &&PathBuf| name_of(part) != "host";
        let has_slices = |part: &PathBuf| has_file(part.join("data"), |name| SliceName::parse(name).is_some());

        let mut folders = vec![home_path.join(wrapper::EXPORTS)];
        folders.extend(profs.iter().flat_map(|prof| [prof.join(MSPROF_OUTPUT), prof.clone()]));
        folders.extend(profs.iter().chain(&parts).flat_map(|path| OLD_OUTPUTS.map(|name| path.join(name))));
        let home_folder = home.as_deref().and_then(listing).unwrap_or_default();
        let info_file = wrapper::profiler_info_in(&home_folder).cloned();
        let info = info_file.as_deref().and_then(|file| small_file::json(file).ok()).unwrap_or_default();
        let activities = info.value("config/common_config/activities");
        let has_metadata = parts.iter().any(|part| has_file(part.clone(), |name| name.starts_with("start_info")));
        let has_raw_data = parts.iter().filter(is_device).any(has_slices);
        (!is_shared || !has_raw_data).then(|| Self {
            folders: if home.is_some() { folders } else { vec![folder.into()] },
            is_laid_out: home.is_some(),
            has_raw_data,
            may_have_operators: activities.is_none_or(|all| all.to_string().contains("CPU")),
            has_raw_operators: has_file(home_path.join(torch::DIRECTORY), |name| name.starts_with(torch::PREFIX)),
            info_file,
            about: (!has_metadata).then(|| framework_facts(&home_folder, &info)),
            home: home_path,
        })
    }

    /// The input that an export's `files` are. It is none if the raw files hold all that they do, so
    /// that making or deleting the export does not change the capture.
    pub fn input(&self, files: impl IntoIterator<Item = PathBuf>, has_framework_side: bool) -> Vec<PathBuf> {
        if self.has_raw_data && (!has_framework_side || self.has_raw_operators || !self.may_have_operators) {
            return Vec::new();
        }
        let metadata = Some(self.home.join(METADATA_FILE)).filter(|file| file.is_file());
        files.into_iter().chain(metadata).chain(self.info_file.clone()).collect()
    }

    /// The capture's metadata, given the export's `own`. An export never changes a raw capture's id.
    pub fn about(&self, own: impl FnOnce() -> About) -> About {
        self.about
            .clone()
            .map(|about| About { rank: about.rank, ..About::default() }.or(own()).or(about))
            .unwrap_or_default()
    }
}

/// `None` if the vendor's tools did not make the folder.
fn home_of(folder: &Path) -> Option<PathBuf> {
    let parent = folder.parent()?;
    match name_of(folder) {
        wrapper::EXPORTS => Some(parent.into()),
        MSPROF_OUTPUT => Some(wrapper::home_of(parent)),
        name if OLD_OUTPUTS.contains(&name) && is_part(parent) => Some(wrapper::home_of(parent.parent()?)),
        name if OLD_OUTPUTS.contains(&name) && is_prof(parent) => Some(wrapper::home_of(parent)),
        _ if is_prof(folder) => Some(wrapper::home_of(folder)),
        _ => wrapper::is_wrapper(folder).then(|| folder.into()),
    }
}

fn is_prof(path: &Path) -> bool {
    name_of(path).starts_with("PROF_") || ["host", MSPROF_OUTPUT].iter().any(|name| path.join(name).is_dir())
}

fn is_part(path: &Path) -> bool {
    name_of(path) == "host" || name_of(path).strip_prefix("device_").is_some_and(|id| id.parse::<u16>().is_ok())
}

/// What `profiler_info` says.
fn framework_facts(home: &Folder, info: &Json) -> About {
    let level = info.text("config/experimental_config/_profiler_level");
    About {
        rank: wrapper::rank_in(home),
        level: level.and_then(|level| level.strip_prefix("Level")?.parse().ok()),
        end_ns: plausible(info.number("end_info/collectionTimeEnd")),
        ..About::default()
    }
}
