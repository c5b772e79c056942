//! Has DataFusion read a lake's files through their checksums.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use datafusion::common::internal_datafusion_err;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::parquet::CachedParquetMetaData;
use datafusion::datasource::physical_plan::{ParquetFileMetrics, ParquetFileReaderFactory};
use datafusion::execution::cache::cache_manager::{CachedFileMetadataEntry, FileMetadataCache};
use datafusion::object_store::ObjectMeta;
use datafusion::object_store::path::Path;
use datafusion::parquet::arrow::arrow_reader::ArrowReaderOptions;
use datafusion::parquet::arrow::async_reader::AsyncFileReader;
use datafusion::parquet::errors::{ParquetError, Result};
use datafusion::parquet::file::metadata::ParquetMetaData;
use datafusion::physical_plan::metrics::{Count, ExecutionPlanMetricsSet};
use futures::future::BoxFuture;
use npulake_lake::CheckedFile;

/// The files of one scan.
pub(crate) struct CheckedReads {
    pub files: HashMap<Path, Arc<CheckedFile>>,
    pub footers: Arc<FileMetadataCache>,
}

struct Reader {
    file: Arc<CheckedFile>,
    object: ObjectMeta,
    footers: Arc<FileMetadataCache>,
    footer: Option<Arc<ParquetMetaData>>,
    bytes_scanned: Count,
}

impl ParquetFileReaderFactory for CheckedReads {
    fn create_reader(
        &self,
        partition: usize,
        PartitionedFile { object_meta: object, .. }: PartitionedFile,
        _: Option<usize>,
        metrics: &ExecutionPlanMetricsSet,
    ) -> datafusion::common::Result<Box<dyn AsyncFileReader + Send>> {
        let path = &object.location;
        let file = self.files.get(path).ok_or_else(|| internal_datafusion_err!("{path} is no file of this scan"))?;
        let bytes_scanned = ParquetFileMetrics::new(partition, path.as_ref(), metrics).bytes_scanned;
        Ok(Box::new(Reader { file: file.clone(), object, footers: self.footers.clone(), footer: None, bytes_scanned }))
    }
}

impl Reader {
    async fn footer(&mut self) -> Result<Arc<ParquetMetaData>> {
        let cached = || {
            let entry = self.footers.get(&self.object.location).filter(|entry| entry.is_valid_for(&self.object))?;
            Some(entry.file_metadata.as_any().downcast_ref::<CachedParquetMetaData>()?.parquet_metadata().clone())
        };
        let footer = match self.footer.clone().or_else(cached) {
            Some(footer) => footer,
            None => {
                let footer = Arc::new(self.file.footer().await.map_err(external)?);
                let entry = Arc::new(CachedParquetMetaData::new(footer.clone()));
                self.footers.put(&self.object.location, CachedFileMetadataEntry::new(self.object.clone(), entry));
                footer
            }
        };
        Ok(self.footer.insert(footer).clone())
    }
}

impl AsyncFileReader for Reader {
    fn get_bytes(&mut self, range: Range<u64>) -> BoxFuture<'_, Result<Bytes>> {
        Box::pin(async { Ok(self.get_byte_ranges(vec![range]).await?.remove(0)) })
    }

    fn get_byte_ranges(&mut self, ranges: Vec<Range<u64>>) -> BoxFuture<'_, Result<Vec<Bytes>>> {
        Box::pin(async move {
            let footer = self.footer().await?;
            let parts = self.file.ranges(&footer, &ranges).await.map_err(external)?;
            self.bytes_scanned.add(parts.iter().map(Bytes::len).sum());
            Ok(parts)
        })
    }

    fn get_metadata<'a>(
        &'a mut self,
        _: Option<&'a ArrowReaderOptions>,
    ) -> BoxFuture<'a, Result<Arc<ParquetMetaData>>> {
        Box::pin(self.footer())
    }
}

fn external(error: npulake_lake::Error) -> ParquetError {
    ParquetError::External(error.into())
}

impl fmt::Debug for CheckedReads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CheckedReads").finish_non_exhaustive()
    }
}
