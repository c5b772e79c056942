//! Sliced streams: read in parallel, a piece at a time, with damage confined to where it is.

mod lines;
mod records;
mod variable;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use npulake_format::SliceName;
use npulake_format::metadata::declared_size;

pub(crate) use self::records::Piece;
use crate::diagnostics::{Account, Ledger};
use crate::folder::{Folder, name_of};
use crate::small_file;

/// The collector cuts slices at 2 MiB. Larger ones are read in parts.
const MAX_EXTENT_BYTES: u64 = 1 << 20;

/// The streams of one `data/` directory, by stem.
#[derive(Debug, Default)]
pub(crate) struct Streams {
    by_stem: BTreeMap<String, Stream>,
    absent: Stream,
}

/// All slices with one stem: the `unaging` series, then the `aging` one.
#[derive(Debug, Default)]
pub(crate) struct Stream {
    pub account: Account,
    /// Whether a slice is larger or smaller than its `.done` file says.
    pub has_wrong_size: bool,
    extents: Vec<Extent>,
}

/// A slice, or a part of a large one.
#[derive(Debug)]
struct Extent {
    path: PathBuf,
    offset: u64,
    bytes: u64,
    is_unaging: bool,
    /// Bytes between the last known record boundary and this extent, if any is known.
    position: Option<u64>,
    /// Whether it starts exactly where the extent before it ends.
    continues: bool,
}

impl Streams {
    pub fn list(data: &Path, label: &str, ledger: &Ledger) -> Self {
        let files = match Folder::list(data) {
            Ok(folder) => folder.files,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(error) => {
                ledger.open(label, 0).damage(format!("cannot be listed ({error})"));
                Vec::new()
            }
        };
        // A marker without its slice shows that the slice is lost, even if it was the last.
        let slices = files.iter().filter_map(|file| SliceName::parse(name_of(file).trim_end_matches(".done")));
        let order = |slice: &SliceName| (!slice.stream.starts_with("unaging."), slice.stream.to_owned(), slice.number);

        let mut streams = Self::default();
        for (series, slices) in &slices.sorted_by_cached_key(order).dedup().chunk_by(|slice| slice.stream) {
            let stem = SliceName::stem(series);
            let name = format!("{label}/{stem}");
            let stream = streams.by_stem.entry(stem.into()).or_default();
            stream.account = ledger.open(&name, 0);
            let bytes = stream.add_series(data, series, slices.map(|slice| slice.number));
            ledger.open(name, bytes);
        }
        streams
    }

    pub fn get(&self, stem: &str) -> &Stream {
        self.by_stem.get(stem).unwrap_or(&self.absent)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Stream)> {
        self.by_stem.iter().map(|(stem, stream)| (stem.as_str(), stream))
    }

    /// Whether tasks and calls are in the streams that CANN wrote before `api_event.data`.
    pub fn has_pre_2022_names(&self) -> bool {
        self.by_stem
            .keys()
            .any(|stem| ["AclModule.", "runtime.api", "runtime.task_track"].iter().any(|old| stem.starts_with(old)))
    }
}

impl Stream {
    pub fn is_empty(&self) -> bool {
        self.extents.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        self.extents.iter().map(|extent| extent.bytes).sum()
    }

    /// Its first and its last bytes, up to `bytes` of each.
    pub fn ends(&self, bytes: usize) -> [Vec<u8>; 2] {
        let [mut first, mut last] = [self.extents.first(), self.extents.last()].map(|extent| {
            let mut buffer = Vec::new();
            extent.inspect(|extent| self.read_into(extent, u64::MAX, &mut buffer));
            buffer
        });
        first.truncate(bytes);
        [first, last.split_off(last.len().saturating_sub(bytes))]
    }

    /// Adds the slices with one name, reports what is wrong with them, and returns their size.
    fn add_series(&mut self, data: &Path, series: &str, numbers: impl Iterator<Item = u64>) -> u64 {
        let (mut expected, mut position, mut continues, mut total) = (0, Some(0), false, 0);
        for number in numbers {
            if number != expected {
                self.account.damage(missing_slices(expected, number - 1));
                (position, continues) = (None, false);
            }
            expected = number.saturating_add(1);

            let path = data.join(format!("{series}.slice_{number}"));
            let found = fs::metadata(&path).map(|file| file.len());
            let done = small_file::read(&path.with_added_extension("done"));
            let declared = done.ok().and_then(|done| declared_size(&String::from_utf8_lossy(&done)));
            let bytes = *found.as_ref().unwrap_or(&0);
            let is_whole = found.is_ok() && declared.is_none_or(|declared| declared == bytes);
            match (&found, declared) {
                (Err(_), _) => self.account.damage(missing_slices(number, number)),
                (_, Some(declared)) if !is_whole => {
                    self.has_wrong_size = true;
                    self.account.damage(format!("slice {number} has {bytes} bytes but its .done file says {declared}"));
                }
                _ => {}
            }

            for offset in (0..bytes).step_by(MAX_EXTENT_BYTES as usize) {
                self.extents.push(Extent {
                    path: path.clone(),
                    offset,
                    bytes: MAX_EXTENT_BYTES.min(bytes - offset),
                    is_unaging: series.starts_with("unaging."),
                    position: position.map(|position: u64| position + offset),
                    continues: continues || offset > 0,
                });
            }
            position = position.and_then(|position| position.checked_add(declared.or(found.ok())?));
            continues = is_whole && (continues || bytes > 0);
            total += bytes;
        }
        total
    }

    /// Appends up to `limit` bytes of an extent. What cannot be read is reported and left out.
    fn read_into(&self, extent: &Extent, limit: u64, buffer: &mut Vec<u8>) {
        let bytes = extent.bytes.min(limit);
        buffer.reserve(bytes as usize);
        let read = File::open(&extent.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(extent.offset))?;
            file.take(bytes).read_to_end(buffer)
        });
        if let Err(error) = read {
            self.account.damage(format!("{} cannot be read ({error})", name_of(&extent.path)));
        }
    }

    /// The extents that go on, without a gap, from the one at `index`.
    fn continuation(&self, index: usize) -> impl Iterator<Item = &Extent> {
        self.extents[index + 1..].iter().take_while(|extent| extent.continues)
    }
}

fn missing_slices(first: u64, last: u64) -> String {
    let slices = if first == last { format!("slice {first} is") } else { format!("slices {first} to {last} are") };
    let cause = if first == 0 { " (the collector deletes old slices when storage is full)" } else { "" };
    format!("{slices} missing{cause}")
}

#[cfg(test)]
mod tests;
