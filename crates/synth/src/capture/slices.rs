//! Writes streams as the collector does: in slices, each with its `.done` marker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The streams of one `data/` directory.
pub(super) struct Slices {
    directory: PathBuf,
    /// The device that writes them. It cuts anywhere; the host, only between records.
    device: Option<u16>,
    slice_bytes: usize,
    streams: BTreeMap<&'static str, Stream>,
}

#[derive(Default)]
struct Stream {
    pending: Vec<u8>,
    slices: u32,
    records: usize,
}

impl Slices {
    pub fn new(directory: PathBuf, device: Option<u16>, slice_bytes: usize) -> io::Result<Self> {
        fs::create_dir_all(&directory)?;
        Ok(Self { directory, device, slice_bytes: slice_bytes.max(1), streams: BTreeMap::new() })
    }

    /// The rolling count of a stream's next record.
    pub fn count(&self, stem: &str) -> u8 {
        self.streams.get(stem).map_or(0, |stream| stream.records as u8)
    }

    pub fn append(&mut self, stem: &'static str, record: &[u8]) -> io::Result<()> {
        let stream = self.streams.entry(stem).or_default();
        stream.pending.extend_from_slice(record);
        stream.records += 1;
        while self.streams[stem].pending.len() >= self.slice_bytes {
            self.flush(stem, if self.device.is_some() { self.slice_bytes } else { usize::MAX })?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        let unfinished: Vec<_> =
            self.streams.iter().filter(|(_, stream)| !stream.pending.is_empty()).map(|(stem, _)| *stem).collect();
        unfinished.into_iter().try_for_each(|stem| self.flush(stem, usize::MAX))
    }

    fn flush(&mut self, stem: &'static str, limit: usize) -> io::Result<()> {
        let stream = self.streams.entry(stem).or_default();
        let name = match self.device {
            Some(device) => format!("{stem}.{device}"),
            None if stem.ends_with("_dic") || stem.ends_with("_spec") => format!("unaging.{stem}"),
            None => format!("aging.{stem}"),
        };
        let bytes = stream.pending.drain(..limit.min(stream.pending.len()));
        write_closed(&self.directory.join(format!("{name}.slice_{}", stream.slices)), bytes.as_slice())?;
        stream.slices += 1;
        Ok(())
    }
}

fn write_closed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)?;
    fs::write(path.with_added_extension("done"), format!("filesize:{}\n", bytes.len()))
}
