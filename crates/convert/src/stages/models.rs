//! What compiled graphs are called, and how their streams map to the device's: `models` and
//! `logical_streams`.

use itertools::Itertools;
use npulake_format::graph::{LogicalStream, ModelName};
use npulake_format::host::NONE;
use npulake_schemas::{LogicalStreamRow, Model};

use crate::output::Output;
use crate::sources::raw::Recording;

pub(super) fn write(recording: &Recording, out: &Output) {
    let models = recording.host.stream(ModelName::STREAM).records(|record: &ModelName| {
        Some(Model {
            model_id: record.model.into(),
            name: recording.dictionary.text(record.name, &out.texts),
            graph_id: Some(record.graph).filter(|&graph| graph != NONE).map(i64::from),
        })
    });
    out.extend(models.into_iter().unique_by(|model| model.model_id).collect());

    let records = recording.host.stream(LogicalStream::STREAM).records(|record: &LogicalStream| Some(*record));
    let streams = records.iter().flat_map(|record| {
        record
            .streams()
            .map(|stream| LogicalStreamRow { stream_id: stream.into(), logical_stream_id: record.logical.into() })
    });
    out.extend(streams.unique_by(|row| row.stream_id).collect());
}
