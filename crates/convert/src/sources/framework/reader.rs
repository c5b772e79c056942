//! Reads a file a window at a time, and decodes each window's records in parallel.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use npulake_format::torch::{self, MAX_RECORD_BYTES};
use npulake_schemas::{TextCache, Texts};
use rayon::prelude::*;

use super::clock::HostClock;
use crate::diagnostics::Account;
use crate::folder::{name_of, size_of_file};
use crate::output::Output;

/// The most of a file that is in memory at once.
const WINDOW_BYTES: usize = 4 * MAX_RECORD_BYTES;

pub(super) struct Reader<'a> {
    pub clock: HostClock,
    pub texts: &'a Texts,
    files: &'a [PathBuf],
    out: &'a Output<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a [PathBuf], clock: HostClock, out: &'a Output) -> Self {
        for path in files {
            out.ledger.open(label(name_of(path)), size_of_file(path));
        }
        Self { clock, texts: &out.texts, files, out }
    }

    pub fn account(&self, file: torch::File) -> Account {
        self.out.ledger.open(label(file.name), 0)
    }

    pub fn has(&self, file: torch::File) -> bool {
        super::find(self.files, file).is_some()
    }

    /// The Unix times of two readings that begin and end something.
    pub fn range(&self, start: u64, end: u64) -> Option<(i64, i64)> {
        self.clock.ns(start).zip(self.clock.ns(end)).filter(|(start, end)| start <= end)
    }

    /// What `decode` makes of each record, in the file's order. Those that it refuses are lost.
    pub fn records<T: Send>(
        &self,
        file: torch::File,
        decode: impl Fn(&[u8], &mut TextCache) -> Option<T> + Sync,
    ) -> Vec<T> {
        let Some(path) = super::find(self.files, file) else { return Vec::new() };
        let (account, file_bytes) = (self.account(file), size_of_file(path) as usize);
        let mut caches: Vec<_> = (0..rayon::current_num_threads()).map(|_| self.texts.cache()).collect();
        let (mut items, mut records, mut framed_bytes) = (Vec::new(), 0, 0);

        let read = for_each_window(path, |bytes, limit| {
            let frames = file.frames(bytes, limit);
            let shares = frames.par_chunks(frames.len().div_ceil(caches.len()).max(1)).zip(&mut caches);
            let decoded = shares.map(|(frames, cache)| {
                let mut items = Vec::with_capacity(frames.len());
                items.extend(frames.iter().filter_map(|frame| decode(&bytes[frame.clone()], cache)));
                items
            });
            // Untouched capacity is free, and growing would copy.
            items.reserve(if items.is_empty() { 2 * frames.len() * file_bytes.div_ceil(limit.max(1)) } else { 0 });
            decoded.collect::<Vec<_>>().into_iter().for_each(|mut share| items.append(&mut share));
            records += frames.len();
            framed_bytes += frames.iter().map(|frame| frame.len()).sum::<usize>();
            frames.last().map_or(limit, |last| last.end.max(limit))
        });
        if let Err(error) = read {
            account.damage(format!("cannot be read ({error})"));
        }
        account.read(records, file_bytes.saturating_sub(framed_bytes) as u64);
        account.lose(records - items.len(), "with an impossible time or value");
        items
    }
}

/// Shows `consume` the file's next bytes, with a limit before which every record that starts is
/// whole. It returns how many of them it is done with.
fn for_each_window(path: &Path, mut consume: impl FnMut(&[u8], usize) -> usize) -> std::io::Result<()> {
    let (mut file, mut window) = (File::open(path)?, Vec::with_capacity(WINDOW_BYTES));
    loop {
        (&mut file).take((WINDOW_BYTES - window.len()) as u64).read_to_end(&mut window)?;
        if window.len() < WINDOW_BYTES {
            consume(&window, window.len());
            return Ok(());
        }
        let consumed = consume(&window, WINDOW_BYTES - MAX_RECORD_BYTES);
        window.drain(..consumed);
    }
}

fn label(name: &str) -> String {
    format!("{}/{name}", torch::DIRECTORY)
}
