//! The OS Runtime API process: `os_runtime_calls`.

use npulake_format::host_usage::OsCall;
use npulake_schemas::OsRuntimeCall;

use super::pass_over;
use crate::output::Output;
use crate::sources::raw::{Clock, Directory, Recording};

/// How long before the recording a tracer may have started.
const MAX_HEAD_START_NS: i64 = 60_000_000_000;

type Parser = for<'a> fn(&'a str) -> Option<OsCall<'a>>;

pub(in crate::stages) fn write(Recording { host, .. }: &Recording, out: &Output) {
    let unix = Clock::nanoseconds(0, 0);
    let mut rows = read(host, OsCall::SYSCALLS, "syscall", |line| OsCall::syscall(line), host.host_monotonic, out);
    rows.extend(read(host, OsCall::PTHREAD_CALLS, "pthread", |line| OsCall::pthread_call(line), unix, out));
    out.write_unsorted(&rows);
}

/// The calls of one tracer, which is expected to go by `clock`.
fn read(
    host: &Directory,
    stem: &str,
    kind: &'static str,
    parse: Parser,
    clock: Clock,
    out: &Output,
) -> Vec<OsRuntimeCall> {
    let stream = host.stream(stem);
    let (mut calls, mut names) = (Vec::new(), out.texts.cache());
    stream.lines(|line| match parse(line) {
        Some(call) => calls.push((call.start_ns, call.duration_ns, call.thread, names.intern(call.name))),
        None => pass_over(line, "of notices and unfinished calls", &stream.account),
    });

    let is_in_recording =
        |time_ns: i64| time_ns >= host.start_ns.saturating_sub(MAX_HEAD_START_NS) && host.is_plausible(time_ns);
    let clock = match calls.first() {
        Some(&(first, ..)) if !calls.iter().any(|&(start, ..)| is_in_recording(clock.ns(start))) => {
            stream.account.remark("its clock is not the host's, so its first call is put at the recording's start");
            Clock::nanoseconds(first, host.start_ns)
        }
        _ => clock,
    };
    let main_thread = host.info.number::<u32>("pid");
    let row = |(call_index, (start, duration, thread, name)): (i64, (u64, u64, Option<u32>, _))| {
        let start_ns = clock.ns(start);
        let end_ns = start_ns.saturating_add_unsigned(duration);
        let duration_ns = host.span_ns(start_ns, end_ns, &stream.account)?;
        let thread_id = thread.or(main_thread).map(i64::from);
        Some(OsRuntimeCall { kind, call_index, start_ns, end_ns, duration_ns, thread_id, name })
    };
    (0..).zip(calls).filter_map(row).collect()
}
