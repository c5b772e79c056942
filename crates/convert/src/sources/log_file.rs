//! Text logs: a quick look at any file, and a parallel pass over a long one.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{iter, mem};

use itertools::Itertools;
use memchr::memmem::Finder;
use npulake_format::metadata;
use npulake_schemas::{TextCache, Texts};
use rayon::prelude::*;

use super::text_file;
use crate::diagnostics::{Account, Decoded, LeftOut, Tally};
use crate::folder::{Folder, name_of};

/// How far a log is searched for a sign of its kind.
const SEARCHED_BYTES: usize = 256 << 10;
/// The same for a file that was named as an input.
const SEARCHED_BYTES_IF_NAMED: usize = 64 << 20;
/// Enough to tell text from other data.
const HEAD_BYTES: u64 = 4 << 10;
/// What one thread parses at a time.
const BLOCK_BYTES: u64 = 1 << 20;
/// A longer line is given up. Real ones are about a kilobyte at most.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Files that are no logs, and that fill large trees.
const OTHER_EXTENSIONS: &str = "arrow bin c cc cpp csv db done gz h html ipynb jpeg jpg js json md npy o parquet pb \
                                png pt pth py pyc rs rst safetensors sh slt so sql tar tgz toml xlsx yaml yml zip";

/// The start of a file; empty if it cannot be read.
pub(super) fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    _ = text_file::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    head
}

/// The text files of a folder, under any name, near whose start `has_sign` finds something.
pub(super) fn logs_with(folder: &Folder, has_sign: impl Fn(&[u8]) -> bool + Sync) -> Vec<&PathBuf> {
    let searched = if folder.is_selection { SEARCHED_BYTES_IF_NAMED } else { SEARCHED_BYTES };
    let may_be_log = |path: &&PathBuf| {
        let name = name_of(path);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_other = || extension.starts_with("slice_") || OTHER_EXTENSIONS.split(' ').any(|it| it == extension);
        folder.is_selection || !(metadata::is_file_name(name) || is_other())
    };
    let is_log =
        |path: &&PathBuf| !head(path).contains(&0) && whole_lines(path, searched as u64).any(|block| has_sign(&block));
    folder.files.iter().filter(may_be_log).collect_vec().into_par_iter().filter(is_log).collect()
}

/// The first `limit` bytes of a file, in blocks of whole lines, as far as they can be read.
pub(super) fn whole_lines(path: &Path, limit: u64) -> impl Iterator<Item = Vec<u8>> + use<> {
    text_file::open(path).into_iter().flat_map(move |file| blocks(file.take(limit)).map_while(Result::ok))
}

/// Blocks that end with a line, but for the last one of a file whose last line has no end. An empty
/// one stands for a part of a line that is too long.
fn blocks(mut file: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut rest = Vec::new();
    iter::from_fn(move || {
        loop {
            let known = rest.len();
            rest.reserve(BLOCK_BYTES as usize);
            let end = match file.by_ref().take(BLOCK_BYTES).read_to_end(&mut rest) {
                Err(error) => return Some(Err(error)),
                Ok(0) => return (!rest.is_empty()).then(|| Ok(mem::take(&mut rest))),
                Ok(_) => memchr::memrchr(b'\n', &rest[known..]).map(|last| known + last + 1),
            };
            if end.is_none() && rest.len() > MAX_LINE_BYTES {
                rest.clear();
                return Some(Ok(Vec::new()));
            }
            if let Some(end) = end {
                let next = rest.split_off(end);
                return Some(Ok(mem::replace(&mut rest, next)));
            }
        }
    })
}

/// What one block's lines left out.
#[derive(Default)]
struct BlockTally {
    counts: Tally,
    /// The place of the first line that was lost.
    first_lost: Option<usize>,
}

impl BlockTally {
    fn keep<T>(&mut self, line: usize, outcome: Decoded<T>) -> Option<T> {
        if let Err(LeftOut::Lost(_)) = outcome {
            self.first_lost = Some(self.first_lost.map_or(line, |first| first.min(line)));
        }
        self.counts.keep(outcome)
    }
}

/// Parses a file's lines on all cores, hands the results to `take` in order, and accounts for them.
pub(super) fn read_lines<T: Send>(
    path: &Path,
    account: &Account,
    texts: &Texts,
    parse: impl Fn(&[u8], &mut TextCache) -> Decoded<T> + Sync,
    mut take: impl FnMut(T) -> Decoded<()>,
) {
    let parse_block = |block: &Vec<u8>| {
        let (mut texts, mut tally) = (texts.cache(), BlockTally::default());
        let items = lines(block).filter_map(|(at, line)| Some((at, tally.keep(at, parse(line, &mut texts))?)));
        (items.collect_vec(), tally, memchr::memchr_iter(b'\n', block).count())
    };
    let (mut records, mut first_line) = (0, 1);
    let pass = text_file::open(path).and_then(|file| {
        for group in &blocks(file).chunks(4 * rayon::current_num_threads()) {
            let group: Vec<_> = group.try_collect()?;
            if group.iter().any(Vec::is_empty) {
                account.damage("has a line longer than 16 MiB");
            }
            for (items, mut tally, lines) in group.par_iter().map(parse_block).collect::<Vec<_>>() {
                records += items.into_iter().filter_map(|(at, item)| tally.keep(at, take(item))).count();
                records += tally.counts.settle(account);
                tally.first_lost.inspect(|at| account.locate(|| (first_line + at) as u64));
                first_line += lines;
            }
        }
        Ok(())
    });
    if let Err(cause) = pass {
        account.damage(format!("cannot be read: {cause}"));
    }
    account.read(records, 0);
}

/// A block's lines that are not blank, each with its place among all, and its line end if it has one.
pub(super) fn lines(block: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', block).map(|at| at + 1).chain([block.len()]);
    let all = ends.map(move |end| &block[mem::replace(&mut start, end)..end]);
    all.enumerate().filter(|(_, line)| !line.trim_ascii().is_empty())
}

/// Those of a block's lines that hold `needle`. This is many times faster than reading them all.
pub(super) fn lines_with<'a>(block: &'a [u8], needle: &'a str) -> impl Iterator<Item = &'a [u8]> {
    let (finder, mut rest) = (Finder::new(needle), block);
    iter::from_fn(move || {
        let at = finder.find(rest)?;
        let start = memchr::memrchr(b'\n', &rest[..at]).map_or(0, |before| before + 1);
        let end = memchr::memchr(b'\n', &rest[at..]).map_or(rest.len(), |after| at + after + 1);
        Some(&rest.split_off(..end)?[start..])
    })
}
