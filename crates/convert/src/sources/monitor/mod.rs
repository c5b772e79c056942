//! MSPTI activity: msMonitor's files, its metrics in dynolog's log, and the samples' stdout.

mod collected;
mod collector;
mod database;
mod markers;
mod text;
mod unsupported;

use std::collections::BTreeMap;
use std::path::PathBuf;

use npulake_format::mspti::{FileName, Kind, Record};

use self::collector::Collector;
use super::sqlite::Database;
use super::{Finder, Found, Profile, Source, log_file};
use crate::about::About;
use crate::folder::{Folder, name_of};
use crate::output::Output;

pub(super) const FINDER: Finder = Finder {
    looks_for: "msMonitor's msmonitor_*.jsonl and .db files, dynolog's log, and the output of MSPTI's samples \
                (but not msMonitor's .xlsx or TensorBoard files: record with --log-file instead)",
    find,
};

/// The records of one process, or the metrics that one daemon received.
#[derive(Debug)]
struct Monitoring {
    form: Form,
    about: About,
    /// The oldest first.
    files: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Jsonl,
    Database,
    /// Records or metrics among other lines.
    Log,
}

fn find(folder: &Folder) -> Vec<Found> {
    let mut homes: BTreeMap<PathBuf, Monitoring> = BTreeMap::new();
    let mut add = |home, form, about, file: &PathBuf| {
        homes.entry(home).or_insert(Monitoring { form, about, files: Vec::new() }).files.push(file.clone());
    };
    for file in &folder.files {
        let Some(FileName { process, rank, extension }) = FileName::parse(name_of(file)) else { continue };
        let about = About { process_id: Some(process), rank, ..About::default() };
        let rotated = || folder.path.join(format!("msmonitor_{process}_*_{}.jsonl", rank.unwrap_or(-1)));
        match extension {
            "jsonl" => add(rotated(), Form::Jsonl, about, file),
            "db" => add(file.clone(), Form::Database, about, file),
            _ => {}
        }
    }
    for file in log_file::logs_with(folder, text::has_activity) {
        if FileName::parse(name_of(file)).is_none_or(|name| name.extension != "jsonl") {
            let is_jsonl = log_file::lines(&log_file::head(file))
                .any(|(_, line)| Record::from_json(line).is_some_and(|it| it.kind != Kind::Other));
            add(file.clone(), if is_jsonl { Form::Jsonl } else { Form::Log }, About::default(), file);
        }
    }
    let found = homes.into_iter().map(|(home, source)| Found { home, source: Box::new(source) });
    found.chain(unsupported::find(folder)).collect()
}

impl Source for Monitoring {
    fn kind(&self) -> &'static str {
        if self.form == Form::Log { "mspti_log" } else { "msmonitor" }
    }

    /// It has no start: rotation changes that, and the capture must keep its id.
    fn about(&self) -> About {
        self.about.clone()
    }

    fn memory_percent(&self) -> u64 {
        200
    }

    fn files(&self) -> Vec<PathBuf> {
        match self.form {
            Form::Database => self.files.iter().flat_map(|file| Database::files(file)).collect(),
            Form::Jsonl | Form::Log => self.files.clone(),
        }
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let mut collector = Collector::new(out);
        for file in &self.files {
            match self.form {
                Form::Jsonl => text::read(file, text::json_line, &mut collector, out),
                Form::Log => text::read(file, text::log_line, &mut collector, out),
                Form::Database => database::read(file, &mut profile.about, &mut collector, out)?,
            }
        }
        collector.finish(profile);
        Ok(())
    }
}
