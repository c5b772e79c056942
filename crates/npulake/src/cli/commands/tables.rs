//! `npulake tables`.

use std::sync::Arc;

use anyhow::bail;
use datafusion::arrow::array::{Int64Array, RecordBatch};

use super::Exit;
use crate::cli::input::{Input, LakeArgs};
use crate::cli::print::{self, Format, texts};
use crate::query::suggest;
use crate::schemas::{KEY_COLUMNS, TABLES, Table};
use crate::{Session, View};

/// List a lake's tables and views, or describe one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  npulake tables lake\n  npulake tables lake kernels")]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The table or view to describe
    name: Option<String>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    let input = args.lake.open()?;
    let session = input.session()?;
    let listing = match &args.name {
        None => list(&input)?,
        Some(name) => describe(name, &session).await?,
    };
    print::result(session.context().read_batch(listing)?, args.format).await?;
    Ok(input.exit)
}

pub fn list(input: &Input) -> anyhow::Result<RecordBatch> {
    let tables = TABLES.iter().map(|it| (it.name, "table", Some(input.rows(it.name) as i64), it.description()));
    let all: Vec<_> = tables.chain(View::public().map(|it| (it.name, "view", None, it.summary()))).collect();
    Ok(RecordBatch::try_from_iter([
        ("name", texts(all.iter().map(|it| it.0))),
        ("kind", texts(all.iter().map(|it| it.1))),
        ("rows", Arc::new(Int64Array::from_iter(all.iter().map(|it| it.2)))),
        ("description", texts(all.iter().map(|it| &it.3))),
    ])?)
}

pub async fn describe(name: &str, session: &Session) -> anyhow::Result<RecordBatch> {
    let columns: Vec<[String; 3]> = if let Some(table) = Table::named(name) {
        table.columns().map(|it| [it.name.into(), it.data_type.sql().into(), it.description()]).collect()
    } else if let Some(view) = View::named(name) {
        let keys = KEY_COLUMNS.iter().map(|key| (key.name.to_owned(), key.description()));
        let meanings: Vec<_> = view.columns().chain(keys).chain([("device_id".into(), "The NPU.".into())]).collect();
        let meaning = |name: &String| meanings.iter().find(|(known, _)| known == name).map(|(_, text)| text.clone());
        let result = session.view(name).await?;
        let fields = result.schema().fields().iter();
        fields
            .map(|it| [it.name().clone(), print::sql_type(it.data_type()), meaning(it.name()).unwrap_or_default()])
            .collect()
    } else if let Ok(own) = session.context().table_provider(name).await {
        let schema = own.schema();
        schema.fields().iter().map(|it| [it.name().clone(), print::sql_type(it.data_type()), String::new()]).collect()
    } else {
        bail!(suggest("table or view", name, TABLES.iter().map(|it| it.name).chain(View::public().map(|it| it.name))));
    };
    let headers = ["column", "type", "description"].into_iter().enumerate();
    Ok(RecordBatch::try_from_iter(headers.map(|(index, header)| (header, texts(columns.iter().map(|it| &it[index])))))?)
}
