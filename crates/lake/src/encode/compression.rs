//! Compresses pages with one zstd context per thread, and small columns not at all.
//!
//! Making a context asks the processor for its features, which traps in a virtual machine, and
//! `parquet` makes two for each compressed column that it writes or reads.

use std::cell::RefCell;

use parquet::basic::Compression;
use parquet::column::page::{CompressedPage, Page, PageWriteSpec, PageWriter};
use parquet::errors::{ParquetError, Result};
use zstd::bulk::Compressor;

/// For a smaller page, making Huffman tables takes half the time and saves 2% of the size.
const MIN_HUFFMAN_BYTES: usize = 16 << 10;
/// Less is not worth a reader's while: a file takes a block of the disk in any case.
const MIN_COMPRESSED_BYTES: usize = 2048;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
}

/// How to store a column chunk whose values take about so many bytes.
pub(super) fn codec_for(plain_bytes: usize) -> Compression {
    if plain_bytes < MIN_COMPRESSED_BYTES { Compression::UNCOMPRESSED } else { Compression::ZSTD(Default::default()) }
}

/// Takes plain pages, and passes them on in a codec that [`codec_for`] chose.
pub(super) struct Compressing<W>(pub W, pub Compression);

impl<W: PageWriter> PageWriter for Compressing<W> {
    fn write_page(&mut self, plain: CompressedPage) -> Result<PageWriteSpec> {
        if self.1 == Compression::UNCOMPRESSED {
            return self.0.write_page(plain);
        }
        let mut page = plain.compressed_page().clone();
        let (Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. }) = &mut page else {
            return Err(ParquetError::General("a page of version 2 cannot be compressed whole".into()));
        };
        let compressed = COMPRESSOR.with_borrow_mut(|compressor| {
            compressor.set_compression_level(if buf.len() < MIN_HUFFMAN_BYTES { -1 } else { 1 })?;
            compressor.compress(buf)
        });
        *buf = compressed?.into();
        self.0.write_page(CompressedPage::new(page, plain.uncompressed_size()))
    }

    fn close(&mut self) -> Result<()> {
        self.0.close()
    }
}
