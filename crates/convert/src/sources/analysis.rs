//! torch_npu's `analysis.db`, for its communication matrix. Any other export beside it tells more.

use std::path::PathBuf;

use super::exported::{Gaps, MatrixCell, Place, adopt, exports_in, step_number};
use super::groups::groups_declared_in;
use super::sqlite::Database;
use super::{Finder, Found, Profile, Source};
use crate::about::About;
use crate::activity::Activity;
use crate::folder::{Folder, name_of};
use crate::output::Output;

pub(super) const FILE: &str = "analysis.db";
const MATRIX: &str = "CommAnalyzerMatrix";

pub(super) const FINDER: Finder = Finder { looks_for: "analysis.db with a communication matrix", find };

#[derive(Debug)]
struct Analysis {
    path: PathBuf,
    place: Place,
}

fn find(folder: &Folder) -> Vec<Found> {
    let path = folder.files.iter().find(|file| name_of(file) == FILE).filter(|_| exports_in(folder).next().is_none());
    let has_matrix = |path: &&PathBuf| Database::open(path).is_ok_and(|database| database.has_table(MATRIX));
    let found = |path: &PathBuf| {
        let place = Place::around(&folder.path, &[path])?;
        Some(Found { home: place.home.clone(), source: Box::new(Analysis { path: path.clone(), place }) })
    };
    path.filter(has_matrix).and_then(found).into_iter().collect()
}

impl Source for Analysis {
    fn kind(&self) -> &'static str {
        "database"
    }

    fn about(&self) -> About {
        self.place.about(About::default)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.place.input(Database::files(&self.path), false)
    }

    fn is_needed(&self, profile: &Profile) -> bool {
        Gaps::of(profile, &self.place).tasks
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let database = Database::open(&self.path).map_err(|problem| format!("{FILE} {problem}"))?;
        let device = database.first_integer("StepTraceTime", "deviceId").and_then(|id| id.try_into().ok()).unwrap_or(0);
        let account = out.ledger.open_file(&self.path);
        account.remark("has only sums of communication, so computing time is unknown");
        let columns = [
            "step",
            "hccl_op_name",
            "group_name",
            "src_rank",
            "dst_rank",
            "transport_type",
            "transit_size",
            "transit_time",
        ];
        let mut totals = Vec::new();
        database.scan(MATRIX, columns, &account, |[step, name, group, source, target, transport, size, time]| {
            let cell = name.text().zip(group.text()).map(|(name, group)| MatrixCell {
                step: step.text().and_then(step_number),
                name,
                group,
                ranks: [source.integer(), target.integer()],
                transport: transport.text(),
                megabytes: size.real(),
                time_ms: time.real(),
            });
            totals.extend(cell.and_then(|cell| cell.into_total(device, &out.texts)));
        });
        out.extend(totals);
        adopt(Activity::default(), groups_declared_in(&self.place.home, out), None, profile, out);
        Ok(())
    }
}
