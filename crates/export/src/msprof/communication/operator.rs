//! An operator's tasks, read as the vendor reads them: as transfers and waits.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// A row of `comm_tasks`.
pub(super) struct Task {
    pub op: i64,
    pub plane: i64,
    pub start_ns: i64,
    pub end_ns: i64,
    pub is_master: bool,
    pub action: Action,
}

pub(super) enum Action {
    Move(Transfer),
    Wait,
    Other,
}

/// A copy, or the RDMA payloads that were posted together.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub medium: Medium,
    /// This rank and its peer, within their group.
    pub link: Option<(i64, i64)>,
    pub traffic: Traffic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    Rdma,
    Hccs,
    Pcie,
    Sio,
    Local,
    /// A copy over any other link.
    Other,
}

/// Bytes, and the time that they took. Floats hold any real sum exactly, and cannot overflow.
#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    pub bytes: f64,
    pub nanos: f64,
}

/// How the time of one plane was spent, in nanoseconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    pub elapsed: f64,
    pub transit: f64,
    pub wait: f64,
    /// The part of the wait before the first transfer.
    pub synchronization: f64,
}

pub(super) struct Operator {
    pub name: String,
    pub group: String,
    pub start_ns: i64,
    pub times: Times,
    pub transfers: Vec<Transfer>,
}

impl Operator {
    /// Takes its tasks, by plane and then by start.
    pub fn measure(&mut self, tasks: &[Task]) {
        let mut master_planes = Vec::new();
        for plane in tasks.chunk_by(|a, b| a.plane == b.plane) {
            let times = scan(plane, &mut self.transfers);
            master_planes.extend(plane.iter().find(|task| task.is_master).map(|first| (first.start_ns, times)));
        }
        // The vendor takes all from the first of them, which with FFTS+ often only copies on the chip.
        let first = master_planes.iter().min_by_key(|(start_ns, _)| start_ns).map(|(_, times)| times.elapsed);
        let busy = |times: &Times| times.transit + times.wait;
        let busiest = master_planes.iter().rev().map(|(_, times)| *times).max_by(|a, b| busy(a).total_cmp(&busy(b)));
        self.times = Times { elapsed: first.unwrap_or_default(), ..busiest.unwrap_or_default() };
    }

    pub fn is_point_to_point(&self) -> bool {
        let name = self.name.to_lowercase();
        ["hcom_send", "hcom_receive", "hcom_batchsendrecv"].iter().any(|prefix| name.starts_with(prefix))
    }
}

/// Adds a plane's transfers to the list. What runs during an RDMA transfer is part of it.
fn scan(plane: &[Task], transfers: &mut Vec<Transfer>) -> Times {
    let since_start = |time_ns: i64| time_ns.saturating_sub(plane[0].start_ns) as f64;
    let payload = |task: &Task| task.transfer().is_some_and(|it| it.medium == Medium::Rdma);
    let elapsed = plane.iter().map(|task| since_start(task.end_ns)).fold(0.0, f64::max);
    let (mut times, mut confirmed) = (Times { elapsed, ..Times::default() }, 0.0);
    for run in plane.chunk_by(|a, b| payload(a) && payload(b)) {
        let (start, end) = (since_start(run[0].start_ns), since_start(run[0].end_ns));
        match run[0].action {
            _ if start < confirmed => {}
            Action::Move(first) => {
                let traffic: Traffic = run.iter().filter_map(Task::transfer).map(|it| it.traffic).sum();
                transfers.push(Transfer { traffic, ..first });
                times.transit += if first.medium == Medium::Local { 0.0 } else { traffic.nanos };
                confirmed = if first.medium == Medium::Rdma { start + traffic.nanos } else { confirmed };
            }
            Action::Wait => {
                times.wait += end - start;
                times.synchronization += if times.transit == 0.0 { end - start } else { 0.0 };
            }
            Action::Other => {}
        }
    }
    times
}

impl Task {
    fn transfer(&self) -> Option<Transfer> {
        if let Action::Move(transfer) = self.action { Some(transfer) } else { None }
    }
}

impl Times {
    pub fn idle(&self) -> f64 {
        (self.elapsed - self.transit - self.wait).max(0.0)
    }
}

impl Traffic {
    pub fn megabytes(self) -> f64 {
        self.bytes / 1e6
    }

    pub fn gigabytes_per_s(self) -> f64 {
        ratio(self.bytes, self.nanos)
    }
}

impl Add for Traffic {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { bytes: self.bytes + other.bytes, nanos: self.nanos + other.nanos }
    }
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Traffic {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

pub(super) fn millis(nanos: f64) -> f64 {
    nanos / 1e6
}

/// To four decimals, and 0 if there is none.
pub(super) fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { (part / whole * 1e4).round() / 1e4 }
}
