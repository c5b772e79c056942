//! `msprof_*.db` and `ascend_pytorch_profiler*.db`. No version number fixes their columns, so all
//! are selected by name, and any may be missing.

mod collectives;
mod framework;
mod links;
mod markers;
mod memory;
mod samples;
mod tables;
mod tasks;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::OnceLock;

use itertools::Itertools;
use npulake_format::exported::{FileName, Kind};

use self::tables::Tables;
use super::exported::{Gaps, Place, exports_in, known};
use super::sqlite::{Database, Value};
use super::{Finder, Found, Profile, Source};
use crate::about::About;
use crate::diagnostics::Account;
use crate::folder::Folder;
use crate::output::Output;
use crate::sources::times::plausible;

pub(super) const FINDER: Finder = Finder { looks_for: "msprof_*.db and ascend_pytorch_profiler*.db", find };

#[derive(Debug)]
struct DatabaseFile {
    path: PathBuf,
    name: FileName,
    place: Place,
    about: OnceLock<About>,
}

/// Repeated exports of one recording give the newest. A user's own folder may hold many recordings.
fn find(folder: &Folder) -> Vec<Found> {
    let named = exports_in(folder).filter(|(_, name)| name.kind.is_database()).collect_vec();
    let Some(place) = Place::around(&folder.path, &named) else { return Vec::new() };
    let file = |(path, name)| DatabaseFile { path, name, place: place.clone(), about: OnceLock::new() };
    let mut files = named.into_iter().map(file).collect_vec();
    files.sort_by_key(|file| (file.name.kind, Reverse(file.name.exported_s), file.name.label.len()));
    if place.is_laid_out {
        files = files.into_iter().unique_by(|file| file.name.scope.clone()).collect();
    } else if files.len() > 1 {
        files = files.into_iter().unique_by(|file| file.about().capture_id(&file.path)).collect();
    }
    let is_alone = files.len() == 1;
    let home = |file: &DatabaseFile| if is_alone { place.home.clone() } else { file.path.clone() };
    files.into_iter().map(|file| Found { home: home(&file), source: Box::new(file) }).collect()
}

impl DatabaseFile {
    fn has_framework_side(&self) -> bool {
        self.name.kind == Kind::FrameworkDatabase
    }

    fn own_about(&self) -> About {
        let rank_in_name = self.name.scope.first().filter(|_| self.has_framework_side());
        let mut about = About { rank: rank_in_name.and_then(|&rank| rank.try_into().ok()), ..About::default() };
        let Ok(database) = Database::open(&self.path) else { return about };
        let (account, text) = (Account::default(), |value: Value| value.text().map(String::from));
        database.scan("HOST_INFO", ["hostName", "hostUid"], &account, |[name, uid]| {
            about.host_name = text(name);
            about.host_uid = text(uid).or(uid.integer().map(|uid: i64| uid.to_string())).filter(|uid| uid != "0");
        });
        database.scan("SESSION_TIME_INFO", ["startTimeNs", "endTimeNs"], &account, |times| {
            [about.start_ns, about.end_ns] = times.map(|time| plausible(time.integer()));
        });
        database.scan("NPU_INFO", ["name"], &account, |[name]| about.chip = text(name));
        database
            .scan("RANK_DEVICE_MAP", ["rankId"], &account, |[rank]| about.rank = about.rank.or(known(rank.integer())));
        let of_thread = |table| Some(database.first_integer(table, "globalTid")? >> 32);
        let process = database.first_integer("TASK", "globalPid");
        about.process_id = process.or_else(|| of_thread("CANN_API")).or_else(|| of_thread("PYTORCH_API"));
        about
    }
}

impl Source for DatabaseFile {
    fn kind(&self) -> &'static str {
        "database"
    }

    fn about(&self) -> About {
        self.about.get_or_init(|| self.place.about(|| self.own_about())).clone()
    }

    fn memory_percent(&self) -> u64 {
        350
    }

    fn files(&self) -> Vec<PathBuf> {
        self.place.input(Database::files(&self.path), self.has_framework_side())
    }

    fn is_needed(&self, profile: &Profile) -> bool {
        Gaps::of(profile, &self.place).can_be_filled(self.has_framework_side())
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let gaps = Gaps::of(profile, &self.place);
        let tables = Tables::open(&self.path, out)?;
        let (framework, cann) = rayon::join(
            || gaps.framework.then(|| framework::read(&tables)),
            || {
                if gaps.samples {
                    samples::read(&tables, profile.recording.is_some());
                    links::read(&tables);
                }
                gaps.tasks.then(|| tasks::read(&tables))
            },
        );
        if let Some(cann) = cann {
            cann.adopt(&tables, &self.place, profile);
        }
        if let Some(framework) = framework {
            framework.adopt(&mut profile.activity);
        }
        memory::read(&tables, &mut profile.activity.memory_events);
        Ok(())
    }
}
