//! The turns in which an MC2 kernel computes and communicates.

use npulake_format::aicpu::{CommunicationTurn, ComputeTurn, Report};
use npulake_schemas::Mc2Phase;

use crate::diagnostics::{Account, LeftOut};
use crate::output::Output;
use crate::sources::raw::Device;

/// The phases of a turn. Any other report has none.
pub(super) fn phases(report: Report, device: &Device, account: &Account) -> Vec<Mc2Phase> {
    let (names, ticks, ids, turn, turns, bytes): (&[&str], Vec<u64>, _, _, _, u64) = match report {
        Report::CommunicationTurn(it) => {
            (&CommunicationTurn::PHASES, it.ticks.into(), it.ids, it.turn, it.turns, it.bytes)
        }
        Report::ComputeTurn(it) => (&ComputeTurn::PHASES, it.ticks.into(), it.ids, it.turn, it.turns, it.bytes),
        _ => return Vec::new(),
    };
    let key = device.aicpu_key_of(ids.first, ids.second);
    let phase = |(&name, bounds): (&&'static str, &[u64])| {
        let [start_ns, end_ns] = [bounds[0], bounds[1]].map(|tick| device.ticks.ns(tick));
        device.is_plausible_span(start_ns, end_ns).then(|| Mc2Phase {
            device_id: device.id.into(),
            start_ns,
            end_ns,
            duration_ns: end_ns - start_ns,
            stream_id: key.stream().map(i32::from),
            task_id: key.task().map(i64::from),
            name,
            turn: turn.into(),
            turn_count: turns.into(),
            size_bytes: bytes.try_into().ok(),
        })
    };
    let phases: Vec<_> = names.iter().zip(ticks.windows(2)).filter_map(phase).collect();
    // A turn that skips a phase leaves its tick at 0.
    let is_corrupt = phases.len() < names.len() && !ticks.contains(&0);
    account.leave_out(usize::from(is_corrupt), LeftOut::IMPOSSIBLE_TIME);
    phases
}

pub(super) fn write(device: &Device, mut phases: Vec<Mc2Phase>, out: &Output) {
    phases.retain(|phase| phase.start_ns >= device.start_ns);
    out.extend(phases);
}
