//! The vendor's export: CSV files and `msprof.json`, under its names and headers.
//!
//! Each file in `sql/csv/` is the query for the CSV of its name, and each in `sql/timeline/` holds
//! the queries for one process of the timeline.

mod metrics;
mod reduces;
mod script;
mod timeline;

use std::path::Path;

use npulake_lake::{Commit, Lake};
use npulake_query::Session;

use self::script::Script;
use crate::Result;
use crate::csv::{self, Style};
use crate::pipeline::NewFile;

/// Writes one capture's files into `folder`, and returns their names. A file without rows is not
/// written.
pub async fn export(lake: &Lake, capture: &Commit, folder: &Path) -> Result<Vec<String>> {
    let session = Session::over(lake, [capture.clone()])?;
    let metric_columns = metrics::columns(&session).await?;
    let mut written = Vec::new();

    for script in Script::all_for("csv", capture) {
        let name = format!("{}.csv", script.name);
        let mut sql = script.sql.replace("{metric_columns}", &metric_columns);
        if sql.contains("{reduce_columns}") {
            sql = sql.replace("{reduce_columns}", &reduces::columns(&session).await?);
        }
        let result = session.sql(&sql).await?;
        if NewFile::create(&folder.join(&name))?
            .fill(async |file| csv::write(result, Style::Vendor, file).await)
            .await?
        {
            written.push(name);
        }
    }

    let name = "msprof.json";
    let scripts = Script::all_for("timeline", capture);
    if NewFile::create(&folder.join(name))?.fill(async |file| timeline::write(&session, scripts, file).await).await? {
        written.push(name.into());
    }
    Ok(written)
}
