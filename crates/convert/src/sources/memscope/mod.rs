//! msMemScope's dumps: CSV files and databases, in all their layouts.

mod blocks;
mod entry;
mod files;
mod marks;
mod replay;
mod turns;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use npulake_format::exported::FileName;
use npulake_format::memscope::{COLUMNS, TABLES, TRACE_COLUMNS, TRACE_PREFIX};

use self::entry::{Entry, python_call};
use self::files::{Table, has_extension};
use super::csv_file::CsvFile;
use super::sqlite::Database;
use super::{Finder, Found, Profile, Source, analysis};
use crate::about::About;
use crate::folder::{Folder, name_of};
use crate::output::Output;
use crate::sources::times::{SPREADSHEET_STEP_NS, is_sound};
use crate::strays::mend_times;

pub(super) const FINDER: Finder =
    Finder { looks_for: "msMemScope's dumps, such as memscope_dump_*.csv or leaks_dump_*.db", find };

/// With this many events, it is no chance if all times are such multiples.
const EVENTS_TO_TELL_ROUNDING: usize = 10;

/// The dumps and Python traces of one folder and capture.
#[derive(Debug)]
struct Dumps {
    dumps: Vec<PathBuf>,
    traces: Vec<PathBuf>,
}

fn find(folder: &Folder) -> Vec<Found> {
    let dumps = folder.files.iter().filter(|file| is_dump(file)).cloned().collect_vec();
    let is_trace = |file: &&PathBuf| name_of(file).starts_with(TRACE_PREFIX) && has_extension(file, "csv");
    let traces = folder.files.iter().filter(is_trace).cloned().collect_vec();
    if dumps.is_empty() && traces.is_empty() {
        return Vec::new();
    }
    let found = |home: &Path, dumps, traces| Found { home: home.into(), source: Box::new(Dumps { dumps, traces }) };

    // A process has the folder `msmemscope_<pid>_<time>_ascend`, with `device_<n>/dump` for each device.
    let is_of_process = |name: &str| name.starts_with("msmemscope_") && name.ends_with("_ascend");
    if let Some(home) = folder.path.ancestors().take(3).find(|path| is_of_process(name_of(path))) {
        return vec![found(home, dumps, traces)];
    }
    // Elsewhere each dump is a run of its own, and only a lone one is known to go with the traces.
    if let [dump] = &dumps[..] {
        return vec![found(dump, dumps.clone(), traces)];
    }
    let traces = (!traces.is_empty()).then(|| found(&folder.path.join("python_trace_*.csv"), Vec::new(), traces));
    dumps.iter().map(|dump| found(dump, vec![dump.clone()], Vec::new())).chain(traces).collect()
}

/// A dump has its usual name, or else its table's name or its header near its start.
fn is_dump(file: &Path) -> bool {
    let has_name = || TABLES.iter().any(|table| name_of(file).starts_with(table));
    if has_extension(file, "db") {
        let has_table = |database: Database| TABLES.iter().any(|table| database.has_table(table));
        let name = name_of(file);
        let is_export = name == analysis::FILE || FileName::parse(name).is_some_and(|name| name.label.is_empty());
        return has_name() || !is_export && Database::open_without_journal(file).is_ok_and(has_table);
    }
    has_extension(file, "csv") && (has_name() || has_header(file))
}

fn has_header(file: &Path) -> bool {
    let has_columns =
        |csv: CsvFile| ["Process Id", "Device Id"].iter().all(|column| csv.header.position(column).is_some());
    CsvFile::open(file, "Event Type").is_ok_and(has_columns)
}

impl Source for Dumps {
    fn kind(&self) -> &'static str {
        "memscope"
    }

    fn about(&self) -> About {
        About::default()
    }

    fn memory_percent(&self) -> u64 {
        350
    }

    fn files(&self) -> Vec<PathBuf> {
        self.dumps.iter().flat_map(|dump| Database::files(dump)).chain(self.traces.iter().cloned()).collect()
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let (mut entries, mut texts) = (Vec::new(), out.texts.cache());
        let mut traces = self.traces.iter().map(|file| Table::csv(file, out)).collect_vec();
        let mut refusals = Vec::new();
        for file in &self.dumps {
            let read = Table::of_dump(file, out).and_then(|(dump, own_traces)| {
                traces.extend(own_traces);
                dump.read(COLUMNS, |cells| Entry::parse(cells, &mut texts).map(|entry| entries.push(entry)))
            });
            refusals.extend(read.err());
        }
        let (calls, strays) = (&mut profile.activity.python_calls, &out.ledger.strays);
        for trace in traces {
            let read =
                trace.read(TRACE_COLUMNS, |cells| python_call(cells, strays, &mut texts).map(|call| calls.push(call)));
            refusals.extend(read.err());
        }
        if entries.is_empty() && calls.is_empty() && !refusals.is_empty() {
            return Err(refusals.join("; "));
        }
        refusals.into_iter().for_each(|refusal| out.ledger.open(self.kind(), 0).damage(refusal));
        if entries.len() >= EVENTS_TO_TELL_ROUNDING && entries.iter().all(|it| it.time % SPREADSHEET_STEP_NS == 0) {
            out.ledger.open(self.kind(), 0).damage("the timestamps were rounded to 15 digits, as a spreadsheet does");
        }

        if entries.iter().any(|entry| !is_sound(entry.time, strays)) {
            // Ids count a process's events as they happen.
            entries.sort_by_key(|entry| (entry.process, entry.id));
            let account = out.ledger.open(self.kind(), 0);
            mend_times(&mut entries, |entry| &mut entry.time, |time| is_sound(time, strays), &account);
        }
        // A block's rows are written together, when it is released.
        entries.sort_by_cached_key(|entry| (entry.time, entry.id));
        let about = &mut profile.about;
        let known = about.start_ns.into_iter().chain(about.end_ns);
        (about.start_ns, about.end_ns) = entries.iter().map(|it| it.time).chain(known).minmax().into_option().unzip();
        about.process_id = entries.iter().filter_map(|it| it.process).all_equal_value().ok().map(i64::from);
        replay::replay(&entries, &mut profile.activity, out);
        Ok(())
    }
}
