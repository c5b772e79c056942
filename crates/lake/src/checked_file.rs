//! Reads parts of a table file, and checks each against the file's commit record.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use npulake_intervals::merged;
use object_store::path::Path as ObjectPath;
use object_store::{ObjectStore, ObjectStoreExt};
use parquet::file::FOOTER_SIZE;
use parquet::file::metadata::{FooterTail, PageIndexPolicy, ParquetMetaData, ParquetMetaDataReader};

use crate::checksums::{self, Blocks, Owner};
use crate::{Commit, Error, Lake, Result, TableFile, without_credentials};

/// What is fetched at first, in the hope that it holds the whole footer.
const USUAL_FOOTER_BYTES: u64 = 256 << 10;

/// A table file, for a query engine. Whatever it gives is as it was written.
#[derive(Debug)]
pub struct CheckedFile {
    client: Arc<dyn ObjectStore>,
    path: ObjectPath,
    location: String,
    recorded: TableFile,
    owner: Owner,
    /// Two ranges that are closer than this are fetched as one.
    gap_bytes: u64,
}

impl Lake {
    /// A capture's file of a table; `None` if it has no rows there.
    pub fn checked_file(&self, commit: &Commit, table: &str) -> Option<CheckedFile> {
        let (path, recorded, (url, client)) = (commit.path(table), commit.tables.get(table)?, self.object_store());
        Some(CheckedFile {
            client,
            path: self.store.object_path(&path),
            location: format!("{self}/{path}"),
            recorded: recorded.clone(),
            owner: Owner::of(commit, table),
            gap_bytes: if url.starts_with("file:") { 0 } else { object_store::OBJECT_STORE_COALESCE_DEFAULT },
        })
    }
}

impl CheckedFile {
    /// What its footer says.
    pub async fn footer(&self) -> Result<ParquetMetaData> {
        let last = self.last(USUAL_FOOTER_BYTES).await?;
        let sealed = checksums::sealed_length(&last);
        let unsealed = || Some(FooterTail::try_new(last.last_chunk()?).ok()?.metadata_length() + FOOTER_SIZE);
        let length = sealed.or_else(|| unsealed().map(|it| it as u64)).ok_or_else(|| self.altered())?;
        let bytes = match last.len().checked_sub(length as usize) {
            Some(start) => last.slice(start..),
            None => self.last(length).await?,
        };
        if sealed.is_some() && !checksums::is_sealed(&bytes, self.owner) {
            return Err(self.altered());
        }
        // Only the seal covers a page index, so that is read now.
        let page_index = if sealed.is_some() { PageIndexPolicy::Optional } else { PageIndexPolicy::Skip };
        let mut reader = ParquetMetaDataReader::new().with_page_index_policy(page_index);
        let parsed = reader.try_parse_sized(&bytes, self.recorded.bytes).and_then(|()| reader.finish());
        parsed.ok().filter(|footer| self.recorded.has_rows_of(footer)).ok_or_else(|| self.altered())
    }

    /// The bytes in each range.
    pub async fn ranges(&self, footer: &ParquetMetaData, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        let Some(blocks) = Blocks::of(footer) else { return self.fetch(ranges).await };
        let spans = merged(ranges.iter().map(|range| blocks.around(range)).collect());
        let fetched = self.fetch(&spans).await?;
        if !spans.iter().zip(&fetched).all(|(span, bytes)| blocks.match_at(span.start, bytes)) {
            return Err(self.altered());
        }
        let part = |range: &Range<u64>| {
            let index = spans.partition_point(|span| span.end < range.end);
            let start = spans.get(index).ok_or_else(|| self.altered())?.start;
            Ok(fetched[index].slice((range.start - start) as usize..(range.end - start) as usize))
        };
        ranges.iter().map(part).collect()
    }

    async fn last(&self, bytes: u64) -> Result<Bytes> {
        let range = self.recorded.bytes.saturating_sub(bytes)..self.recorded.bytes;
        Ok(self.fetch(&[range]).await?.remove(0))
    }

    async fn fetch(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        let fetch = |range: Range<u64>| async move {
            let bytes = self.client.get_range(&self.path, range.clone()).await.map_err(Some)?;
            if bytes.len() as u64 == range.end - range.start { Ok(bytes) } else { Err(None) }
        };
        let cause: object_store::Error = match object_store::coalesce_ranges(ranges, fetch, self.gap_bytes).await {
            Ok(parts) => return Ok(parts),
            Err(None) => return Err(self.recorded.lost(&self.location)),
            Err(Some(cause)) => cause,
        };
        // Each store has its own words for a file that ends early.
        Err(match self.client.head(&self.path).await {
            Ok(object) if object.size != self.recorded.bytes => self.recorded.lost(&self.location),
            Err(object_store::Error::NotFound { .. }) => self.recorded.lost(&self.location),
            _ => Error::Remote { location: self.location.clone(), cause: without_credentials(&cause.to_string()) },
        })
    }

    fn altered(&self) -> Error {
        self.recorded.altered(&self.location)
    }
}

impl TableFile {
    pub(crate) fn has_rows_of(&self, footer: &ParquetMetaData) -> bool {
        footer.file_metadata().num_rows().unsigned_abs() == self.shared.as_ref().map_or(self.rows, |it| it.rows)
    }

    /// The error if it is missing or has another size, which `convert` notices too.
    pub(crate) fn lost(&self, location: &str) -> Error {
        match self.shared {
            Some(_) => Error::DamagedCompaction { location: location.into() },
            None => Error::DamagedFile { location: location.into() },
        }
    }

    /// The error if its bytes are not those that were written.
    pub(crate) fn altered(&self, location: &str) -> Error {
        if self.shared.is_some() { self.lost(location) } else { Error::AlteredFile { location: location.into() } }
    }
}
