//! `fused_operators`.

use itertools::Itertools;
use npulake_format::graph::FusedOperator;
use npulake_format::host::Level;
use npulake_schemas::FusedOperatorRow;

use crate::activity::{Activity, Nesting};
use crate::output::Output;
use crate::sources::raw::Recording;

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    let Recording { host, dictionary, .. } = recording;
    let (stream, texts) = (host.stream(FusedOperator::STREAM), &out.texts);
    if stream.is_empty() {
        return;
    }
    let model_calls = Nesting::new(&activity.calls, |call| call.level == Level::MODEL);
    out.extend(stream.records(|record: &FusedOperator| {
        let load = model_calls.around(record.header.thread, host.stamps.ns(record.header.stamp)).last();
        let originals = record.originals().filter_map(|hash| dictionary.text(hash, texts));
        Some(FusedOperatorRow {
            model_id: load.and_then(|(_, call)| texts[call.item?].parse().ok()),
            name: dictionary.text(record.name, texts),
            original_names: texts.intern(&originals.map(|name| &texts[name]).join(";")),
            input_bytes: record.input_bytes.try_into().ok(),
            output_bytes: record.output_bytes.try_into().ok(),
            weight_bytes: record.weight_bytes.try_into().ok(),
            workspace_bytes: record.workspace_bytes.try_into().ok(),
            total_bytes: record.total_bytes.try_into().ok(),
        })
    }));
}
