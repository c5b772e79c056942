//! Dictionary-encoded columns, written without looking at a value twice.
//!
//! A column is a dictionary page and one data page. Parquet's RLE/bit-packing hybrid stores both
//! validity and keys; here each is a single run. Keys take whole bytes, which makes packing them a
//! copy, and lets zstd find the patterns that a model's layers repeat.

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type, UInt32Type};
use arrow_array::{Array, DictionaryArray};
use arrow_buffer::NullBuffer;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::Chunk;
use super::compression::{Compressing, codec_for};

/// Longer texts, such as stacks, would fill the footer and prune nothing.
const MAX_STATISTIC_BYTES: usize = 128;

/// The one value of all rows of a column.
#[derive(Clone, Copy)]
pub(super) enum Constant<'a> {
    Null,
    Int(i32),
    BigInt(i64),
    Text(&'a str),
}

impl<'a> Constant<'a> {
    pub(super) fn of(array: &'a dyn Array) -> Option<Self> {
        fn only<T: Copy + PartialEq>(values: &[T]) -> Option<T> {
            values.first().copied().filter(|first| values.iter().all(|value| value == first))
        }
        if array.data_type().is_null() {
            Some(Self::Null)
        } else if array.null_count() > 0 {
            None
        } else if let Some(array) = array.as_primitive_opt::<Int32Type>() {
            only(array.values()).map(Self::Int)
        } else if let Some(array) = array.as_primitive_opt::<Int64Type>() {
            only(array.values()).map(Self::BigInt)
        } else {
            let entries = array.as_dictionary_opt::<UInt32Type>()?.values().as_string::<i32>();
            (entries.len() == 1).then(|| Self::Text(entries.value(0)))
        }
    }
}

/// A column that takes the same time and space whatever its length.
pub(super) fn constant(column: &ColumnDescPtr, value: Constant, rows: usize) -> Result<Chunk> {
    let (entry, statistics) = match value {
        Constant::Null => return nulls(column, rows),
        Constant::Int(it) => (it.to_le_bytes().into(), Statistics::int32(Some(it), Some(it), None, Some(0), false)),
        Constant::BigInt(it) => (it.to_le_bytes().into(), Statistics::int64(Some(it), Some(it), None, Some(0), false)),
        Constant::Text(it) => (plain_texts(&[it]), text_statistics(&[it], 0)),
    };
    let mut page = validity(column, rows, None);
    page.push(1); // The keys' width in bits.
    push_repeated(&mut page, rows, 0);
    assemble(column, Some((1, entry)), rows, page, statistics)
}

fn nulls(column: &ColumnDescPtr, rows: usize) -> Result<Chunk> {
    let count = Some(rows as u64);
    let statistics = match column.physical_type() {
        Physical::BOOLEAN => Statistics::boolean(None, None, None, count, false),
        Physical::INT32 => Statistics::int32(None, None, None, count, false),
        Physical::INT64 => Statistics::int64(None, None, None, count, false),
        Physical::DOUBLE => Statistics::double(None, None, None, count, false),
        _ => text_statistics(&[], rows),
    };
    assemble(column, None, rows, with_length(|levels| push_repeated(levels, rows, 0)), statistics)
}

pub(super) fn text(column: &ColumnDescPtr, array: &DictionaryArray<UInt32Type>) -> Result<Chunk> {
    let entries: Vec<&str> = array.values().as_string::<i32>().iter().flatten().collect();
    let keys = array.keys().values();
    let present: Option<Vec<u32>> = array.nulls().map(|nulls| nulls.valid_indices().map(|row| keys[row]).collect());
    let keys = present.as_deref().unwrap_or(keys);

    let mut page = validity(column, array.len(), array.nulls());
    match entries.len() {
        ..=0x100 => push_keys::<1>(&mut page, keys),
        0x101..=0x1_0000 => push_keys::<2>(&mut page, keys),
        _ => push_keys::<4>(&mut page, keys),
    }
    let statistics = text_statistics(&entries, array.null_count());
    assemble(column, Some((entries.len(), plain_texts(&entries))), array.len(), page, statistics)
}

