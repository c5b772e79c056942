//! The Biu Perf process. The 950 writes a trace of each core, and older chips write samples.

pub(super) mod samples;
pub(super) mod trace;

use npulake_format::biu::TracedCore;

use crate::sources::raw::{Device, Recording, Stream};

/// The streams of all devices whose stems are `prefix` and a core.
fn streams<'a>(recording: &'a Recording, prefix: &str) -> Vec<(&'a Device, TracedCore<'a>, &'a Stream)> {
    let of_device = |device: &'a Device| {
        device.streams().filter_map(move |(stem, stream)| Some((device, TracedCore::of_stream(stem, prefix)?, stream)))
    };
    recording.devices.iter().flat_map(of_device).collect()
}
