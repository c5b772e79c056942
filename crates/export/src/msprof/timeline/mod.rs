//! `msprof.json`: Chrome's trace format, as the vendor fills it.
//!
//! A script's header names its `process` and `sort_index`. Each of its queries gives events of one
//! phase, told by its columns:
//!
//! | Event   | Columns                                              |
//! |---------|------------------------------------------------------|
//! | span    | `name`, `start_ns`, `duration_ns`, `tid`, `track`    |
//! | counter | `name`, `time_ns`                                    |
//! | flow    | `flow` (`s` or `f`), `flow_id`, `time_ns`, `tid`     |
//!
//! Any may have `device_id` (null or absent for the host), `process`, `label` and `sort_index` to
//! override the defaults, and `cat`. All other columns are the event's `args`; nulls are left out. In
//! their names, `{nth}` stands for the column `nth`. A flow with a `name` keeps it, and its `flow_id`
//! is then text. The header `since: start` leaves out counter samples from before the recording.

mod counters;
mod events;
mod tracks;

use std::io::Write;
use std::sync::Arc;

use futures::TryStreamExt;
use npulake_query::Session;

use self::tracks::Tracks;
use crate::Result;
use crate::pipeline::rendered;
use crate::rows::integer;
use crate::script::Script;

/// Writes the timeline, and returns whether it has events.
pub(super) async fn write(session: &Session, scripts: Vec<Script>, out: &mut impl Write) -> Result<bool> {
    let tracks = Arc::new(Tracks::new(integer(session, "SELECT process_id FROM captures").await?.unwrap_or(0)));

    out.write_all(b"[\n")?;
    for script in scripts {
        for statement in Session::parse(script.sql)? {
            let tracks = tracks.clone();
            let render = move |batch: &_| events::render(batch, script, &tracks);
            let mut rows = session.statement(statement).await?;
            if script.header("since") == Some("start") {
                rows = counters::since_start(session, rows).await?;
            }
            let mut chunks = rendered(rows, render).await?;
            while let Some(chunk) = chunks.try_next().await? {
                out.write_all(&chunk)?;
            }
        }
    }
    // Every event so far ended in a comma, and every event has a process to describe.
    let descriptions = tracks.descriptions();
    write!(out, "{}\n]\n", descriptions.join(",\n"))?;
    Ok(!descriptions.is_empty())
}
