//! The shell's own commands, which start with a dot.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use clap::ValueEnum;
use datafusion::arrow::array::RecordBatch;

use super::results::MAX_ROWS;
use super::{Shell, cancellable};
use crate::cli::commands::tables;
use crate::cli::print::{self, Format, Numbers, texts};
use crate::export;
use crate::query::suggest;

/// Each command's name, argument and purpose.
pub const COMMANDS: [[&str; 3]; 10] = [
    [".tables", "", "List the tables and views"],
    [".describe", "NAME", "Show the columns of a table or view, and what they mean"],
    [".functions", "[WORD]", "List the functions, or those with WORD in their name"],
    [".set", "[NAME=VALUE]", "Set a parameter of the views, or show them all"],
    [".rows", "N", "Show at most N rows of a result"],
    [".format", "table|csv|json", "Choose how results are printed"],
    [".units", "on|off", "Show times and sizes in readable units, or with every digit"],
    [".save", "FILE", "Write all rows of the last query to a .parquet, .csv or .json file"],
    [".help", "", "Show this list"],
    [".quit", "", "Leave, as Ctrl-D does"],
];

/// A command's name and argument, unless the entry is SQL.
pub fn split(entry: &str) -> Option<(&str, &str)> {
    let entry = entry.trim().trim_end_matches(';').trim_end();
    match entry {
        "quit" | "exit" | ".exit" | r"\q" => Some((".quit", "")),
        "help" | "?" | r"\?" => Some((".help", "")),
        _ if entry.starts_with(['.', '\\']) => {
            Some(entry.split_once(char::is_whitespace).map_or((entry, ""), |(name, rest)| (name, rest.trim())))
        }
        _ => None,
    }
}

impl Shell<'_> {
    pub(super) async fn command(&mut self, name: &str, argument: &str) -> anyhow::Result<ControlFlow<()>> {
        let Some([_, expected, _]) = COMMANDS.iter().find(|[known, ..]| *known == name) else {
            bail!("{} (.help lists them)", suggest("command", name, COMMANDS.map(|[name, ..]| name)));
        };
        let usage = || anyhow!("usage: {name} {expected}");
        match (name, argument) {
            (".quit", "") => return Ok(ControlFlow::Break(())),
            (".help", _) => help()?,
            (".tables", "") => self.list(tables::list(self.input)?).await?,
            (".functions", word) => self.list(self.functions(word)?).await?,
            (".set", "") => self.list(self.parameters().await?).await?,
            (_, "") => bail!(usage()),
            (".describe" | ".tables", table) => self.list(tables::describe(table, &self.session).await?).await?,
            (".set", setting) => {
                let (name, value) = setting.split_once(['=', ' ']).ok_or_else(usage)?;
                self.session.set(name, value.trim_start_matches(['=', ' ']))?;
            }
            (".rows", rows) => {
                let rows = rows.parse().ok().filter(|rows| (1..=MAX_ROWS).contains(rows));
                self.style.rows = rows.ok_or_else(|| anyhow!("{}, with N from 1 to {MAX_ROWS}", usage()))?;
            }
            (".format", format) => self.style.format = Format::from_str(format, true).map_err(|_| usage())?,
            (".units", "on") => self.style.numbers = Numbers::Readable,
            (".units", "off") => self.style.numbers = Numbers::Exact,
            (".save", path) => self.save(path.trim_matches(['\'', '"']).into()).await?,
            _ => bail!(usage()),
        }
        Ok(ControlFlow::Continue(()))
    }

    async fn list(&self, rows: RecordBatch) -> anyhow::Result<()> {
        let text = self.style.text(rows).await?;
        Ok(io::stdout().write_all(text.as_bytes())?)
    }

    fn functions(&self, word: &str) -> anyhow::Result<RecordBatch> {
        let mut functions = super::editor::functions(&self.session);
        functions.retain(|(name, _)| name.contains(&word.to_lowercase()));
        let (names, kinds) = (functions.iter().map(|it| &it.0), functions.iter().map(|it| it.1));
        Ok(RecordBatch::try_from_iter([("name", texts(names)), ("kind", texts(kinds))])?)
    }

    async fn parameters(&self) -> anyhow::Result<RecordBatch> {
        let row = print::collect(self.session.sql("SELECT * FROM params").await?).await?;
        let values = row.columns().iter().map(|it| datafusion::arrow::util::display::array_value_to_string(it, 0));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let names = row.schema_ref().fields().iter().map(|field| field.name());
        Ok(RecordBatch::try_from_iter([("parameter", texts(names)), ("value", texts(values.iter()))])?)
    }

    async fn save(&self, path: PathBuf) -> anyhow::Result<()> {
        let query = self.last.clone().context("there is no query to save yet")?;
        let format = export::Format::of(&path).context("the file's name should end in .parquet, .csv or .json")?;
        cancellable(async move { Ok(export::save(query, format, &path).await?) }).await?;
        eprintln!("Saved");
        Ok(())
    }
}

fn help() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for [name, argument, purpose] in COMMANDS {
        writeln!(out, "{:24}{purpose}", format!("{name} {argument}"))?;
    }
    writeln!(out, "\nSQL runs when a line ends in ; and Ctrl-C cancels it. Tab completes, Up and Ctrl-R recall.")
}
