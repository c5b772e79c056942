//! Streams of fixed-size records.

use std::marker::PhantomData;
use std::ops::Range;

use npulake_format::{Record, framing};
use rayon::prelude::*;

use super::Stream;

/// How many pieces each thread decodes before their results are gathered.
const PIECES_PER_THREAD: usize = 4;

/// The records that start in one extent of a stream, in place in its bytes.
pub(crate) struct Piece<'a, R> {
    /// Whether the collector exempts them from ageing, as it does what a graph reports once.
    pub is_unaging: bool,
    bytes: &'a [u8],
    runs: Vec<Range<usize>>,
    layout: PhantomData<R>,
}

impl<R: Record> Piece<'_, R> {
    pub fn records(&self) -> impl Iterator<Item = &R> {
        self.runs.iter().flat_map(|run| framing::records(&self.bytes[run.clone()]))
    }

    /// Each record, and whether it is the first after bytes were lost or added. Unless it starts
    /// with a magic number, such a record may start with the bytes of another.
    pub fn records_and_shifts(&self) -> impl Iterator<Item = (&R, bool)> {
        self.runs.iter().enumerate().flat_map(|(index, run)| {
            let is_shifted = index > 0 && run.start % size_of::<R>() != self.runs[index - 1].start % size_of::<R>();
            let records = framing::records(&self.bytes[run.clone()]).iter().enumerate();
            records.map(move |(nth, record)| (record, is_shifted && nth == 0))
        })
    }

    fn len(&self) -> usize {
        self.runs.iter().map(|run| run.len() / size_of::<R>()).sum()
    }
}

impl Stream {
    /// What `decode` makes of each record, in the stream's order.
    pub fn records<R: Record, T: Send>(&self, decode: impl Fn(&R) -> Option<T> + Sync) -> Vec<T> {
        self.pieces(|piece: &Piece<R>, items| items.extend(piece.records().filter_map(&decode)))
    }

    /// Like [`records`](Self::records), for a decoder that keeps a cache, or makes several items of
    /// a record.
    pub fn pieces<R: Record, T: Send>(&self, decode: impl Fn(&Piece<R>, &mut Vec<T>) + Sync) -> Vec<T> {
        self.pieces_framed_by(R::is_framed, decode)
    }

    /// Like [`pieces`](Self::pieces), for a reader that can tell a record from other bytes better
    /// than its layout can.
    pub fn pieces_framed_by<R: Record, T: Send>(
        &self,
        is_framed: impl Fn(&R) -> bool + Sync,
        decode: impl Fn(&Piece<R>, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let leads = self.leads(size_of::<R>() as u64);
        let (mut items, mut records) = (Vec::new(), 0);
        for window in leads.chunks(PIECES_PER_THREAD * rayon::current_num_threads()) {
            let decoded = window.par_iter().map_init(Vec::new, |buffer, &(index, lead)| {
                let piece = self.piece(index, lead, &is_framed, buffer);
                let mut items = Vec::with_capacity(piece.len());
                decode(&piece, &mut items);
                (piece.len(), items)
            });
            for (count, decoded) in decoded.collect::<Vec<_>>() {
                // Untouched capacity is free, and growing would copy.
                items.reserve(if items.is_empty() { self.bytes() as usize / size_of::<R>() } else { 0 });
                items.extend(decoded);
                records += count;
            }
        }
        self.account.read(records, self.bytes().saturating_sub((records * size_of::<R>()) as u64));
        items
    }

    /// Each extent's index, and where its first record should start.
    fn leads(&self, size: u64) -> Vec<(usize, usize)> {
        // After a gap, count back from the end: the collector finishes on a whole record.
        let mut leads = Vec::with_capacity(self.extents.len());
        let mut to_end = 0;
        for (index, extent) in self.extents.iter().enumerate().rev() {
            to_end += extent.bytes;
            let lead = extent.position.map_or(to_end % size, |position| (size - position % size) % size);
            leads.push((index, lead as usize));
            to_end = if extent.continues { to_end } else { 0 };
        }
        leads.reverse();
        leads
    }

    fn piece<'a, R: Record>(
        &self,
        index: usize,
        lead: usize,
        is_framed: impl Fn(&R) -> bool,
        bytes: &'a mut Vec<u8>,
    ) -> Piece<'a, R> {
        let (extent, size) = (&self.extents[index], size_of::<R>());
        bytes.clear();
        // With room for the look ahead, which would otherwise double it.
        bytes.reserve(extent.bytes as usize + 4 * size);
        self.read_into(extent, u64::MAX, bytes);
        let own = bytes.len();

        // Look far enough ahead to finish a record that straddles the end, and to see whether the
        // one after it is where it should be.
        for next in self.continuation(index) {
            let wanted = own + 4 * size - bytes.len();
            if wanted == 0 {
                break;
            }
            self.read_into(next, wanted as u64, bytes);
        }
        let mut runs = framing::runs(bytes, lead, is_framed);
        runs.retain(|run| run.start < own);
        for run in &mut runs {
            run.end = run.end.min(run.start + (own - run.start).next_multiple_of(size));
        }
        Piece { is_unaging: extent.is_unaging, bytes, runs, layout: PhantomData }
    }
}
