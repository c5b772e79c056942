//! The DPU process: `dpu_tasks`.

use foldhash::HashMap;
use npulake_format::dpu::{DpuHcclInfo, DpuTrack, dpu_id};
use npulake_format::hccl::{DATA_TYPES, LINKS, RDMA_TYPES, REDUCTIONS, TRANSPORTS};
use npulake_format::host::{Header, Level, NONE, TaskTrack};
use npulake_schemas::{DpuTask, Texts};

use crate::codes::{Codes, Numbers};
use crate::output::Output;
use crate::sources::raw::{Directory, Piece, Recording, Stream};

pub(super) fn write(recording: &Recording, out: &Output) {
    let (tracks, steps) = (recording.host.stream(DpuTrack::STREAM), recording.host.stream(DpuHcclInfo::STREAM));
    if !tracks.is_empty() {
        out.extend(kernels(tracks, recording, &out.texts));
    }
    if !steps.is_empty() {
        out.extend(communication(steps, recording, &out.texts));
    }
}

fn kernels(stream: &Stream, Recording { host, dictionary, .. }: &Recording, texts: &Texts) -> Vec<DpuTask> {
    let launches = host.stream(TaskTrack::STREAM).records(|track: &TaskTrack| {
        track.npu().is_none().then(|| ((dpu_id(track.device_word), track.wide_task()), track.kernel_name))
    });
    let names: HashMap<_, _> = launches.into_iter().collect();
    stream.records(|track: &DpuTrack| {
        let dpu = dpu_id(track.device_word);
        Some(DpuTask {
            dpu_id: dpu.into(),
            stream_id: track.stream.into(),
            task_id: track.task.into(),
            name: names.get(&(dpu, track.task)).and_then(|&hash| dictionary.text(hash, texts)),
            runtime_type: Some(dictionary.type_name(Level::RUNTIME, track.runtime_type, texts)),
            ..timed(track.start, track.header, host, stream)?
        })
    })
}

fn communication(stream: &Stream, Recording { host, dictionary, .. }: &Recording, texts: &Texts) -> Vec<DpuTask> {
    let [links, transports, rdma_types, reductions, dtypes] =
        [LINKS, TRANSPORTS, RDMA_TYPES, REDUCTIONS, DATA_TYPES].map(|names| Codes::new(names, texts));
    stream.pieces(|piece: &Piece<DpuHcclInfo>, rows| {
        let mut numbers = Numbers::new(texts);
        rows.extend(piece.records().filter_map(|step| {
            Some(DpuTask {
                dpu_id: dpu_id(step.device_word).into(),
                stream_id: step.stream.into(),
                task_id: step.task.into(),
                name: dictionary.text(step.name, texts),
                is_communication: true,
                device_id: Some(step.npu.into()),
                aicpu_task_id: (step.aicpu_task != NONE).then_some(step.aicpu_task.into()),
                group_id: numbers.group(step.group),
                group_name: dictionary.known(step.group),
                rank_count: step.rank_count.try_into().ok(),
                local_rank: step.local_rank.try_into().ok(),
                remote_rank: step.remote_rank.try_into().ok(),
                plane_id: Some(step.plane.into()),
                link_type: links.applicable(step.link),
                transport_type: transports.applicable(step.transport),
                rdma_type: rdma_types.applicable(step.rdma_type),
                reduce_op: reductions.applicable(step.reduction),
                dtype: dtypes.applicable(step.data_type),
                notify_id: numbers.notify(step.notify),
                size_bytes: step.bytes.try_into().ok(),
                estimate_ns: step.estimate_us().map(|us| us * 1000.0),
                ..timed(step.start, step.header, host, stream)?
            })
        }));
    })
}

/// A row with the times and the thread of a record.
fn timed(start: u64, header: Header, host: &Directory, stream: &Stream) -> Option<DpuTask> {
    let (start_ns, end_ns) = (host.stamps.ns(start), host.stamps.ns(header.stamp));
    let duration_ns = host.span_ns(start_ns, end_ns, &stream.account)?;
    Some(DpuTask { start_ns, end_ns, duration_ns, thread_id: header.thread.into(), ..DpuTask::default() })
}
