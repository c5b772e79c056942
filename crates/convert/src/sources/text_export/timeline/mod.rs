//! `trace_view.json` and `msprof_*.json`, in one pass.
//!
//! The events that name processes and threads may come last, so a span is recognised by its
//! arguments. What needs a name, such as the device, is settled at the end.

mod collectives;
mod counters;
mod device;
mod flows;
mod host;
mod tracks;

use npulake_format::exported::{Event, Kind, Scalar, read_events};
use npulake_schemas::{Text, TextCache};

use self::collectives::Collectives;
use self::counters::Counters;
use self::device::DeviceSide;
use self::flows::Flows;
use self::host::HostSide;
use self::tracks::{Track, Tracks};
use super::files::Files;
use super::work::Work;
use crate::output::Output;
use crate::sources::exported::{Framework, Gaps, is_known};
use crate::sources::times::{instant, span};

/// The year 2001. In mid-2023, times counted from the machine's start.
const MIN_UNIX_NS: i64 = 1_000_000_000_000_000_000;

#[derive(Default)]
pub(super) struct Timeline {
    tracks: Tracks,
    host: HostSide,
    flows: Flows,
    device: DeviceSide,
    collectives: Collectives,
    counters: Counters,
}

/// An `X` event.
struct Span<'a> {
    event: &'a Event<'a>,
    track: Track,
    start: i64,
    end: i64,
}

/// Interns the texts of events.
struct Words<'a> {
    cache: TextCache<'a>,
    out: &'a Output<'a>,
}

impl Timeline {
    pub fn read(files: &Files, gaps: Gaps, out: &Output) -> Self {
        let (mut timeline, mut words) = (Self::default(), Words { cache: out.texts.cache(), out });
        let files = files.of(&[Kind::TraceView, Kind::Timeline]);
        timeline.host.may_repeat = files.clone().filter(|file| file.name.slice.is_none()).count() > 1;
        for file in files {
            let Some((input, account)) = file.open(out) else { continue };
            timeline.tracks.begin_file(file.device());
            let mut latest = None;
            let ending = read_events(input, |event| {
                let track = timeline.tracks.of(event);
                let start = event.ts.and_then(Scalar::nanoseconds);
                match event.phase {
                    "X" => {
                        let end =
                            start.zip(event.dur.and_then(Scalar::nanoseconds)).and_then(|(at, ns)| at.checked_add(ns));
                        let Some((start, end)) = span(start, end, &account) else { return };
                        latest = latest.max(Some(end));
                        timeline.add(&Span { event, track, start, end }, gaps, &mut words);
                    }
                    "M" => timeline.tracks.name(track, event),
                    "C" if gaps.samples => timeline.counters.add(event, track, instant(start, &account), &mut words),
                    "s" | "f" if gaps.tasks => timeline.flows.add(event, track, start),
                    _ => {}
                }
            });
            match ending {
                Ok(ending) => {
                    account.read(ending.events, ending.unreadable_bytes);
                    match (ending.events, ending.is_closed) {
                        (0, false) => account.damage("is no JSON array of trace events in UTF-8"),
                        (_, false) => account.damage("is cut short: its array is not closed"),
                        _ => {}
                    }
                    if ending.events > 0 {
                        file.mark_sound();
                    }
                }
                Err(error) => account.damage(format!("cannot be read to its end ({error})")),
            }
            if latest.is_some_and(|time| time < MIN_UNIX_NS) {
                account.remark("its times are not Unix time, and were kept as they are");
            }
        }
        timeline
    }

    fn add(&mut self, span: &Span, gaps: Gaps, words: &mut Words) {
        let has = |name| span.event.arg(name).is_some();
        if self.host.add_of_framework(span, gaps.framework, words) || !gaps.tasks {
            return;
        }
        if has("level") {
            self.host.add_call(span, words);
        } else if has("Task Type") {
            self.device.add_task(span, words);
        } else if has("event_type") {
            self.host.add_marker(span, words);
        } else if has("Physic Stream Id") {
            self.device.add_marker(span, words);
        } else if has("Iteration End") && has("FP Start") {
            self.device.add_iteration(span);
        } else if has("src rank") || has("notify_id") {
            self.collectives.add_step(span, words);
        } else {
            self.collectives.add_if_operator(span, words);
        }
    }

    /// The device, if it shows only one.
    pub fn sole_device(&self) -> Option<u16> {
        self.tracks.sole_device()
    }

    pub fn process_id(&self) -> Option<i64> {
        self.host.process.or_else(|| self.tracks.os_process()).map(i64::from)
    }

    pub fn take_framework(&mut self) -> Framework {
        std::mem::take(&mut self.host.framework)
    }

    pub fn write_counters(&mut self, has_raw_metadata: bool, out: &Output) {
        std::mem::take(&mut self.counters).write(&self.tracks, has_raw_metadata, out);
    }

    pub fn into_work(self, out: &Output) -> Work {
        let Self { tracks, host, flows, device, collectives, .. } = self;
        let mut work = Work::default();
        let launches = flows.resolve(host.into_calls(&tracks, &mut work.activity));
        device.add_to(&mut work, &launches, &tracks, &out.texts);
        collectives.add_to(&mut work, &launches, &tracks, &out.texts);
        work.activity.calls = launches.into_calls();
        work
    }
}

impl Span<'_> {
    fn integer(&self, name: &str) -> Option<i64> {
        self.event.arg(name)?.number()
    }
}

impl Words<'_> {
    fn name(&mut self, span: &Span) -> Text {
        self.cache.intern(&*span.event.name)
    }

    /// An argument, unless it is `N/A`.
    fn arg(&mut self, span: &Span, name: &str) -> Option<Text> {
        Some(span.event.arg(name)?.text())
            .filter(|text| is_known(text.as_bytes()))
            .map(|text| self.cache.intern(&*text))
    }
}
