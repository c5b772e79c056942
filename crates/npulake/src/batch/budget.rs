//! Bounds the number and the memory of the captures that run at once.

use parking_lot::{Condvar, FairMutex, Mutex};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The memory that this process can count on: its control group's limit, or else what the machine
/// has available.
pub fn available_memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    own_group.map_or(u64::MAX, |group| group.total_memory).min(system.available_memory())
}

/// Bytes that are handed out in the order in which they are asked for.
pub(super) struct Budget {
    limit: u64,
    /// The least that is handed out.
    share: u64,
    /// Held by the thread that is next, so that small captures cannot starve a large one.
    turn: FairMutex<()>,
    used: Mutex<u64>,
    released: Condvar,
}

pub(super) struct Reservation<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(limit: u64, most_at_once: usize) -> Self {
        let limit = limit.min(u64::MAX / 2);
        Self {
            limit,
            share: (limit / most_at_once as u64).max(1),
            turn: FairMutex::default(),
            used: Mutex::default(),
            released: Condvar::new(),
        }
    }

    /// Waits until `bytes` fit, or nothing else is running.
    pub fn reserve(&self, bytes: u64) -> Reservation<'_> {
        let bytes = bytes.max(self.share);
        let _turn = self.turn.lock();
        let mut used = self.used.lock();
        let is_full = |used: &mut u64| *used > 0 && used.saturating_add(bytes) > self.limit;
        self.released.wait_while(&mut used, is_full);
        *used += bytes;
        Reservation { budget: self, bytes }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.budget.used.lock() -= self.bytes;
        self.budget.released.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn what_runs_together_fits_and_what_cannot_fit_runs_alone() {
        let (budget, running) = (&Budget::new(100, 4), &AtomicU64::new(0));
        thread::scope(|scope| {
            for bytes in [30, 40, 50, 250, 10, 90] {
                scope.spawn(move || {
                    for _ in 0..200 {
                        let _reservation = budget.reserve(bytes);
                        let others = running.fetch_add(bytes, SeqCst);
                        assert!(others == 0 || others + bytes <= 100);
                        thread::yield_now();
                        running.fetch_sub(bytes, SeqCst);
                    }
                });
            }
        });
    }
}
