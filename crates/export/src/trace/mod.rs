//! One run's timeline in Perfetto's protobuf format, with all ranks on one clock.
//!
//! The queries in `sql/trace/` run over one capture at a time. Each reads one table in the order of
//! its file, which is by time, so nothing is sorted or joined. Its columns tell what it gives:
//!
//! | Rows     | Columns                                         | Any other column is |
//! |----------|-------------------------------------------------|---------------------|
//! | slices   | `folder`, `track`, `start_ns`, `end_ns`, `name` | an argument         |
//! | counters | `folder`, `track`, `time_ns`                    | a counter           |
//!
//! Slices may also have the columns of [`flows`]. A script's `sort_index` places its folders.

mod counters;
mod flows;
mod lanes;
mod packets;
mod proto;
mod rooms;
mod selection;
mod slices;

use std::cmp::Reverse;
use std::io::Write;
use std::path::Path;

use npulake_lake::{Commit, Lake};
use npulake_query::Session;

use self::flows::Flows;
use self::packets::{Folders, Packets};
use self::selection::Clocks;
pub use self::selection::{Moment, Selection};
use crate::Result;
use crate::pipeline::NewFile;
use crate::script::Script;

/// What a trace holds.
#[derive(Debug, Default)]
pub struct Summary {
    /// Slices and instants.
    pub slices: u64,
    /// Counter values that were recorded within the chosen time.
    pub samples: u64,
    /// The captures that keep their own clock, since no collective ties it to the others'.
    pub unaligned: Vec<String>,
}

/// Writes the trace of one run's captures, unless it would be empty.
///
/// `session` is over that whole run, since ranks that are not selected help to align the clocks.
pub async fn export(
    lake: &Lake,
    session: &Session,
    run: &[Commit],
    selection: &Selection,
    path: &Path,
) -> Result<Option<Summary>> {
    let file = NewFile::create(path)?;
    let clocks = Clocks::of(session).await?;
    let chosen: Vec<_> = run.iter().filter(|capture| selection.has_rank(capture.key.rank_id)).collect();
    let mut summary = Summary::default();
    let write = async |file: &mut std::fs::File| {
        let mut packets = Packets::new(file);
        for capture in &chosen {
            let (title, offset_ns) = (title(capture, &chosen), clocks.offset_ns(capture));
            if offset_ns.is_none() && chosen.len() > 1 {
                summary.unaligned.push(title.clone());
            }
            let session = Session::over(lake, [(*capture).clone()])?;
            packets.start_capture(title, offset_ns.unwrap_or(0));
            let windows = selection.windows(&session, &clocks, offset_ns.unwrap_or(0)).await?;
            write_capture(&session, capture, &windows, &mut packets, &mut summary).await?;
        }
        packets.flush()?;
        Ok(summary.slices + summary.samples > 0)
    };
    Ok(file.fill(write).await?.then_some(summary))
}

async fn write_capture(
    session: &Session,
    capture: &Commit,
    windows: &[selection::Window],
    packets: &mut Packets<impl Write>,
    summary: &mut Summary,
) -> Result<()> {
    // One partition keeps a file's order.
    session.sql("SET datafusion.execution.target_partitions = 1").await?;
    let mut scripts = Script::all_for("trace", capture);
    // From the bottom up, since a flow's head is written before its tail.
    scripts.sort_by_key(|script| Reverse(script.sort_index()));

    let (mut flows, mut folders) = (Flows::new(packets.new_id()), Folders::default());
    for script in scripts {
        folders.sort_index = script.sort_index().into();
        for statement in Session::parse(script.sql)? {
            let rows = session.statement(statement).await?;
            packets.start_sequence()?;
            if rows.schema().has_column_with_unqualified_name("time_ns") {
                summary.samples += counters::write(rows, windows, &mut folders, packets).await?;
            } else {
                summary.slices += slices::write(rows, windows, &mut flows, &mut folders, packets).await?;
            }
        }
    }
    Ok(())
}

/// Perfetto sorts captures by this, so ranks have equally many digits.
fn title(capture: &Commit, all: &[&Commit]) -> String {
    let Some(rank) = capture.key.rank_id else { return capture.key.capture_id.clone() };
    let ranks = || all.iter().filter_map(|it| it.key.rank_id);
    let digits = ranks().max().unwrap_or(rank).to_string().len();
    match ranks().filter(|&other| other == rank).count() {
        1 => format!("Rank {rank:0digits$}"),
        _ => format!("Rank {rank:0digits$} ({})", capture.key.capture_id),
    }
}
