//! Graphs that the runtime captured from streams. Their tasks are launched once, on streams of the
//! graph's own, and described by their ids and not by a call around them.

use foldhash::HashMap;
use npulake_format::IntoBytes;
use npulake_format::graph::{CaptureStream, CapturedOperator, FixedCapturedOperator};
use npulake_format::host::{CORE_TYPES, Tensor};
use npulake_schemas::Texts;

use super::tensors::{Signature, Signatures};
use crate::activity::{Operator, TaskKey};
use crate::sources::raw::Recording;

pub(super) struct CapturedGraphs {
    /// For each device and stream, the graphs that had it, by stamp.
    streams: HashMap<(u16, u16), Vec<Tenancy>>,
    /// For each device and task, its graphs and what it computes in each.
    operators: HashMap<(u16, TaskKey), Vec<(u32, Operator)>>,
}

/// The stamps between which a stream belonged to a graph.
struct Tenancy {
    from: u64,
    until: u64,
    model: u16,
}

impl CapturedGraphs {
    pub fn read(recording: &Recording, texts: &Texts) -> Self {
        Self { streams: read_streams(recording), operators: read_operators(recording, texts) }
    }

    /// The graph into which a task launched at this stamp went.
    #[inline]
    pub fn model(&self, device: u16, stream: u16, stamp: u64) -> Option<u32> {
        let tenancies = self.streams.get(&(device, stream))?;
        let latest = tenancies[..tenancies.partition_point(|it| it.from <= stamp)].last()?;
        (stamp <= latest.until).then_some(latest.model.into())
    }

    /// A task's graph and operator. Graphs reuse streams, so the record of `model` is preferred.
    #[inline]
    pub fn operator(&self, device: u16, key: TaskKey, model: Option<u32>) -> Option<(u32, Operator)> {
        let all = self.operators.get(&(device, key))?;
        all.iter().rfind(|(own, _)| Some(*own) == model).or(all.last()).copied()
    }
}

fn read_streams(recording: &Recording) -> HashMap<(u16, u16), Vec<Tenancy>> {
    let mut records = recording.host.stream(CaptureStream::STREAM).records(|record: &CaptureStream| Some(*record));
    records.sort_by_key(|record| record.header.stamp);
    let (mut streams, mut destroyed) = (HashMap::<_, Vec<_>>::default(), HashMap::default());
    for CaptureStream { header, status, model_stream, model, device, .. } in records.into_iter().rev() {
        if status == CaptureStream::DESTROYED {
            destroyed.insert((device, model), header.stamp);
        } else {
            let until = destroyed.get(&(device, model)).copied().unwrap_or(u64::MAX);
            streams.entry((device, model_stream)).or_default().push(Tenancy { from: header.stamp, until, model });
        }
    }
    streams.values_mut().for_each(|tenancies| tenancies.reverse());
    streams
}

fn read_operators(recording: &Recording, texts: &Texts) -> HashMap<(u16, TaskKey), Vec<(u32, Operator)>> {
    let Recording { host, dictionary, .. } = recording;
    let (mut operators, mut signatures) = (HashMap::<_, Vec<_>>::default(), Signatures::new(texts));
    let mut add = |bytes: &[u8]| {
        let Some((record, tensors)) = CapturedOperator::parse(bytes) else { return };
        let text = |hash| dictionary.text(hash, texts);
        let named = Operator {
            name: text(record.name),
            attributes: text(record.attributes),
            is_described: true,
            ..Operator::default()
        };
        let tensors: Vec<Tensor> = tensors.iter().copied().map(Tensor::without_gaps).collect();
        let Signature { inputs, outputs } = signatures.of(&tensors);
        let described = Operator {
            op_type: text(record.op_type),
            core_type: Some(texts.intern(&CORE_TYPES.or_number(record.core_type))),
            is_static: Some(true),
            hf32_eligible: Some(record.flags != 0),
            block_count: Some(record.block_count.into()),
            mix_block_count: Some(u32::from(record.block_count) * u32::from(record.mix_ratio)),
            inputs,
            outputs,
            ..named
        };
        let key = (record.device as u16, TaskKey::new(record.stream as u16, record.task, None));
        operators.entry(key).or_default().push((record.model, if recording.is_level_0 { named } else { described }));
    };
    let fixed = host.stream(CapturedOperator::FIXED_STREAM).records(|record: &FixedCapturedOperator| Some(*record));
    fixed.iter().for_each(|record| add(record.as_bytes()));
    let variable = host.stream(CapturedOperator::STREAM);
    variable.variable_records(CapturedOperator::MAX_RECORD_BYTES, CapturedOperator::size_of_record, add);
    operators
}
