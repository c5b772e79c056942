//! msproftx and mstx on the host.

use npulake_format::marks::MarkRecord;
use npulake_schemas::{Marker, Texts};

use crate::codes::Codes;
use crate::sorting::sort_by_key;
use crate::sources::raw::Recording;

pub(super) fn read(recording: &Recording, texts: &Texts) -> Vec<Marker> {
    let Recording { host, dictionary, .. } = recording;
    let stream = host.stream(MarkRecord::STREAM);
    let records = stream.records(|record: &MarkRecord| Some(*record));
    let mut order: Vec<&MarkRecord> = records.iter().collect();
    sort_by_key(&mut order, &|record| record.mstx_id().map(|id| (id, record.segment)));

    let kinds = Codes::new(MarkRecord::KINDS, texts);
    let mut message = Vec::new();
    let marker = |segments: &[&MarkRecord]| {
        let first = segments.first()?;
        let start_ns = host.stamps.ns(first.start);
        let end_ns = if first.is_range() { host.stamps.ns(first.end) } else { start_ns };
        let duration_ns = host.span_ns(start_ns, end_ns, &stream.account)?;

        // A segment may end inside a character, so the bytes are joined first.
        message.clear();
        segments.iter().for_each(|segment| message.extend_from_slice(segment.message()));
        let common = Marker {
            start_ns,
            end_ns,
            duration_ns,
            process_id: Some(first.process.into()),
            thread_id: Some(first.thread.into()),
            name: texts.intern(&String::from_utf8_lossy(&message)),
            kind: kinds.get(first.kind),
            ..Marker::default()
        };
        Some(match first.mstx_id() {
            Some(id) => Marker { marker_id: Some(id as i64), domain: dictionary.known(first.domain), ..common },
            None => Marker {
                category: Some(first.category.into()),
                payload_type: Some(first.payload_type),
                payload_value: Some(first.payload),
                message_type: Some(first.message_type),
                ..common
            },
        })
    };
    let continues =
        |a: &&MarkRecord, b: &&MarkRecord| a.mstx_id().is_some() && a.mstx_id() == b.mstx_id() && a.segment < b.segment;
    order.chunk_by(continues).filter_map(marker).collect()
}
