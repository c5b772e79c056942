//! Finds the records in bytes that may be damaged.

use std::ops::Range;

use zerocopy::FromBytes;

use crate::Record;

/// How many framed records in a row it takes to believe a new alignment.
const WITNESSES: usize = 3;

/// The byte ranges that hold runs of whole records, given that one should start at `lead`.
/// `is_framed` tells a record from other bytes.
///
/// After bytes that are no record, reading goes on at the next record. If that shifts the
/// alignment, bytes were lost or added, perhaps inside the record before, which is dropped too.
pub fn runs<R: Record>(bytes: &[u8], lead: usize, is_framed: impl Fn(&R) -> bool) -> Vec<Range<usize>> {
    let size = size_of::<R>();
    let is_record = |offset| record_at(bytes, offset).is_some_and(&is_framed);
    let resume = |from, expected| resume(bytes.len(), size, is_record, from, expected);
    let mut runs = Vec::new();
    let mut next = if is_record(lead) { Some(lead) } else { resume(0, lead) };
    while let Some(start) = next {
        let mut end = start;
        while is_record(end) {
            end += size;
        }
        next = resume(end + 1 - size, end);
        let shifted = next.is_some_and(|next| next % size != end % size);
        runs.push(start..if shifted { end - size } else { end });
    }
    runs
}

/// The records of a run.
pub fn records<R: Record>(run: &[u8]) -> &[R] {
    <[R]>::ref_from_bytes(run).unwrap_or_default()
}

fn record_at<R: Record>(bytes: &[u8], offset: usize) -> Option<&R> {
    R::ref_from_prefix(bytes.get(offset..)?).ok().map(|(record, _)| record)
}

/// The first record of `size` from `from` on, after a failure at `expected`, in `length` bytes.
fn resume(
    length: usize,
    size: usize,
    is_record: impl Fn(usize) -> bool,
    from: usize,
    expected: usize,
) -> Option<usize> {
    if expected + size > length {
        return None;
    }
    let witnessed = |offset: usize| {
        let mut following = (1..WITNESSES).map(|nth| offset + nth * size).filter(|next| next + size <= length);
        following.all(&is_record)
    };
    (from..length).find(|&offset| is_record(offset) && (offset % size == expected % size || witnessed(offset)))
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
        let found =
            runs(bytes, lead, ApiRecord::is_framed).into_iter().flat_map(|run| records::<ApiRecord>(&bytes[run]));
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
