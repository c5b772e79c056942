//! `biu_samples`.

use npulake_format::biu::{BusCounters, CubeSample, PipeCounters, TracedCore, VectorSample};
use npulake_schemas::BiuSample;

use crate::output::Output;
use crate::sources::raw::Recording;

/// One core's samples.
struct Series {
    /// What all its rows share.
    common: BiuSample,
    /// How many rows the cores before it have.
    first_row: usize,
    samples: Vec<(Option<BusCounters>, PipeCounters)>,
}

pub(in crate::stages) fn write(recording: &Recording, out: &Output) {
    let (mut all, mut rows) = (Vec::new(), 0);
    for (device, core, stream) in super::streams(recording, TracedCore::SAMPLES) {
        let samples = if core.is_cube() {
            stream.records(|sample: &CubeSample| Some(sample.counters()).map(|(bus, pipes)| (Some(bus), pipes)))
        } else {
            stream.records(|sample: &VectorSample| Some((None, sample.pipes)))
        };
        let common = BiuSample {
            device_id: device.id.into(),
            core_group: core.group.into(),
            core: out.texts.intern(core.name),
            core_id: core.id as i32,
            sample_cycles: device.sample.number("instrProfilingFreq").or(device.sample.number("instr_profiling_freq")),
            ..BiuSample::default()
        };
        let first_row = rows;
        rows += samples.len();
        all.push(Series { common, first_row, samples });
    }
    out.write(rows, |row| {
        let series = &all[all.partition_point(|series| series.first_row <= row) - 1];
        series.row(row - series.first_row)
    });
}

impl Series {
    fn row(&self, index: usize) -> BiuSample {
        let (bus, pipes) = &self.samples[index];
        let (now, before) = (pipes.cycles(), index.checked_sub(1).map_or([0; 6], |it| self.samples[it].1.cycles()));
        let [vector, scalar, cube, mte1, mte2, mte3] =
            std::array::from_fn(|pipe| i32::from(now[pipe].wrapping_sub(before[pipe]) % PipeCounters::MODULUS));
        let [read_latency, write_latency, read_flow, write_flow, l2_read_flow, l2_write_flow] =
            bus.map_or([None; 6], |bus| bus.latencies_and_flows().map(Some));
        let [read_commands, write_commands] = bus.map_or([None; 2], |bus| bus.commands.map(|it| Some(it.into())));
        BiuSample {
            sample_index: index as i64,
            clock_reading: bus.map_or_else(|| pipes.timestamp(), |bus| bus.timestamp).try_into().ok(),
            vector_cycles: bus.is_none().then_some(vector),
            scalar_cycles: scalar,
            cube_cycles: bus.and(Some(cube)),
            mte1_cycles: mte1,
            mte2_cycles: mte2,
            mte3_cycles: mte3,
            read_commands,
            write_commands,
            read_latency,
            write_latency,
            read_flow,
            write_flow,
            l2_read_flow,
            l2_write_flow,
            l2_hits: bus.map(|bus| bus.l2_hits.into()),
            ..self.common
        }
    }
}
