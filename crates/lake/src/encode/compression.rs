//! Compresses pages with one zstd context per thread.
//!
//! Making a context asks the processor for its features, which traps in a virtual machine. At one
//! or two per column, that takes a fifth of a small capture's conversion.

use std::cell::RefCell;

use parquet::basic::Compression;
use parquet::column::page::{CompressedPage, Page, PageWriteSpec, PageWriter};
use parquet::errors::{ParquetError, Result};
use zstd::bulk::Compressor;

const LEVEL: i32 = 1;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
}

/// What the metadata of a column written through [`Compressing`] must say.
pub(super) fn codec() -> Compression {
    Compression::ZSTD(Default::default())
}

/// Takes plain pages, and passes them on compressed.
pub(super) struct Compressing<W>(pub W);

impl<W: PageWriter> PageWriter for Compressing<W> {
    fn write_page(&mut self, plain: CompressedPage) -> Result<PageWriteSpec> {
        let mut page = plain.compressed_page().clone();
        let (Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. }) = &mut page else {
            return Err(ParquetError::General("a page of version 2 cannot be compressed whole".into()));
        };
        let compressed = COMPRESSOR.with_borrow_mut(|compressor| {
            compressor.set_compression_level(LEVEL)?;
            compressor.compress(buf)
        });
        *buf = compressed?.into();
        self.0.write_page(CompressedPage::new(page, plain.uncompressed_size()))
    }

    fn close(&mut self) -> Result<()> {
        self.0.close()
    }
}
