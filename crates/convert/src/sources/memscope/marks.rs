//! A dump's mstx markers, and its steps.

use foldhash::HashMap;
use npulake_format::memscope::{Event, STEP_RANGE};
use npulake_schemas::{Marker, Step, Texts};

use super::entry::Entry;
use crate::activity::Activity;

/// Adds the markers and steps among entries that are in order.
pub(super) fn read(entries: &[Entry], activity: &mut Activity, texts: &Texts) {
    let (Some(first), Some(last)) = (entries.first(), entries.last()) else { return };
    let [step_range, mark, range] = [STEP_RANGE, "marker", "start/end"].map(|text| Some(texts.intern(text)));
    let step = |entry: &Entry, step_id, start_ns, end_ns| Step {
        device_id: entry.device_id(),
        step_id,
        source: "user_step",
        start_ns,
        end_ns,
        is_host_range: true,
    };
    let marker = |entry: &Entry, end_ns, kind| Marker {
        start_ns: entry.time,
        end_ns,
        duration_ns: end_ns - entry.time,
        process_id: entry.process_id(),
        thread_id: entry.thread_id(),
        name: entry.name.unwrap_or_default(),
        kind,
        ..Marker::default()
    };

    // Each thread's open ranges, with their place among the steps; each process's count of steps
    // and the end of its latest.
    let mut open: HashMap<_, Vec<(&Entry, Option<usize>)>> = HashMap::default();
    let mut progress: HashMap<_, (i64, i64)> = HashMap::default();
    let Activity { markers, steps, .. } = activity;
    for entry in entries {
        let thread = (entry.process, entry.thread);
        match entry.event {
            Event::Mark => markers.push(marker(entry, entry.time, mark)),
            Event::RangeStart => {
                let place = (entry.name == step_range).then(|| {
                    let (count, _) = progress.entry(entry.process).or_insert((0, first.time));
                    *count += 1;
                    // A step that never ends lasts as long as the dump.
                    steps.push(step(entry, *count, entry.time, last.time));
                    steps.len() - 1
                });
                open.entry(thread).or_default().push((entry, place));
            }
            Event::RangeEnd => {
                let Some((start, place)) = open.get_mut(&thread).and_then(Vec::pop) else { continue };
                markers.push(marker(start, entry.time, range));
                place.inspect(|&place| steps[place].end_ns = entry.time);
            }
            // What follows the last of these rows is the program's exit, and no step.
            Event::StepEnd => {
                let (_, start_ns) = progress.entry(entry.process).or_insert((0, first.time));
                let number = entry.name.and_then(|name| texts[name].parse().ok());
                steps.extend(number.map(|number| step(entry, number, *start_ns, entry.time)));
                *start_ns = entry.time;
            }
            _ => {}
        }
    }
}
