//! Finds the records in bytes that may be damaged.

use std::ops::Range;

use zerocopy::FromBytes;

use crate::Record;

/// How many framed records in a row it takes to believe a new alignment.
const WITNESSES: usize = 3;

/// The byte ranges that hold runs of whole records, given that one should start at `lead`.
///
/// After bytes that are no record, reading goes on at the next record. If that shifts the
/// alignment, bytes were lost or added, perhaps inside the record before, which is dropped too.
pub fn runs<R: Record>(bytes: &[u8], lead: usize) -> Vec<Range<usize>> {
    let size = size_of::<R>();
    let mut runs = Vec::new();
    let mut next = if is_record::<R>(bytes, lead) { Some(lead) } else { resume::<R>(bytes, 0, lead) };
    while let Some(start) = next {
        let mut end = start;
        while is_record::<R>(bytes, end) {
            end += size;
        }
        next = resume::<R>(bytes, end + 1 - size, end);
        let shifted = next.is_some_and(|next| next % size != end % size);
        runs.push(start..if shifted { end - size } else { end });
    }
    runs
}

/// The records of a run.
pub fn records<R: Record>(run: &[u8]) -> &[R] {
    <[R]>::ref_from_bytes(run).unwrap_or_default()
}

/// Whether a whole record starts at `offset`.
pub fn is_record<R: Record>(bytes: &[u8], offset: usize) -> bool {
    bytes.get(offset..).and_then(|rest| R::ref_from_prefix(rest).ok()).is_some_and(|(record, _)| record.is_framed())
}

/// The first record from `from` on, after a failure at `expected`.
fn resume<R: Record>(bytes: &[u8], from: usize, expected: usize) -> Option<usize> {
    let size = size_of::<R>();
    if expected + size > bytes.len() {
        return None;
    }
    let witnessed = |offset: usize| {
        let mut following = (1..WITNESSES).map(|nth| offset + nth * size).filter(|next| next + size <= bytes.len());
        following.all(|next| is_record::<R>(bytes, next))
    };
    (from..bytes.len())
        .find(|&offset| is_record::<R>(bytes, offset) && (offset % size == expected % size || witnessed(offset)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use zerocopy::IntoBytes;

    use super::*;
    use crate::host::{ApiRecord, Level, MAGIC};

    fn stream(count: u64) -> Vec<u8> {
        let call = |n| ApiRecord { magic: MAGIC, level: Level::ACL, begin: n, end: n, item: n, ..Default::default() };
        (0..count).map(call).collect::<Vec<_>>().as_bytes().to_vec()
    }

    fn read(bytes: &[u8], lead: usize) -> Vec<u64> {
        let found = runs::<ApiRecord>(bytes, lead).into_iter().flat_map(|run| records::<ApiRecord>(&bytes[run]));
        found
            .inspect(|call| assert!(call.begin == call.end && call.end == call.item, "spliced"))
            .map(|call| call.begin)
            .collect()
    }

    #[test]
    fn a_cut_tail_costs_the_last_record() {
        assert_eq!(read(&stream(3)[..110], 0), [0, 1]);
    }

    #[test]
    fn a_wrong_lead_is_corrected() {
        assert_eq!(read(&stream(4)[16..], 0), [1, 2, 3]);
        assert_eq!(read(&stream(4), 30), [0, 1, 2, 3]);
    }

    #[test]
    fn a_zeroed_record_costs_only_itself() {
        let mut bytes = stream(4);
        bytes[40..80].fill(0);
        assert_eq!(read(&bytes, 0), [0, 2, 3]);
    }

    proptest! {
        #[test]
        fn lost_bytes_cost_the_records_beside_them(at in 0..600usize, lost in 1..40usize) {
            let mut bytes = stream(20);
            bytes.drain(at..at + lost);
            prop_assert!(read(&bytes, 0).len() >= 17);
        }
    }
}
