//! `static_memory`.

use npulake_format::graph::StaticMemory;
use npulake_schemas::StaticMemoryRow;

use crate::output::Output;
use crate::sources::raw::Recording;

pub(super) fn write(recording: &Recording, out: &Output) {
    let text = |hash| recording.dictionary.text(hash, &out.texts);
    let node = |index: u64| (index < StaticMemory::FOREVER).then_some(index as i64);
    out.extend(recording.host.stream(StaticMemory::STREAM).records(|record: &StaticMemory| {
        Some(StaticMemoryRow {
            graph_id: record.graph.into(),
            name: text(record.operator),
            parent_name: text(record.parent),
            size_bytes: record.bytes,
            first_node: node(record.first_node),
            last_node: node(record.last_node),
            graph_bytes: record.graph_bytes.try_into().ok(),
        })
    }));
}
