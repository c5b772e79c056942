//! Syncs a whole file system, where that is as safe as syncing our own files, and quicker.
//!
//! A small capture has some thirty files, each in another directory. Syncing them one by one
//! takes about 130 waits for the disk, and adds a third to the conversion.

use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use parking_lot::Mutex;

/// ext4 and XFS. Others, such as those behind FUSE, may return before anything is durable.
const TRUSTED_TYPES: [u64; 2] = [0xEF53, 0x5846_5342];
/// Before this Linux, `syncfs` kept write errors to itself.
const FIRST_TRUSTED_KERNEL: [u32; 2] = [5, 8];
/// With more than this unwritten, a neighbour is busy, perhaps with a checkpoint, and we would wait for it.
const MAX_UNWRITTEN_KIB: u64 = 128 << 10;

#[derive(Debug)]
pub(super) struct FileSystem {
    /// Hears of the write errors since it was opened.
    directory: File,
    started: AtomicU64,
    /// The last sync that succeeded. An error is told once and names no file, so it ends all syncs.
    finished: Mutex<Option<u64>>,
}

impl FileSystem {
    /// That of a directory, if it is trusted. Call this before writing there.
    pub fn of(directory: &Path) -> Option<Self> {
        let directory = File::open(directory).ok()?;
        let kind = rustix::fs::fstatfs(&directory).ok()?.f_type;
        let release = fs::read_to_string("/proc/sys/kernel/osrelease").ok()?;
        (TRUSTED_TYPES.contains(&(kind as u64)) && reports_errors(&release)).then(|| Self {
            directory,
            started: 0.into(),
            finished: Some(0).into(),
        })
    }

    /// Whether all that was written before the call is now durable. Threads that call during one
    /// sync share the next.
    pub fn try_sync(&self) -> bool {
        let needed = self.started.load(SeqCst) + 1;
        let mut finished = self.finished.lock();
        if finished.is_some_and(|it| it < needed) && fs::read_to_string("/proc/meminfo").is_ok_and(|it| is_quiet(&it)) {
            let number = self.started.fetch_add(1, SeqCst) + 1;
            *finished = self.sync().then_some(number);
        }
        finished.is_some_and(|it| it >= needed)
    }

    #[cfg(target_os = "linux")]
    fn sync(&self) -> bool {
        // Without a journal, ext4 may leave its inodes in the disk's cache, which any `fsync` empties.
        rustix::fs::syncfs(&self.directory).is_ok() && self.directory.sync_all().is_ok()
    }

    #[cfg(not(target_os = "linux"))]
    fn sync(&self) -> bool {
        false
    }
}

fn reports_errors(kernel_release: &str) -> bool {
    kernel_release.split(['.', '-']).map_while(|part| part.parse::<u32>().ok()).ge(FIRST_TRUSTED_KERNEL)
}

fn is_quiet(meminfo: &str) -> bool {
    let kib = |name: &str| {
        meminfo.lines().find_map(|line| line.strip_prefix(name))?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    };
    kib("Dirty:").zip(kib("Writeback:")).is_some_and(|(dirty, writing)| dirty + writing <= MAX_UNWRITTEN_KIB)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_kernels_are_not_trusted() {
        for release in ["5.8.0", "5.10.0-60.18.0.50.oe2203.aarch64\n", "6.1-rc2"] {
            assert!(reports_errors(release), "{release}");
        }
        for release in ["4.19.90-2107.6.0.0098.oe1.aarch64\n", "5.4.0-150-generic", ""] {
            assert!(!reports_errors(release), "{release}");
        }
    }

    #[test]
    fn a_machine_with_much_to_write_is_left_alone() {
        let meminfo = |dirty, writing| format!("Dirty:  {dirty} kB\nWriteback:  {writing} kB\nWritebackTmp:  0 kB\n");
        assert!(is_quiet(&meminfo(900, 0)));
        assert!(!is_quiet(&meminfo(900_000, 0)) && !is_quiet(&meminfo(0, 900_000)) && !is_quiet("MemFree:  1 kB"));
    }

    #[test]
    fn after_an_error_no_sync_counts() {
        // A pipe cannot be synced.
        let directory = File::from(std::os::fd::OwnedFd::from(std::io::pipe().unwrap().0));
        let file_system = FileSystem { directory, started: 0.into(), finished: Some(0).into() };
        assert!(!file_system.try_sync() && !file_system.try_sync());
        assert!(file_system.started.into_inner() <= 1);
    }
}
