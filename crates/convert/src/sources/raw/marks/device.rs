//! The device's side of mstx.

use npulake_format::marks::{StepPoint, StepTag};
use npulake_schemas::DeviceMarker;

use super::{HALF_A_SPAN, Trace};

/// Makes marks and ranges, still without names, of points in order of time. Without a tag for
/// ranges, only a second point with the same id tells a range from a mark.
pub(super) fn markers(mut points: Vec<StepPoint>, has_range_tag: bool, trace: &Trace) -> Vec<DeviceMarker> {
    let is_mark = |point: &StepPoint| has_range_tag && point.meaning() == StepTag::Mark;
    points.sort_by_key(|point| point.index);

    let with_one_id = points.chunk_by(|a, b| a.index == b.index && !is_mark(a) && !is_mark(b));
    let marker = |ends: &[StepPoint]| {
        let (first, last) = (ends.first()?, ends.last()?);
        if ends.len() == 1 && first.meaning() == StepTag::RangeEdge {
            trace.account.skip(1, HALF_A_SPAN);
            return None;
        }
        let (start_ns, end_ns) = (trace.ns(first), trace.ns(last));
        Some(DeviceMarker {
            device_id: trace.device_id,
            marker_id: Some(first.index as i64),
            start_ns,
            end_ns,
            duration_ns: end_ns - start_ns,
            stream_id: first.stream.map(i32::from),
            task_id: Some(first.task.into()),
            ..DeviceMarker::default()
        })
    };
    with_one_id.flat_map(|points| points.chunks(2)).filter_map(marker).collect()
}

#[cfg(test)]
mod tests {
    use super::super::steps::tests::{points, trace};
    use super::*;

    fn spans(tags: &[u16], has_range_tag: bool) -> Vec<(i64, i64)> {
        markers(points(tags), has_range_tag, &trace()).iter().map(|it| (it.start_ns, it.end_ns)).collect()
    }

    #[test]
    fn a_replayed_graph_repeats_its_marks_and_ranges() {
        assert_eq!(spans(&[11, 11], true), [(0, 0), (1, 1)]);
        assert_eq!(spans(&[12, 12, 12, 12, 12], true), [(0, 1), (2, 3)]);
    }

    #[test]
    fn in_the_old_scheme_a_second_point_makes_a_range() {
        assert_eq!(spans(&[11], false), [(0, 0)]);
        assert_eq!(spans(&[11, 11], false), [(0, 1)]);
    }
}
