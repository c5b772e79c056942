//! torch_npu's `communication.json` and `communication_matrix.json`.
//!
//! Both list operators by step, and within a step the point-to-point ones apart from collectives.

mod matrix;
mod operator;
mod read;
mod times;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use npulake_query::Session;
use serde::Serialize;

use self::operator::Operator;
use crate::Result;
use crate::pipeline::NewFile;

/// Writes both files and returns their names, unless no operator's tasks are known.
pub(super) async fn write(session: &Session, folder: &Path) -> Result<Vec<String>> {
    let operators = read::operators(session).await?;
    if operators.is_empty() {
        return Ok(Vec::new());
    }
    let steps = read::steps(session).await?;
    let mut by_step: BTreeMap<&str, Vec<&Operator>> =
        steps.iter().map(|step| (step.name.as_str(), Vec::new())).collect();
    for op in &operators {
        let step = steps.iter().find(|step| steps.len() == 1 || step.span.contains(&op.start_ns));
        step.inspect(|step| by_step.entry(&step.name).or_default().push(op));
    }

    let names = ["communication.json", "communication_matrix.json"];
    save(&by_step, times::Entries, &folder.join(names[0])).await?;
    by_step.retain(|_, operators| !operators.is_empty());
    save(&by_step, matrix::entries, &folder.join(names[1])).await?;
    Ok(names.map(String::from).into())
}

async fn save<'a, T: Serialize>(
    by_step: &BTreeMap<&str, Vec<&'a Operator>>,
    entries: impl Fn(Vec<&'a Operator>) -> T,
    path: &Path,
) -> Result<bool> {
    let sections = |operators: &[&'a Operator]| {
        let (p2p, collective) = operators.iter().partition(|op| op.is_point_to_point());
        BTreeMap::from([("p2p", entries(p2p)), ("collective", entries(collective))])
    };
    let document: BTreeMap<_, _> = by_step.iter().map(|(step, operators)| (step, sections(operators))).collect();
    let write = async |file: &mut _| {
        let mut out = BufWriter::new(file);
        serde_json::to_writer(&mut out, &document).map_err(io::Error::from)?;
        Ok(out.flush().map(|()| true)?)
    };
    NewFile::create(path)?.fill(write).await
}
