//! The Ascend Hardware process: tasks, markers and the iterations of graphs.

use npulake_format::exported::Scalar;
use npulake_schemas::{DeviceMarker, Iteration, Text, Texts};

use super::flows::Launches;
use super::tracks::{Track, Tracks};
use super::{Span, Words};
use crate::activity::{Id, MemoryCopy, Task, TaskKey};
use crate::sources::exported::{known, sort_tasks, task_key};
use crate::sources::text_export::work::Work;
use crate::sources::times::plausible;

#[derive(Default)]
pub(super) struct DeviceSide {
    tasks: Vec<Shown>,
    copies: Vec<MemoryCopy>,
    markers: Vec<(Track, DeviceMarker)>,
    iterations: Vec<(Track, Iteration)>,
}

/// A task as the timeline shows it.
struct Shown {
    track: Track,
    start: i64,
    end: i64,
    key: TaskKey,
    name: Text,
    kind: Option<Text>,
    batch: u32,
    model: Option<u32>,
    connection: Option<u32>,
    copy: Option<Id<MemoryCopy>>,
}

impl DeviceSide {
    pub fn add_task(&mut self, span: &Span, words: &mut Words) {
        let stream = span.integer("Physic Stream Id").or_else(|| span.integer("Stream Id"));
        let copy = span
            .integer("size(B)")
            .map(|bytes| MemoryCopy { bytes: Some(bytes), direction: words.arg(span, "operation") });
        self.tasks.push(Shown {
            track: span.track,
            start: span.start,
            end: span.end,
            key: task_key([
                stream.or(Some(span.track.thread.into())),
                span.integer("Task Id"),
                span.integer("Subtask Id"),
            ]),
            name: words.name(span),
            kind: words.arg(span, "Task Type"),
            batch: known(span.integer("Batch Id")).unwrap_or(0),
            model: known(span.integer("Model Id")),
            connection: known(span.integer("connection_id")),
            copy: copy.map(|copy| Id::push(&mut self.copies, copy)),
        });
    }

    pub fn add_marker(&mut self, span: &Span, words: &mut Words) {
        let marker = DeviceMarker {
            start_ns: span.start,
            end_ns: span.end,
            duration_ns: span.end - span.start,
            stream_id: known(span.integer("Physic Stream Id")),
            task_id: known(span.integer("Task Id")),
            name: Some(words.name(span)),
            ..DeviceMarker::default()
        };
        self.markers.push((span.track, marker));
    }

    pub fn add_iteration(&mut self, span: &Span) {
        let [forward, backward] =
            ["FP Start", "BP End"].map(|it| plausible(span.event.arg(it).and_then(Scalar::nanoseconds)));
        let iteration = Iteration {
            iteration_id: span.integer("Iteration ID").unwrap_or(0),
            start_ns: span.start,
            end_ns: span.end,
            duration_ns: span.end - span.start,
            forward_start_ns: forward,
            backward_end_ns: backward,
            forward_backward_ns: forward.zip(backward).map(|(start, end)| end - start),
            refresh_ns: backward.map(|backward| span.end - backward),
            ..Iteration::default()
        };
        self.iterations.push((span.track, iteration));
    }

    pub fn add_to(self, work: &mut Work, launches: &Launches, tracks: &Tracks, texts: &Texts) {
        let task = |Shown { track, start, end, key, name, kind, batch, model, connection, copy }| {
            let (device, call) = (tracks.device(track), launches.of(connection, track, start));
            work.classify(
                Task { start, end, key, device, batch, model, call, copy, ..Task::default() },
                Some(name),
                kind,
                texts,
            )
        };
        let mut tasks: Vec<Task> = self.tasks.into_iter().map(task).collect();
        sort_tasks(&mut tasks, |task| task);

        let activity = &mut work.activity;
        (activity.tasks, activity.copies) = (tasks, self.copies);
        let marker = |(track, marker)| DeviceMarker { device_id: tracks.device(track).into(), ..marker };
        activity.device_markers = self.markers.into_iter().map(marker).collect();
        let iteration = |(track, iteration)| {
            let model = tracks.thread_name(track).strip_prefix("Step Trace(Model ID:");
            let model_id = model.and_then(|id| id.trim_end_matches(')').parse().ok()).unwrap_or(0);
            Iteration { device_id: tracks.device(track).into(), model_id, ..iteration }
        };
        activity.iterations = self.iterations.into_iter().map(iteration).collect();
    }
}
