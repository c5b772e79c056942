//! Python's calls, rebuilt from calls and returns, and its garbage collections.

use foldhash::{HashMap, HashSet};
use npulake_format::torch::{CallName, GcRecord, OldCall, OldModuleCall, PythonEvent};
use npulake_schemas::{Text, Texts};

use super::Reader;
use crate::activity::{PythonCall, PythonKind};
use crate::diagnostics::{Account, LeftOut};
use crate::sorting::sort_by_key;
use crate::strays::{NO_TIME, forget_disordered_times, mend_times};

#[derive(Clone, Copy)]
struct Event {
    time: i64,
    process: u32,
    thread: u32,
    /// What is called; `None` for a return. A module has the name that [`CallName`] gives it.
    callee: Option<(PythonKind, Text)>,
}

pub(super) fn read(reader: &Reader) -> Vec<PythonCall> {
    let (file, mut events) = match reader.has(PythonEvent::FILE) {
        true => (PythonEvent::FILE, events(reader)),
        false => (OldCall::FILE, old_events(reader)),
    };
    forget_disordered_times(&mut events, |event| &mut event.time, |a, b| a.thread == b.thread);
    if events.iter().any(|event| event.time == NO_TIME) {
        mend(&mut events, &reader.account(file));
    }
    sort_by_key(&mut events, &|event| event.time);
    let mut calls = replay(&events, reader.texts);

    let (kind, name) = (PythonKind::GarbageCollection, reader.texts.intern("GC"));
    calls.extend(reader.records(GcRecord::FILE, |bytes, _| {
        let record = GcRecord::parse(bytes)?;
        let (start, end) = reader.range(record.start, record.end)?;
        Some(PythonCall { start, end, process: record.process as u32, kind, name, ..PythonCall::default() })
    }));
    calls
}

fn events(reader: &Reader) -> Vec<Event> {
    let names = reader.records(CallName::FILE, |bytes, cache| {
        let CallName { key, name } = CallName::parse(bytes)?;
        let name = cache.intern(name);
        let is_module = reader.texts[name].contains(CallName::MODULE_SEPARATOR);
        Some((key, (if is_module { PythonKind::Module } else { PythonKind::Python }, name)))
    });
    let names: HashMap<_, _> = names.into_iter().collect();
    let events = reader.records(PythonEvent::FILE, |bytes, cache| {
        let event = PythonEvent::parse(bytes)?;
        let key = event.key;
        let numbered = || (PythonKind::Python, cache.intern(key.to_string()));
        decode(reader, event, || names.get(&key).copied().unwrap_or_else(numbered))
    });
    if names.is_empty() && !events.is_empty() {
        reader.account(CallName::FILE).damage("is missing or empty, so the names of Python calls are numbers");
    }
    events
}

fn old_events(reader: &Reader) -> Vec<Event> {
    let modules = reader.records(OldModuleCall::FILE, |bytes, cache| {
        let OldModuleCall { position, thread, instance, class } = OldModuleCall::parse(bytes)?;
        Some(((thread, position), cache.intern([class, instance].join(CallName::MODULE_SEPARATOR.as_bytes()))))
    });
    let modules: HashMap<_, _> = modules.into_iter().collect();
    let mut events = reader.records(OldCall::FILE, |bytes, cache| {
        let OldCall { event, name } = OldCall::parse(bytes)?;
        decode(reader, event, || (PythonKind::Python, cache.intern(name)))
    });

    let mut positions: HashMap<u32, u64> = HashMap::default();
    for event in &mut events {
        let position = positions.entry(event.thread).or_default();
        if let (Some(callee), Some(&module)) = (&mut event.callee, modules.get(&(event.thread.into(), *position))) {
            *callee = (PythonKind::Module, module);
        }
        *position += 1;
    }
    events
}

fn decode(reader: &Reader, event: PythonEvent, callee: impl FnOnce() -> (PythonKind, Text)) -> Option<Event> {
    Some(Event {
        time: reader.clock.ns(event.time).unwrap_or(NO_TIME),
        process: event.process.try_into().ok()?,
        thread: event.thread.try_into().ok()?,
        callee: match event.tag {
            PythonEvent::CALL => Some(callee()),
            PythonEvent::C_CALL => Some((PythonKind::C, callee().1)),
            _ => None,
        },
    })
}

/// Without one call or return, its thread's later calls would have the wrong callers. So an event with
/// an impossible time is kept if its thread is known, which shows that it is not all garbage.
fn mend(events: &mut Vec<Event>, account: &Account) {
    let thread = |event: &Event| (event.process, event.thread);
    let known: HashSet<_> = events.iter().filter(|event| event.time != NO_TIME).map(thread).collect();
    account.leave_out(events.extract_if(.., |event| !known.contains(&thread(event))).count(), LeftOut::IMPOSSIBLE_TIME);
    mend_times(events, |event| &mut event.time, |time| time != NO_TIME, account);
}

#[derive(Default)]
struct Thread {
    /// The positions of the calls that have not returned.
    open: Vec<usize>,
    last_time: i64,
    module_names: HashMap<Text, Text>,
    instances_of_class: HashMap<String, usize>,
}

impl Thread {
    /// The name that torch_npu shows, which numbers the instances of a class.
    fn module_name(&mut self, module: Text, texts: &Texts) -> Text {
        *self.module_names.entry(module).or_insert_with(|| {
            let class = texts[module].split(CallName::MODULE_SEPARATOR).next().unwrap_or_default();
            let instances = self.instances_of_class.entry(class.into()).or_default();
            *instances += 1;
            texts.intern(&format!("nn.Module: {class}_{}", *instances - 1))
        })
    }
}

/// A return ends its thread's innermost call. Calls that stay open end with their thread's events.
fn replay(events: &[Event], texts: &Texts) -> Vec<PythonCall> {
    let mut threads: HashMap<u32, Thread> = HashMap::default();
    let mut calls = Vec::with_capacity(events.len());
    for &Event { time, process, thread, callee } in events {
        let state = threads.entry(thread).or_default();
        state.last_time = time;
        if let Some((kind, name)) = callee {
            let name = if kind == PythonKind::Module { state.module_name(name, texts) } else { name };
            state.open.push(calls.len());
            calls.push(PythonCall { start: time, end: time, process, thread, kind, name, parent: None });
        } else if let Some(call) = state.open.pop() {
            calls[call].end = time;
        }
    }
    for state in threads.values() {
        state.open.iter().for_each(|&call| calls[call].end = state.last_time);
    }
    calls
}
