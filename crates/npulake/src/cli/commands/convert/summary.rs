//! What a conversion did, for people and for pipelines.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use datafusion::arrow::array::{Int32Array, Int64Array, RecordBatch, StringArray};
use datafusion::prelude::{DataFrame, SessionContext};
use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::cli::print::{self, texts, units};
use crate::{Action, Discovery, Report, Status};

/// The tables, and the stretches of missing ranks, that the text lists.
const LISTED: usize = 5;

pub struct Summary<'a> {
    reports: &'a [Report],
    elapsed: Duration,
    /// The first and last rank of each stretch that no input has, in any shard.
    missing_ranks: Vec<[i32; 2]>,
}

impl<'a> Summary<'a> {
    pub fn new(reports: &'a [Report], found: &Discovery, elapsed: Duration) -> Self {
        // One node's captures start at any rank, so only holes count. `rank_gaps` knows the job's size.
        let ranks = Vec::from_iter(found.captures.iter().filter_map(|capture| capture.rank()).collect::<BTreeSet<_>>());
        let missing_ranks =
            ranks.windows(2).map(|pair| [pair[0] + 1, pair[1] - 1]).filter(|[first, last]| first <= last).collect();
        Self { reports, elapsed, missing_ranks }
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let remarks: String = self.counts()[1..]
            .iter()
            .filter(|(_, count)| *count > 0)
            .map(|(what, count)| format!("; {count} {what}"))
            .collect();
        writeln!(
            out,
            "Converted {} in {}: {} to {}{remarks}",
            units::counted(self.converted().count(), "capture"),
            units::duration(self.elapsed.as_nanos() as f64),
            units::bytes(self.converted().map(|report| report.input_bytes as f64).sum()),
            units::bytes(self.converted().map(|report| report.lake_bytes as f64).sum()),
        )?;

        let mut rows = Vec::from_iter(self.rows_by_table());
        rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        list(out, "Rows", LISTED, rows.iter().map(|(table, count)| format!("{table} {}", HumanCount(*count))))?;
        let stretch =
            |&[first, last]: &[i32; 2]| if first == last { first.to_string() } else { format!("{first} to {last}") };
        list(out, "Missing ranks", LISTED, self.missing_ranks.iter().map(stretch))?;
        list(out, "Not decoded", usize::MAX, self.not_decoded().into_iter().map(print::harmless))?;
        if self.reports.iter().any(|report| report.problem.is_some() && report.action != Action::Refused) {
            writeln!(out, "The table `diagnostics` says what was left out, and why.")?;
        }
        Ok(())
    }

    pub fn json(&self) -> Value {
        let capture = |it: &Report| {
            json!({
                "run_name": it.key.run_name, "capture_id": it.key.capture_id, "rank_id": it.key.rank_id,
                "path": it.path.to_string_lossy(), "action": it.action.name(), "status": it.status.name(),
                "problem": it.problem, "input_bytes": it.input_bytes,
            })
        };
        let mut summary = json!({
            "seconds": self.elapsed.as_secs_f64(),
            "rows": self.rows_by_table(),
            "missing_ranks": self.missing_ranks,
            "not_decoded": self.not_decoded(),
            "captures": Vec::from_iter(self.reports.iter().map(capture)),
        });
        self.counts().into_iter().for_each(|(what, count)| summary[what] = count.into());
        summary
    }

    /// One row per capture.
    pub fn rows(&self) -> anyhow::Result<DataFrame> {
        let all = || self.reports.iter();
        Ok(SessionContext::new().read_batch(RecordBatch::try_from_iter([
            ("run_name", texts(all().map(|it| it.key.run_name.as_str()))),
            ("capture_id", texts(all().map(|it| &it.key.capture_id))),
            ("rank_id", Arc::new(Int32Array::from_iter(all().map(|it| it.key.rank_id)))),
            ("path", texts(all().map(|it| it.path.to_string_lossy()))),
            ("action", texts(all().map(|it| it.action.name()))),
            ("status", texts(all().map(|it| it.status.name()))),
            ("problem", Arc::new(StringArray::from_iter(all().map(|it| it.problem.as_deref())))),
            ("input_bytes", Arc::new(Int64Array::from_iter_values(all().map(|it| it.input_bytes as i64)))),
        ])?)?)
    }

    fn converted(&self) -> impl Iterator<Item = &Report> {
        self.reports.iter().filter(|report| report.action == Action::Converted && report.status != Status::Failed)
    }

    fn counts(&self) -> [(&'static str, usize); 4] {
        let count = |wanted: fn(&&Report) -> bool| self.reports.iter().filter(wanted).count();
        [
            ("converted", self.converted().count()),
            ("unchanged", count(|report| report.action == Action::Unchanged)),
            ("partial", count(|report| report.status == Status::Partial)),
            ("failed", count(|report| report.status == Status::Failed)),
        ]
    }

    fn rows_by_table(&self) -> BTreeMap<&str, u64> {
        let mut rows = BTreeMap::new();
        for &(table, count) in self.converted().flat_map(|report| &report.rows) {
            *rows.entry(table).or_default() += count;
        }
        rows
    }

    fn not_decoded(&self) -> BTreeSet<&str> {
        self.reports
            .iter()
            .flat_map(|report| &report.not_decoded)
            .filter_map(|stream| stream.rsplit('/').next())
            .collect()
    }
}

/// A line with the first few items, if there are any.
fn list(
    out: &mut impl Write,
    title: &str,
    most: usize,
    items: impl ExactSizeIterator<Item = String>,
) -> io::Result<()> {
    let more = if items.len() > most { ", ..." } else { "" };
    let shown: Vec<String> = items.take(most).collect();
    if shown.is_empty() { Ok(()) } else { writeln!(out, "{title}: {}{more}", shown.join(", ")) }
}
