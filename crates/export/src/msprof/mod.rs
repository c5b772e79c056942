//! The vendor's export: CSV files and `msprof.json`, under its names and headers.
//!
//! Each file in `sql/csv/` is the query for the CSV of its name, and each in `sql/timeline/` holds
//! the queries for one process of the timeline. A torch capture also gets those in `sql/torch/`,
//! which replace any of the same name.

mod communication;
mod metrics;
mod reduces;
mod timeline;
mod torch;

use std::path::Path;

use datafusion::prelude::DataFrame;
use npulake_lake::{Commit, Lake};
use npulake_query::Session;

use self::torch::Torch;
use crate::Result;
use crate::csv::{self, Style};
use crate::pipeline::NewFile;
use crate::script::Script;

/// Writes one capture's files into `folder`, and returns their names. A file without rows is not
/// written.
pub async fn export(lake: &Lake, capture: &Commit, folder: &Path) -> Result<Vec<String>> {
    let session = Session::over(lake, [capture.clone()])?;
    let metrics = metrics::Metrics::of(&session).await?;
    let torch = Torch::of(&session).await?;
    let torch_scripts = if torch.is_some() { Script::all_for("torch", capture) } else { Vec::new() };
    let mut written = Vec::new();

    for script in Script::all_for("csv", capture) {
        if torch_scripts.iter().any(|theirs| theirs.name == script.name) {
            continue;
        }
        let mut sql = metrics.fill(script.sql);
        if sql.contains("{reduce_columns}") {
            sql = sql.replace("{reduce_columns}", &reduces::columns(&session).await?);
        }
        let result = session.sql(&sql).await?;
        if let Some(torch) = torch.as_ref().filter(|_| script.name == "op_summary") {
            let details = torch.kernel_details(result.clone())?;
            written.extend(write_csv(details, Style::Vendor, folder, "kernel_details").await?);
        }
        written.extend(write_csv(result, Style::Vendor, folder, script.name).await?);
    }
    for script in torch_scripts {
        written.extend(write_csv(session.sql(script.sql).await?, Style::Torch, folder, script.name).await?);
    }
    if torch.is_some() {
        written.extend(communication::write(&session, folder).await?);
    }

    let name = "msprof.json";
    let scripts = Script::all_for("timeline", capture);
    if NewFile::create(&folder.join(name))?.fill(async |file| timeline::write(&session, scripts, file).await).await? {
        written.push(name.into());
    }
    Ok(written)
}

/// Returns the file's name, if it has rows.
async fn write_csv(result: DataFrame, style: Style, folder: &Path, kind: &str) -> Result<Option<String>> {
    let name = format!("{kind}.csv");
    let has_rows =
        NewFile::create(&folder.join(&name))?.fill(async |file| csv::write(result, style, file).await).await?;
    Ok(has_rows.then_some(name))
}
