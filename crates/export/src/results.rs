//! A query's result as a file or a stream.

use std::io::Write;
use std::path::Path;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::json::WriterBuilder;
use datafusion::arrow::json::writer::LineDelimited;
use datafusion::parquet::arrow::ArrowWriter;
use datafusion::parquet::arrow::arrow_writer::ArrowWriterOptions;
use datafusion::parquet::basic::Compression;
use datafusion::parquet::file::properties::WriterProperties;
use datafusion::prelude::DataFrame;
use futures::TryStreamExt;

use crate::Result;
use crate::csv::{self, Style};
use crate::pipeline::{NewFile, rendered};

/// The formats that keep every value exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// With a header. Text that a spreadsheet would run gets a leading `'`.
    Csv,
    /// An array with one object per row and line.
    Json,
    /// With zstd.
    Parquet,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }
}

/// Streams a result, in constant memory.
pub async fn write(result: DataFrame, format: Format, out: &mut (impl Write + Send)) -> Result<()> {
    match format {
        Format::Csv => csv::write(result, Style::Exact, out).await.map(drop),
        Format::Json => write_json(result, out).await,
        Format::Parquet => write_parquet(result, out).await,
    }
}

/// Writes a result to a file, which appears only when it is whole.
pub async fn save(result: DataFrame, format: Format, path: &Path) -> Result<()> {
    NewFile::create(path)?.fill(async |file| write(result, format, file).await.map(|()| true)).await.map(drop)
}

async fn write_json(result: DataFrame, out: &mut impl Write) -> Result<()> {
    let render = |batch: &RecordBatch| {
        let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, LineDelimited>(Vec::new());
        writer.write(batch)?;
        // JSON escapes the line ends inside strings, so each that is left ends a row.
        Ok(String::from_utf8_lossy(&writer.into_inner()).trim_end().replace('\n', ",\n"))
    };
    let (mut chunks, mut is_first) = (rendered(result, render).await?, true);
    while let Some(rows) = chunks.try_next().await? {
        write!(out, "{}\n{rows}", if std::mem::take(&mut is_first) { '[' } else { ',' })?;
    }
    Ok(writeln!(out, "{}]", if is_first { '[' } else { '\n' })?)
}

async fn write_parquet(result: DataFrame, out: &mut (impl Write + Send)) -> Result<()> {
    let mut batches = result.execute_stream().await?;
    let properties = WriterProperties::builder().set_compression(Compression::ZSTD(Default::default())).build();
    // Arrow's own schema would name string views, which older readers reject.
    let options = ArrowWriterOptions::new().with_properties(properties).with_skip_arrow_metadata(true);
    let mut writer = ArrowWriter::try_new_with_options(out, batches.schema(), options)?;
    while let Some(batch) = batches.try_next().await? {
        writer.write(&batch)?;
    }
    writer.close()?;
    Ok(())
}
