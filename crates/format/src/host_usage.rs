//! The text that the host's samplers write: copies of `/proc`, and the output of `iotop`,
//! `perf trace` and `ltrace`. Times are the host's monotonic nanoseconds unless they say otherwise.

/// A line of a stream whose samples each begin with `time <ns>`.
pub fn sample_time(line: &str) -> Option<u64> {
    line.trim_start().strip_prefix("time ")?.trim().parse().ok()
}

/// The line of `/proc/uptime`, in nanoseconds.
pub fn uptime_ns(line: &str) -> Option<u64> {
    let [uptime, _idle] = fields(line)?;
    scaled(uptime, 9)
}

/// A thread's `stat` file in `/proc`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ThreadStat<'a> {
    /// The thread.
    pub thread: u32,
    /// Its name, which may hold blanks and brackets.
    pub name: &'a str,
    /// How long it has run, in user and kernel mode.
    pub jiffies: u64,
    /// The CPU that it last ran on.
    pub cpu: u16,
}

impl<'a> ThreadStat<'a> {
    /// The stream's stem.
    pub const STREAM: &'static str = "host_cpu.data";

    /// Parses a line.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (thread, rest) = line.split_once('(')?;
        let (name, rest) = rest.rsplit_once(')')?;
        let rest: [_; 37] = fields(rest)?;
        let jiffies = rest[11].parse::<u64>().ok()?.checked_add(rest[12].parse().ok()?)?;
        Some(Self { thread: thread.trim().parse().ok()?, name, jiffies, cpu: rest[36].parse().ok()? })
    }
}

/// A time, followed by the process's `statm` file in `/proc`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MemorySample {
    /// When it was taken.
    pub time: u64,
    /// The pages that are in RAM.
    pub resident_pages: u32,
}

impl MemorySample {
    /// The stream's stem.
    pub const STREAM: &str = "host_mem.data";

    /// Parses a line.
    pub fn parse(line: &str) -> Option<Self> {
        let [time, _virtual_pages, resident_pages] = fields(line)?;
        Some(Self { time: time.parse().ok()?, resident_pages: resident_pages.parse().ok()? })
    }
}

/// The process's line in the output of `iotop`. Its own time has whole seconds only.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DiskSample {
    /// Bytes read per second.
    pub read: f64,
    /// Bytes written per second.
    pub written: f64,
    /// The percentages of time spent on swapping in and on waiting for I/O, if the kernel counts them.
    pub waits: Option<(f64, f64)>,
}

impl DiskSample {
    /// The stream's stem.
    pub const STREAM: &str = "host_disk.data";

    /// The line that gives the time of the first sample.
    pub fn start_time(line: &str) -> Option<u64> {
        line.trim_start().strip_prefix("start_time")?.trim().parse().ok()
    }

    /// Whether a line is about a process, unlike headings and totals.
    pub fn is_sample(line: &str) -> bool {
        fields(line).is_some_and(|[_, process]| process.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// Parses a line.
    pub fn parse(line: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<f64>().ok().filter(|number| (0.0..1e15).contains(number));
        let rate = |value, unit| {
            let bytes = match unit {
                "B/s" => 1,
                "M/s" => 1 << 20,
                "G/s" => 1 << 30,
                _ => 1 << 10,
            };
            Some(number(value)? * f64::from(bytes))
        };
        let [_, _, _, _, read, read_unit, written, write_unit] = fields(line)?;
        let waits = fields::<11>(line).and_then(|[.., swap_in, _, io]| number(swap_in).zip(number(io)));
        Some(Self { read: rate(read, read_unit)?, written: rate(written, write_unit)?, waits })
    }
}

/// An interface's line of `/proc/net/dev`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InterfaceCounters<'a> {
    /// The interface.
    pub name: &'a str,
    /// The bytes that it has received.
    pub received: u64,
    /// The bytes that it has sent.
    pub sent: u64,
}

impl<'a> InterfaceCounters<'a> {
    /// The stream's stem.
    pub const STREAM: &'static str = "host_network.data";

    /// Whether a line is one of the file's two headings.
    pub fn is_heading(line: &str) -> bool {
        line.contains('|')
    }

    /// Parses a line.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (name, counters) = line.rsplit_once(':')?;
        let counters: [_; 11] = fields(counters)?;
        Some(Self { name: name.trim(), received: counters[0].parse().ok()?, sent: counters[8].parse().ok()? })
    }
}

/// A call that has returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OsCall<'a> {
    /// The calling thread. `perf` leaves it out if it traces only one.
    pub thread: Option<u32>,
    /// When it began, by the tracer's clock.
    pub start_ns: u64,
    /// How long it took.
    pub duration_ns: u64,
    /// The function.
    pub name: &'a str,
}

impl<'a> OsCall<'a> {
    /// The stem of the stream that `perf trace` writes.
    pub const SYSCALLS: &'static str = "host_syscall.data";
    /// The stem of the stream that `ltrace` writes.
    pub const PTHREAD_CALLS: &'static str = "host_pthreadcall.data";

