//! The vendor's text exports: a timeline, and lists of kernels, tasks, memory and communication.
//!
//! The timeline has every task and what launched it. The list of kernels adds their shapes and
//! metrics. Any one of the files is enough for a capture.

mod communication;
mod files;
mod kernel_list;
mod memory;
mod sheet;
mod timeline;
mod work;

use std::path::PathBuf;

use itertools::Itertools;
use npulake_format::exported::Kind;

use self::files::Files;
use self::timeline::Timeline;
use super::exported::{Gaps, Place, add_memory_events, adopt, exports_in};
use super::{Finder, Found, Profile, Source};
use crate::about::About;
use crate::folder::Folder;
use crate::output::Output;
use crate::sources::groups::groups_declared_in;

/// The files that hold some of the framework's side.
const FRAMEWORK_KINDS: [Kind; 3] = [Kind::TraceView, Kind::OperatorMemory, Kind::MemoryRecord];

pub(super) const FINDER: Finder = Finder {
    looks_for: "text exports: trace_view.json, msprof_*.json, kernel_details.csv, op_summary_*.csv and their kin",
    find,
};

#[derive(Debug)]
struct TextExport {
    files: Files,
    place: Place,
}

fn find(folder: &Folder) -> Vec<Found> {
    let texts_in = |folder: &Folder| exports_in(folder).filter(|(_, name)| !name.kind.is_database()).collect_vec();
    let mut named = texts_in(folder);
    let Some(place) = Place::around(&folder.path, &named) else { return Vec::new() };
    if place.is_laid_out && !folder.is_selection {
        // A capture's exports lie in several folders. Each leads to all, and only one find is kept.
        let others =
            place.folders.iter().filter(|&path| *path != folder.path).filter_map(|path| Folder::list(path).ok());
        named.extend(others.flat_map(|folder| texts_in(&folder)));
    }
    let captures = files::by_capture(named, place.is_laid_out);
    let is_alone = captures.len() == 1;
    let found = |files: Files| {
        let home = files.paths().next().filter(|_| !is_alone).unwrap_or(&place.home).clone();
        Found { home, source: Box::new(TextExport { files, place: place.clone() }) }
    };
    captures.into_iter().map(found).collect()
}

impl TextExport {
    fn has_framework_side(&self) -> bool {
        self.files.has_torch_form(&FRAMEWORK_KINDS)
    }

    /// The device of rows that name none, as older exports of one device do not.
    fn sole_device(&self, timeline: &Timeline) -> u16 {
        timeline.sole_device().or_else(|| memory::first_device(&self.files)).unwrap_or(0)
    }

    fn read_work(&self, timeline: Timeline, device: u16, profile: &mut Profile, out: &Output) {
        let mut work = timeline.into_work(out);
        // Without a timeline, this list is the only one with the tasks that are no kernels.
        if work.activity.tasks.is_empty() {
            kernel_list::read_task_times(&self.files, device, &mut work, out);
        }
        let metric_group = kernel_list::read(&self.files, device, &mut work, out);
        communication::read_operators(&self.files, device, &mut work, out);
        let activity = work.into_activity();
        if activity.tasks.is_empty() {
            out.ledger
                .open(self.kind(), 0)
                .remark("has no timeline and no list of kernels, so computing time is unknown");
        }
        if activity.comm_tasks.is_empty() {
            communication::read_links(&self.files, device, out);
        }
        adopt(activity, groups_declared_in(&self.place.home, out), metric_group, profile, out);
    }
}

impl Source for TextExport {
    fn kind(&self) -> &'static str {
        "text"
    }

    fn about(&self) -> About {
        self.place.about(About::default)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.place.input(self.files.paths().cloned(), self.has_framework_side())
    }

    fn is_needed(&self, profile: &Profile) -> bool {
        Gaps::of(profile, &self.place).can_be_filled(self.has_framework_side())
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let gaps = Gaps::of(profile, &self.place);
        self.files.report(out);
        let (mut timeline, (lives, totals)) =
            rayon::join(|| Timeline::read(&self.files, gaps, out), || memory::read_events(&self.files, out));
        let device = self.sole_device(&timeline);
        profile.about.process_id = profile.about.process_id.or(timeline.process_id());
        add_memory_events(&mut profile.activity.memory_events, &lives, totals, &out.texts);
        if gaps.framework {
            timeline.take_framework().adopt(&mut profile.activity);
        }
        if gaps.samples {
            memory::read_samples(&self.files, device, out);
            timeline.write_counters(profile.recording.is_some(), out);
        }
        if gaps.tasks {
            self.read_work(timeline, device, profile, out);
        }
        if self.files.is_any_sound() || profile.recording.is_some() {
            Ok(())
        } else {
            Err("no file could be read".into())
        }
    }
}
