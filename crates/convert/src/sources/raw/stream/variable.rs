//! Streams of records that state their own size.

use super::Stream;

impl Stream {
    /// Shows each record to `visit`, in the stream's order. `size_of` gives the size of the record
    /// at the start of some bytes, or `None` if none starts there. No record exceeds `max_size`.
    pub fn variable_records(
        &self,
        max_size: usize,
        size_of: impl Fn(&[u8]) -> Option<usize>,
        mut visit: impl FnMut(&[u8]),
    ) {
        let (mut bytes, mut records, mut decoded) = (Vec::new(), 0, 0);
        for (index, extent) in self.extents.iter().enumerate() {
            self.read_into(extent, u64::MAX, &mut bytes);
            // A record that may straddle the end waits for the next extent.
            let held_back = if self.continuation(index).next().is_some() { max_size } else { 0 };
            let mut rest = bytes.as_slice();
            while rest.len() > held_back {
                let record =
                    size_of(rest).filter(|size| (1..=max_size).contains(size)).and_then(|size| rest.get(..size));
                if let Some(record) = record {
                    visit(record);
                    (records, decoded) = (records + 1, decoded + record.len() as u64);
                }
                rest = &rest[record.map_or(1, <[u8]>::len)..];
            }
            bytes.drain(..bytes.len() - rest.len());
        }
        self.account.read(records, self.bytes().saturating_sub(decoded));
    }
}
