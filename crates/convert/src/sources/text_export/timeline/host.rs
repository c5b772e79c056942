//! The host's spans: the framework's, CANN's and the program's markers.

use foldhash::HashMap;
use npulake_format::exported::Scalar;
use npulake_format::host::Level;
use npulake_schemas::{Marker, Text};

use super::tracks::Tracks;
use super::{Span, Words};
use crate::activity::{Activity, Call, PythonCall, PythonKind, TorchOp};
use crate::sources::exported::{Calls, Framework, known, one_line, queue_visit};

#[derive(Default)]
pub(super) struct HostSide {
    pub framework: Framework,
    /// The process of the framework's events.
    pub process: Option<u32>,
    /// Older exports have a file for each device and iteration, which can show the same calls.
    pub may_repeat: bool,
    calls: Vec<(Call, Option<u32>)>,
    markers: Vec<Marker>,
    /// Shapes, types and stacks, as the file spells them.
    lists: HashMap<Box<str>, Text>,
}

impl HostSide {
    /// Returns whether the span is the framework's.
    pub fn add_of_framework(&mut self, span: &Span, is_wanted: bool, words: &mut Words) -> bool {
        let Span { event, start, end, track } = *span;
        let Some(category @ ("cpu_op" | "enqueue" | "dequeue" | "python_function" | "GC")) =
            event.category.map(Scalar::raw)
        else {
            return false;
        };
        self.process = self.process.or_else(|| event.pid?.number().filter(|_| category != "GC"));
        if !is_wanted {
            return true;
        }
        let op = TorchOp { start, end, thread: track.thread, ..TorchOp::default() };
        let call = PythonCall { start, end, process: self.process.unwrap_or(0), ..PythonCall::default() };
        match category {
            "cpu_op" => {
                let [input_shapes, input_dtypes, call_stack] =
                    ["Input Dims", "Input type", "Call stack"].map(|name| self.list(event.arg(name)?, words));
                let sequence_number = known(span.integer("Sequence number"));
                let (name, forward_thread) = (words.name(span), known(span.integer("Fwd thread id")));
                self.framework.ops.push(TorchOp {
                    name,
                    sequence_number,
                    forward_thread,
                    input_shapes,
                    input_dtypes,
                    call_stack,
                    ..op
                });
            }
            "python_function" => {
                let (kind, name) = (PythonKind::of_name(&event.name), words.name(span));
                self.framework.python_calls.push(PythonCall { thread: track.thread, kind, name, ..call });
            }
            "GC" => self.framework.python_calls.push(PythonCall {
                kind: PythonKind::GarbageCollection,
                name: words.name(span),
                ..call
            }),
            _ => {
                let (kind, task) = queue_visit(&event.name);
                let (name, correlation) = (words.cache.intern(task), span.integer("correlation_id"));
                self.framework.ops.push(TorchOp { kind, name, correlation, ..op });
            }
        }
        true
    }

    fn list(&mut self, list: Scalar, words: &Words) -> Option<Text> {
        let spelled = Some(list.raw()).filter(|spelled| !spelled.is_empty())?;
        if let Some(&text) = self.lists.get(spelled) {
            return Some(text);
        }
        let text = words.out.texts.intern(&one_line(&list.text()));
        self.lists.insert(spelled.into(), text);
        Some(text)
    }

    pub fn add_call(&mut self, span: &Span, words: &mut Words) {
        let level = match span.event.arg("level").map_or("", Scalar::raw) {
            "acl" => Level::ACL,
            "node" => Level::NODE,
            "runtime" => Level::RUNTIME,
            "hccl" => Level::COMMUNICATION,
            other => Level(Level::NAMES.value(other).map(|level| level as u16).or(other.parse().ok()).unwrap_or(0)),
        };
        let name = words.cache.intern(span.event.name.split_once('@').map_or(&*span.event.name, |(_, name)| name));
        let has_item = span.event.arg("item_id").is_some_and(|item| item.raw() != "0" || level == Level::MODEL);
        let call = Call {
            family: [Level::ACL, Level::COMMUNICATION].contains(&level).then(|| words.arg(span, "Mode")).flatten(),
            item: has_item.then(|| words.arg(span, "item_id")).flatten(),
            ..Call::new(span.start, span.end, span.track.thread, level, name)
        };
        self.calls.push((call, known(span.integer("connection_id"))));
    }

    pub fn add_marker(&mut self, span: &Span, words: &mut Words) {
        self.markers.push(Marker {
            start_ns: span.start,
            end_ns: span.end,
            duration_ns: span.end - span.start,
            thread_id: Some(span.track.thread.into()),
            name: words.name(span),
            domain: words.arg(span, "domain"),
            kind: words.arg(span, "event_type"),
            category: known(span.integer("Category")),
            ..Marker::default()
        });
    }

    /// Gives `activity` the markers.
    pub fn into_calls(mut self, tracks: &Tracks, activity: &mut Activity) -> Calls {
        let process_id = self.process.or_else(|| tracks.os_process()).map(i64::from);
        activity.markers = self.markers.into_iter().map(|marker| Marker { process_id, ..marker }).collect();
        if self.may_repeat {
            let mut seen = foldhash::HashSet::default();
            self.calls.retain(|(call, _)| seen.insert((call.start, call.end, call.thread, call.name)));
        }
        Calls::new(self.calls)
    }
}
