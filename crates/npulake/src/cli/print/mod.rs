//! Results and messages for a terminal.

mod table;
pub mod units;

use std::io::{self, BufWriter, Write};

use crate::export;
use crate::schemas::Type;
use datafusion::arrow::datatypes::DataType;
use datafusion::prelude::DataFrame;

pub use self::table::Numbers;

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

/// Prints a result to standard output. `numbers` applies to tables only.
pub async fn result(result: DataFrame, format: Format, numbers: Numbers) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    match format.exact() {
        Some(format) => export::write(result, format, &mut out).await?,
        None => {
            let schema = result.schema().inner().clone();
            let batches = result.collect().await.map_err(crate::query::Error::from)?;
            writeln!(out, "{}", table::render(&schema, &batches, numbers)?)?;
        }
    }
    Ok(out.flush()?)
}

/// Text from a capture, with the characters escaped that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown
}

/// Like [`harmless`], for a message of several lines.
pub fn harmless_lines(text: &str) -> String {
    text.lines().map(harmless).collect::<Vec<_>>().join("\n")
}

/// A word for a suggested command, quoted if a shell would take it apart.
pub fn shell_word(word: &str) -> String {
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
