//! The host's own samplers. They write text.

pub(super) mod cpu;
pub(super) mod disk;
pub(super) mod memory;
pub(super) mod network;
pub(super) mod os_runtime;

use npulake_format::host_usage::sample_time;

use crate::diagnostics::{Account, LeftOut};
use crate::sources::raw::{Directory, Stream};

/// The lines that follow one `time` line.
trait Sample: Sized {
    fn new(time_ns: i64) -> Self;
}

/// Shows `finish` each sample of a stream, in order. `add` takes in one of its lines, or fails.
fn each_sample<S: Sample>(
    host: &Directory,
    stream: &Stream,
    mut add: impl FnMut(&mut S, &str) -> Result<(), Misfit>,
    mut finish: impl FnMut(S),
) {
    let mut current = None;
    stream.lines(|line| {
        let next = match (sample_time(line), &mut current) {
            (Some(time), _) => host.checked_ns(host.host_monotonic.ns(time), &stream.account).map(S::new),
            (None, Some(sample)) => match add(sample, line) {
                Ok(()) => return,
                Err(Misfit::Unreadable) => return stream.account.leave_out(1, LeftOut::GARBLED),
                Err(Misfit::OfNextSample) => None,
            },
            (None, None) => None,
        };
        if next.is_none() && sample_time(line).is_none() {
            stream.account.lose(1, "of a sample without a time");
        }
        std::mem::replace(&mut current, next).map(&mut finish);
    });
    current.map(finish);
}

/// Why a line is no part of a sample.
enum Misfit {
    Unreadable,
    /// The sample has such a line already, so a `time` line is lost.
    OfNextSample,
}

/// Counts a line of another program's output that holds no data. Such programs print all kinds of
/// notices, so only what is not even text is damage.
fn pass_over(line: &str, reason: &'static str, account: &Account) {
    if line.contains(|c: char| c == char::REPLACEMENT_CHARACTER || c.is_control() && c != '\t') {
        account.leave_out(1, LeftOut::GARBLED);
    } else {
        account.skip(1, reason);
    }
}
