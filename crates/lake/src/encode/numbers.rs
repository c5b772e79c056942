//! Columns of numbers that vary, through `parquet`'s own encoders.

use std::sync::{Arc, LazyLock};

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type, Int64Type};
use arrow_buffer::NullBuffer;
use parquet::basic::Encoding;
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl, get_column_writer};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::Chunk;
use super::compression::{Compressing, codec_for};

/// About what a delta-encoded time takes.
const DELTA_BYTES: usize = 2;
/// Deltas are padded to a multiple of this many, so fewer values are as well left plain.
const MIN_DELTAS: usize = 64;

static PLAIN: LazyLock<WriterPropertiesPtr> = LazyLock::new(|| properties(Encoding::PLAIN));
static DELTA: LazyLock<WriterPropertiesPtr> = LazyLock::new(|| properties(Encoding::DELTA_BINARY_PACKED));

fn properties(encoding: Encoding) -> WriterPropertiesPtr {
    let builder = WriterProperties::builder()
        .set_encoding(encoding)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_data_page_row_count_limit(usize::MAX)
        .set_write_batch_size(8192);
    Arc::new(builder.build())
}

pub(super) fn encode(column: &ColumnDescPtr, array: &dyn Array) -> Result<Chunk> {
    let properties = if array.data_type().is_integer() && array.len() >= MIN_DELTAS { &DELTA } else { &PLAIN };
    let mut sink = TrackedWrite::new(Vec::new());
    let codec = codec_for(array.len() * DELTA_BYTES);
    let pages = Box::new(Compressing(SerializedPageWriter::new(&mut sink), codec));
    let mut writer = get_column_writer(column.clone(), Arc::clone(properties), pages);
    let nulls = array.nulls();
    match &mut writer {
        ColumnWriter::Int32ColumnWriter(it) => write(it, array.as_primitive::<Int32Type>().values(), nulls),
        ColumnWriter::Int64ColumnWriter(it) => write(it, array.as_primitive::<Int64Type>().values(), nulls),
        ColumnWriter::DoubleColumnWriter(it) => write(it, array.as_primitive::<Float64Type>().values(), nulls),
        ColumnWriter::BoolColumnWriter(it) => write(it, &Vec::from_iter(array.as_boolean().values()), nulls),
        _ => Err(ParquetError::General(format!("{} holds no numbers", column.name()))),
    }?;
    let mut summary = writer.close()?;
    summary.metadata = summary.metadata.into_builder().set_compression(codec).build()?;
    Ok(Chunk { bytes: sink.into_inner()?.into(), summary: summary.into() })
}

fn write<T: DataType<T: Copy>>(
    writer: &mut ColumnWriterImpl<T>,
    values: &[T::T],
    nulls: Option<&NullBuffer>,
) -> Result<usize> {
    let Some(nulls) = nulls else {
        let nullable = writer.get_descriptor().max_def_level() > 0;
        return writer.write_batch(values, nullable.then(|| vec![1; values.len()]).as_deref(), None);
    };
    let mut levels = vec![0; values.len()];
    let mut present = Vec::with_capacity(values.len() - nulls.null_count());
    for row in nulls.valid_indices() {
        levels[row] = 1;
        present.push(values[row]);
    }
    writer.write_batch(&present, Some(&levels), None)
}
