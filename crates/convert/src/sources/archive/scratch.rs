//! Where archives are unpacked, and for how long.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tempfile::TempDir;

use super::unpack::{Summary, stem_of, unpack};

/// How much stays unpacked in case it is needed again, besides the latest archive and those in use.
const KEPT_BYTES: u64 = 1 << 30;

/// The scratch folder of all archives. It is deleted with the last of them.
#[derive(Debug)]
struct Scratch {
    folder: TempDir,
    archives: AtomicUsize,
    /// The oldest first.
    kept: Mutex<VecDeque<Arc<Unpacked>>>,
}

/// An archive that is always unpacked to the same place, so that paths into it stay good.
#[derive(Debug)]
pub(super) struct Archive {
    pub path: PathBuf,
    pub root: PathBuf,
    current: Arc<Mutex<Weak<Unpacked>>>,
    scratch: Arc<Scratch>,
}

/// An archive's files, which are deleted when this is dropped.
#[derive(Debug)]
pub(super) struct Unpacked {
    pub summary: Summary,
    root: PathBuf,
    current: Arc<Mutex<Weak<Unpacked>>>,
}

impl Scratch {
    fn shared() -> Result<Arc<Self>, String> {
        static SHARED: Mutex<Weak<Scratch>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock();
        if let Some(scratch) = shared.upgrade() {
            return Ok(scratch);
        }
        let folder =
            TempDir::with_prefix("npulake-").map_err(|error| format!("no scratch folder in TMPDIR ({error})"))?;
        let scratch = Arc::new(Self { folder, archives: AtomicUsize::new(0), kept: Mutex::default() });
        *shared = Arc::downgrade(&scratch);
        Ok(scratch)
    }

    fn keep(&self, latest: &Arc<Unpacked>) {
        let mut kept = self.kept.lock();
        let mut bytes = kept.iter().map(|unpacked| unpacked.summary.bytes).sum::<u64>();
        while let Some(oldest) = kept.pop_front_if(|_| bytes > KEPT_BYTES) {
            bytes -= oldest.summary.bytes;
        }
        kept.push_back(latest.clone());
    }
}

impl Archive {
    pub fn new(path: &Path) -> Result<Arc<Self>, String> {
        let scratch = Scratch::shared()?;
        let own = scratch.folder.path().join(scratch.archives.fetch_add(1, Ordering::Relaxed).to_string());
        // The name matters if a capture was packed without its directory.
        let root = own.join(stem_of(path).filter(|stem| !stem.starts_with('.')).unwrap_or("archive"));
        Ok(Arc::new(Self { path: path.into(), root, current: Arc::default(), scratch }))
    }

    /// Unpacks it, unless it still is.
    pub fn unpack(&self) -> Result<Arc<Unpacked>, String> {
        let mut current = self.current.lock();
        if let Some(unpacked) = current.upgrade() {
            return Ok(unpacked);
        }
        clear(&self.root);
        let summary = unpack(&self.path, &self.root).inspect_err(|_| clear(&self.root))?;
        let unpacked = Arc::new(Unpacked { summary, root: self.root.clone(), current: self.current.clone() });
        *current = Arc::downgrade(&unpacked);
        // Keeping it may drop another archive's files, which takes that archive's lock.
        drop(current);
        self.scratch.keep(&unpacked);
        Ok(unpacked)
    }
}

impl Drop for Unpacked {
    fn drop(&mut self) {
        let current = self.current.lock();
        // Another thread may have unpacked it again already.
        if current.strong_count() == 0 {
            clear(&self.root);
        }
    }
}

fn clear(folder: &Path) {
    // What is left goes with the whole scratch folder.
    let _ = fs::remove_dir_all(folder);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_that_made_room_comes_back_at_the_same_place() {
        let folder = TempDir::new().unwrap();
        let mut tar = tar::Builder::new(fs::File::create(folder.path().join("a.tar")).unwrap());
        let mut header = tar::Header::new_gnu();
        header.set_size(4);
        tar.append_data(&mut header, "file", &b"data"[..]).unwrap();
        tar.finish().unwrap();

        let archive = Archive::new(&folder.path().join("a.tar")).unwrap();
        archive.unpack().unwrap();
        assert!(archive.root.join("file").exists());
        for _ in 0..2 {
            let summary = Summary { bytes: KEPT_BYTES + 1, ..Summary::default() };
            let large = Unpacked { summary, root: folder.path().join("large"), current: Arc::default() };
            archive.scratch.keep(&Arc::new(large));
        }
        assert!(!archive.root.exists());
        archive.unpack().unwrap();
        assert_eq!(fs::read(archive.root.join("file")).unwrap(), b"data");

        let scratch = archive.scratch.folder.path().to_owned();
        drop(archive);
        assert!(!scratch.exists());
    }
}