    /// Parses `<start ms> (<duration> ms): [<command>/<thread> ]<name>(...`.
    pub fn syscall(line: &'a str) -> Option<Self> {
        let (start, rest) = line.split_once('(')?;
        let (duration, rest) = rest.split_once("ms):")?;
        // A command may hold blanks, slashes and brackets.
        let after_slash = |(at, _)| {
            let (thread, call) = rest[at + 1..].split_once(' ')?;
            Some((Some(thread.parse().ok()?), function(call)?))
        };
        let (thread, name) = rest.match_indices('/').find_map(after_slash).or_else(|| Some((None, function(rest)?)))?;
        Some(Self { thread, start_ns: scaled(start.trim(), 6)?, duration_ns: scaled(duration.trim(), 6)?, name })
    }

    /// Parses `[pid <thread>] <Unix seconds> <caller>-><name>(... <<seconds>>`, or the line on which
    /// such a call resumes.
    pub fn pthread_call(line: &'a str) -> Option<Self> {
        let [_, thread, start, call, resumed] = fields(line)?;
        let duration = line.split_ascii_whitespace().next_back()?.strip_prefix('<')?.strip_suffix('>')?;
        Some(Self {
            thread: Some(thread.trim_end_matches(']').parse().ok()?),
            start_ns: scaled(start, 9)?,
            duration_ns: scaled(duration, 9)?,
            name: call.split_once("->").map_or(Some(resumed), |(_, call)| function(call))?,
        })
    }
}

/// The name in `name(...`, which `perf` may put after `... [continued]:`.
fn function(call: &str) -> Option<&str> {
    let name = call.split_once('(')?.0.trim_start().trim_start_matches("... [continued]: ");
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')).then_some(name)
}

/// The first `N` fields between blanks.
fn fields<const N: usize>(line: &str) -> Option<[&str; N]> {
    let mut rest = line.split_ascii_whitespace();
    let fields = std::array::from_fn(|_| rest.next().unwrap_or_default());
    (fields.last() != Some(&"")).then_some(fields)
}

/// A decimal fraction times ten to the power of `digits`. A double would round a Unix time.
fn scaled(decimal: &str, digits: usize) -> Option<u64> {
    let (whole, fraction) = decimal.split_once('.')?;
    let mut digits = whole.chars().chain(fraction.chars().chain(std::iter::repeat('0')).take(digits));
    digits.try_fold(0u64, |value, digit| value.checked_mul(10)?.checked_add(digit.to_digit(10)?.into()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_threads_name_may_hold_blanks_and_brackets() {
        let line = format!("7 (pt (data) 1) S{} 30 12{} 5 0", " 0".repeat(10), " 0".repeat(23));
        assert_eq!(ThreadStat::parse(&line), Some(ThreadStat { thread: 7, name: "pt (data) 1", jiffies: 42, cpu: 5 }));
    }

    #[test]
    fn a_wide_counter_may_touch_its_interfaces_name() {
        let counters = InterfaceCounters::parse("eth0:1234567890 1 0 0 0 0 0 0 99 1 0 0 0 0 0 0");
        assert_eq!(counters, Some(InterfaceCounters { name: "eth0", received: 1_234_567_890, sent: 99 }));
    }

    #[test]
    fn syscalls_with_and_without_a_command() {
        let call = |line| OsCall::syscall(line).map(|call| (call.thread, call.start_ns, call.duration_ns, call.name));
        assert_eq!(call("1.5 ( 0.002 ms): a/b (c)/42 read(fd: 3) = 0"), Some((Some(42), 1_500_000, 2000, "read")));
        assert_eq!(call("1.5 ( 0.002 ms): openat(filename: /a/1 b) = 0"), Some((None, 1_500_000, 2000, "openat")));
        assert_eq!(call("1.0 (2.0 ms): a/4  ... [continued]: futex()) = 0").map(|call| call.3), Some("futex"));
        assert_eq!(call("  ? (      ): a/4  ... [continued]: futex()) = 0"), None);
    }

    #[test]
    fn a_pthread_call_counts_once_it_has_returned() {
        assert_eq!(OsCall::pthread_call("[pid 4] 1.5 a.so->pthread_join(0x1, 0 <unfinished ...>"), None);
        let resumed = OsCall::pthread_call("[pid 4] 1767323045.701237 <... pthread_join resumed> ) = 0 <0.25>");
        let start_ns = 1_767_323_045_701_237_000;
        assert_eq!(resumed, Some(OsCall { thread: Some(4), start_ns, duration_ns: 250_000_000, name: "pthread_join" }));
    }

    proptest! {
        #[test]
        fn no_line_panics(line in r"([0-9]{1,22}|[ .()/:<>é]|ms\):|->){0,40}") {
            let _ = (ThreadStat::parse(&line), DiskSample::parse(&line), InterfaceCounters::parse(&line));
            let _ = (OsCall::syscall(&line), OsCall::pthread_call(&line), uptime_ns(&line));
        }
    }
}