fn plain_texts(texts: &[&str]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(texts.iter().map(|text| size_of::<u32>() + text.len()).sum());
    for text in texts {
        plain.extend((text.len() as u32).to_le_bytes());
        plain.extend(text.as_bytes());
    }
    plain
}

fn text_statistics(texts: &[&str], nulls: usize) -> Statistics {
    let bounds = texts.iter().min().zip(texts.iter().max());
    let bounds = bounds.filter(|(min, max)| min.len().max(max.len()) <= MAX_STATISTIC_BYTES);
    let (min, max) = bounds.map(|(&min, &max)| (min.into(), max.into())).unzip();
    Statistics::byte_array(min, max, None, Some(nulls as u64), false)
}

/// The definition levels that open a data page. At one bit each, they are Arrow's own bitmap.
fn validity(column: &ColumnDescPtr, rows: usize, nulls: Option<&NullBuffer>) -> Vec<u8> {
    match nulls {
        _ if column.max_def_level() == 0 => Vec::new(),
        None => with_length(|levels| push_repeated(levels, rows, 1)),
        Some(nulls) => with_length(|levels| {
            push_packed_header(levels, rows);
            levels.extend(&nulls.inner().sliced()[..rows.div_ceil(8)]);
        }),
    }
}

fn with_length(fill: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    fill(&mut bytes);
    [&(bytes.len() as u32).to_le_bytes(), bytes.as_slice()].concat()
}

fn push_keys<const BYTES: usize>(page: &mut Vec<u8>, keys: &[u32]) {
    page.push(8 * BYTES as u8);
    push_packed_header(page, keys.len());
    let start = page.len();
    page.resize(start + keys.len().next_multiple_of(8) * BYTES, 0);
    for (packed, key) in page[start..].as_chunks_mut::<BYTES>().0.iter_mut().zip(keys) {
        packed.copy_from_slice(&key.to_le_bytes()[..BYTES]);
    }
}

fn push_repeated(page: &mut Vec<u8>, count: usize, value: u8) {
    push_varint(page, count << 1);
    page.push(value);
}

/// Bit-packed runs count in groups of eight values.
fn push_packed_header(page: &mut Vec<u8>, count: usize) {
    push_varint(page, count.div_ceil(8) << 1 | 1);
}

fn push_varint(page: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        page.push(value as u8 | 0x80);
        value >>= 7;
    }
    page.push(value as u8);
}

/// Compresses the pages and describes them. `dictionary` is the count and bytes of its entries.
fn assemble(
    column: &ColumnDescPtr,
    dictionary: Option<(usize, Vec<u8>)>,
    rows: usize,
    data: Vec<u8>,
    statistics: Statistics,
) -> Result<Chunk> {
    let mut sink = TrackedWrite::new(Vec::new());
    let codec = codec_for(data.len() + dictionary.as_ref().map_or(0, |(_, entries)| entries.len()));
    let mut writer = Compressing(SerializedPageWriter::new(&mut sink), codec);
    let mut write = |page: Page| {
        let plain_bytes = page.buffer().len();
        writer.write_page(CompressedPage::new(page, plain_bytes))
    };

    let encoding = if dictionary.is_some() { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN };
    let dictionary = dictionary.map(|(count, entries)| {
        write(Page::DictionaryPage {
            buf: entries.into(),
            num_values: count as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        })
    });
    let dictionary = dictionary.transpose()?;
    let data = write(Page::DataPage {
        buf: data.into(),
        num_values: rows as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    })?;

    let bytes = sink.into_inner()?;
    let uncompressed = data.uncompressed_size + dictionary.as_ref().map_or(0, |page| page.uncompressed_size);
    let metadata = ColumnChunkMetaData::builder(column.clone())
        .set_compression(codec)
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, encoding])
        .set_num_values(rows as i64)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(uncompressed as i64)
        .set_dictionary_page_offset(dictionary.map(|page| page.offset as i64))
        .set_data_page_offset(data.offset as i64)
        .set_statistics(statistics)
        .build()?;
    let summary = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: rows as u64,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok(Chunk { bytes: bytes.into(), summary: summary.into() })
}
