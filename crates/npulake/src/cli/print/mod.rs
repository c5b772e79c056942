//! Results and messages for a terminal.

mod table;
pub mod units;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, RecordBatch, StringArray};
use datafusion::arrow::compute::concat_batches;
use datafusion::arrow::datatypes::DataType;
use datafusion::prelude::DataFrame;

pub use self::table::{Numbers, table};
use crate::export;
use crate::schemas::Type;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

impl Format {
    /// The same format for programs; `None` for the one that is for people.
    pub fn exact(self) -> Option<export::Format> {
        match self {
            Self::Table => None,
            Self::Csv => Some(export::Format::Csv),
            Self::Json => Some(export::Format::Json),
        }
    }
}

/// The rows of an analysis that a table shows.
const ANALYSIS_ROWS: usize = 40;

/// Prints a whole result to standard output, with every digit.
pub async fn result(result: DataFrame, format: Format) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    match format.exact() {
        Some(format) if io::stdout().is_terminal() => writeln!(out, "{}", shown(result, format).await?)?,
        Some(format) => export::write(result, format, &mut out).await?,
        None => writeln!(out, "{}", table(&collect(result).await?, Numbers::Exact)?)?,
    }
    Ok(out.flush()?)
}

/// A result in a format for programs, to be looked at on a terminal.
pub async fn shown(result: DataFrame, format: export::Format) -> anyhow::Result<String> {
    let mut text = Vec::new();
    export::write(result, format, &mut text).await?;
    Ok(harmless_lines(&String::from_utf8_lossy(&text)))
}

/// Like [`result`], but a table is for reading: it has the first rows only, in readable units, and
/// without columns that tell nothing.
pub async fn analysis(analysis: DataFrame, format: Format) -> anyhow::Result<()> {
    if format != Format::Table {
        return result(analysis, format).await;
    }
    let rows = collect(analysis.limit(0, Some(ANALYSIS_ROWS + 1))?).await?;
    let mut shown = rows.slice(0, rows.num_rows().min(ANALYSIS_ROWS));
    let has_ranks = shown.column_by_name("rank_id").is_some_and(|ranks| ranks.null_count() == 0);
    for (index, field) in rows.schema_ref().fields().iter().enumerate().rev().filter(|_| rows.num_rows() > 0) {
        if shown.column(index).logical_null_count() == shown.num_rows() || has_ranks && field.name() == "capture_id" {
            shown.remove_column(index);
        }
    }
    writeln!(io::stdout(), "{}", table(&shown, Numbers::Readable)?)?;
    if rows.num_rows() > ANALYSIS_ROWS {
        eprintln!("These are the first {ANALYSIS_ROWS} rows; --format csv prints them all.");
    }
    Ok(())
}

/// Runs a query, and gathers its rows.
pub async fn collect(result: DataFrame) -> anyhow::Result<RecordBatch> {
    let declared = result.schema().inner().clone();
    let batches = result.collect().await.map_err(crate::query::Error::from)?;
    Ok(concat_batches(&batches.first().map_or(declared, RecordBatch::schema), &batches)?)
}

/// A column for a listing.
pub fn texts(values: impl Iterator<Item = impl AsRef<str>>) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(values))
}

/// Text from a capture, with the characters escaped that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        // These reorder or break the text around them.
        let is_layout = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || is_layout {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown
}

/// Like [`harmless`], for a message of several lines.
pub fn harmless_lines(text: &str) -> String {
    text.lines().map(harmless).collect::<Vec<_>>().join("\n")
}

/// Reports a failure, with its causes.
pub fn error(error: &anyhow::Error) {
    eprintln!("error: {}", harmless_lines(&format!("{error:#}")));
}

/// A path for a suggested command, quoted if a shell would take it apart.
pub fn shell_word(path: &str) -> String {
    let word = if path.starts_with('-') { &format!("./{path}") } else { path };
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c));
    harmless(&if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) })
}

/// A type's name as `npulake tables` gives it for a table's column.
pub fn sql_type(data_type: &DataType) -> String {
    let known = match data_type {
        DataType::Boolean => Type::Boolean,
        DataType::Int32 => Type::Int,
        DataType::Int64 => Type::BigInt,
        DataType::Float64 => Type::Double,
        DataType::Utf8 | DataType::Utf8View => Type::Text,
        other => return other.to_string(),
    };
    known.sql().into()
}
