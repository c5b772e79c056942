//! Finds the records of a file that may be damaged.

use std::ops::Range;

/// The longest record that is believed. An optimizer's operator over 10,000 tensors takes 1 MiB.
pub const MAX_RECORD_BYTES: usize = 4 << 20;

/// One kind of file.
#[derive(Debug, Clone, Copy)]
pub struct File {
    /// Its name.
    pub name: &'static str,
    /// The size of the record that some bytes start with, if they start with a whole one.
    pub(super) record_size: fn(&[u8]) -> Option<usize>,
}

impl File {
    /// Where the records lie that start before `limit`.
    ///
    /// After bytes that are no record, reading goes on at the next one. If that begins inside the
    /// record before, that record has lost bytes, and is dropped.
    pub fn frames(self, bytes: &[u8], limit: usize) -> Vec<Range<usize>> {
        let frame_at = |start: usize| Some(start..start + (self.record_size)(&bytes[start..])?);
        let mut frames = Vec::new();
        let mut next = (0..limit).find_map(frame_at);
        while let Some(frame) = next.filter(|frame| frame.start < limit) {
            next = frame_at(frame.end).or_else(|| (frame.start + 1..limit.max(frame.end)).find_map(frame_at));
            if next.as_ref().is_none_or(|next| next.start >= frame.end) {
                frames.push(frame);
            }
        }
        frames
    }
}
