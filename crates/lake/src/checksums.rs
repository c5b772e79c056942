//! The checksums that cover every byte of a table file, however little of it a query reads.
//!
//! Among its key-value pairs, the footer has a checksum for each block before it, and a seal: its own
//! length and checksum. The seal depends on whose file it is, so another's does not pass for it.

use std::fmt::Write as _;
use std::hash::Hasher;
use std::io::{self, Write};
use std::mem;
use std::ops::Range;

use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{KeyValue, ParquetMetaData};
use parquet::file::writer::SerializedFileWriter;
use twox_hash::XxHash64;

use crate::{Commit, RunName};

const BLOCK_BYTES: u64 = 64 << 10;
/// Its value has where the blocks end, and each one's checksum.
const BLOCKS_KEY: &str = "npulake.blocks";
const SEAL_KEY: &str = "npulake.seal";
/// What Thrift puts between that key and its value.
const SEAL_GAP: usize = 2;
/// A checksum is the low half of an xxHash64. It is written in hexadecimal, as are lengths.
const DIGITS: usize = 8;

/// Whose file it is: a capture's, or a compacted part's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Owner(u64);

impl Owner {
    pub fn new(table: &str, run: &RunName, name: &str) -> Self {
        Self(XxHash64::oneshot(0, [table, run.as_str(), name].join("/").as_bytes()))
    }

    /// That of the file with a capture's rows of a table.
    pub fn of(commit: &Commit, table: &str) -> Self {
        let shared = commit.tables.get(table).and_then(|file| file.shared.as_ref());
        Self::new(table, &commit.key.run_name, shared.map_or(&commit.key.capture_id, |shared| &shared.name))
    }
}

/// Takes the checksums of a file while it is written.
pub(crate) struct Summing<W> {
    file: W,
    /// Of the block under way.
    hasher: XxHash64,
    blocks: String,
    /// Held back until it is sealed.
    footer: Option<Vec<u8>>,
}

impl<W: Write + Send> Summing<W> {
    pub fn new(file: W) -> Self {
        Self { file, hasher: XxHash64::default(), blocks: String::new(), footer: None }
    }

    /// Ends a file whose row groups are complete, and returns the number of its rows.
    pub fn close(mut writer: SerializedFileWriter<Self>, owner: Owner) -> Result<u64> {
        writer.flush()?;
        writer.inner_mut().end_block();
        writer.inner_mut().footer = Some(Vec::new());
        let blocks = format!("{}:{}", writer.bytes_written(), writer.inner().blocks);
        writer.append_key_value_metadata(KeyValue::new(BLOCKS_KEY.into(), blocks));
        writer.append_key_value_metadata(KeyValue::new(SEAL_KEY.into(), "0".repeat(2 * DIGITS)));
        let rows = writer.finish()?.file_metadata().num_rows().unsigned_abs();

        let Self { file, footer, .. } = writer.inner_mut();
        let mut footer = footer.take().unwrap_or_default();
        let place = place_of_seal(&footer).ok_or_else(|| ParquetError::General("the footer has no seal".into()))?;
        let seal = seal_for(&footer, &place, owner);
        footer.splice(place, seal.into_bytes());
        file.write_all(&footer)?;
        Ok(rows)
    }

    fn end_block(&mut self) {
        _ = write!(self.blocks, "{:0DIGITS$x}", mem::take(&mut self.hasher).finish() as u32);
    }
}

impl<W: Write + Send> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(footer) = &mut self.footer {
            return footer.write(bytes);
        }
        let written = self.file.write(bytes)?;
        let mut rest = &bytes[..written];
        while let Some(end_of_block) = rest.split_off(..(BLOCK_BYTES - self.hasher.total_len()) as usize) {
            self.hasher.write(end_of_block);
            self.end_block();
        }
        self.hasher.write(rest);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The length of the footer, with any page index, by the seal in a file's last bytes. The files of
/// npulake 0.1 have none.
pub(crate) fn sealed_length(last: &[u8]) -> Option<u64> {
    number(&last[place_of_seal(last)?][..DIGITS]).map(u64::from)
}

/// Whether a footer is as it was written for `owner`.
pub(crate) fn is_sealed(footer: &[u8], owner: Owner) -> bool {
    place_of_seal(footer).is_some_and(|place| *seal_for(footer, &place, owner).as_bytes() == footer[place])
}

/// Whether a whole file has a seal that does not match. Its footer is then not safe to parse.
pub(crate) fn has_broken_seal(file: &[u8], owner: Owner) -> bool {
    let footer = |length: u64| file.len().checked_sub(length as usize).map(|start| &file[start..]);
    sealed_length(file).is_some_and(|length| !footer(length).is_some_and(|footer| is_sealed(footer, owner)))
}

fn place_of_seal(footer: &[u8]) -> Option<Range<usize>> {
    let start = memchr::memmem::rfind(footer, SEAL_KEY.as_bytes())? + SEAL_KEY.len() + SEAL_GAP;
    Some(start..start + 2 * DIGITS).filter(|place| place.end <= footer.len())
}

fn seal_for(footer: &[u8], place: &Range<usize>, Owner(seed): Owner) -> String {
    let checksum = XxHash64::oneshot(XxHash64::oneshot(seed, &footer[..place.start]), &footer[place.end..]);
    format!("{:0DIGITS$x}{:0DIGITS$x}", footer.len() as u32, checksum as u32)
}

fn number(digits: &[u8]) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// The checksums of what lies before a footer.
pub(crate) struct Blocks<'a> {
    sums: &'a [u8],
    end: u64,
}

impl<'a> Blocks<'a> {
    pub fn of(footer: &'a ParquetMetaData) -> Option<Self> {
        let pair = footer.file_metadata().key_value_metadata()?.iter().find(|pair| pair.key == BLOCKS_KEY)?;
        let (end, sums) = pair.value.as_ref()?.split_once(':')?;
        Some(Self { sums: sums.as_bytes(), end: end.parse().ok()? })
    }

    /// The whole blocks around a range.
    pub fn around(&self, range: &Range<u64>) -> Range<u64> {
        range.start - range.start % BLOCK_BYTES..range.end.next_multiple_of(BLOCK_BYTES).min(self.end)
    }

    /// Whether all blocks of a whole file are as they were written.
    pub fn match_all(&self, file: &[u8]) -> bool {
        file.get(..self.end as usize).is_some_and(|blocks| self.match_at(0, blocks))
    }

    /// Whether the whole blocks from `start` on are as they were written.
    pub fn match_at(&self, start: u64, bytes: &[u8]) -> bool {
        let mut sums = self.sums.chunks(DIGITS).skip((start / BLOCK_BYTES) as usize);
        let mut blocks = bytes.chunks(BLOCK_BYTES as usize);
        blocks.all(|block| sums.next().and_then(number) == Some(XxHash64::oneshot(0, block) as u32))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bytes::Bytes;
    use parquet::file::metadata::ParquetMetaDataReader;
    use parquet::schema::parser::parse_message_type;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn a_flipped_bit_fails_its_own_block_or_the_seal(
            // With the four bytes that start a file, 65,532 fill a block.
            writes in prop::collection::vec(prop_oneof![0..100_000_usize, Just(65_532), Just(65_536)], 0..4),
            place: prop::sample::Index,
        ) {
            let (mut file, owner) = (Vec::new(), Owner(1));
            let schema = Arc::new(parse_message_type("message m { required int32 a; }")?);
            let mut writer = SerializedFileWriter::new(Summing::new(&mut file), schema, Arc::default())?;
            writes.iter().try_for_each(|&bytes| writer.write_all(&vec![bytes as u8; bytes]))?;
            Summing::close(writer, owner)?;

            let parsed = ParquetMetaDataReader::new().parse_and_finish(&Bytes::from(file.clone()))?;
            let (blocks, end) = (Blocks::of(&parsed).unwrap(), file.len() - sealed_length(&file).unwrap() as usize);
            let (data, footer) = file.split_at_mut(end);
            prop_assert!(blocks.match_at(0, data) && is_sealed(footer, owner) && !is_sealed(footer, Owner(2)));

            let flipped = place.index(data.len()) as u64;
            data[flipped as usize] ^= 1;
            footer[place.index(footer.len())] ^= 1;
            prop_assert!(!is_sealed(footer, owner));
            for start in (0..end as u64).step_by(BLOCK_BYTES as usize) {
                let block = blocks.around(&(start..start + 1));
                let is_whole = blocks.match_at(start, &data[start as usize..block.end as usize]);
                prop_assert_eq!(is_whole, !block.contains(&flipped));
            }
        }
    }
}
