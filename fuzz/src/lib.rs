//! What the fuzz targets share: sample captures on disk, and a conversion that writes nothing.

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, fs, io};

use npulake_convert::{Options, discover};
use npulake_schemas::{Batch, Sink, Table};

/// The folder in which `run.py` has laid out this run's samples.
pub static WORK: LazyLock<PathBuf> =
    LazyLock::new(|| env::var_os("NPULAKE_FUZZ_WORK").expect("start this target with run.py").into());

/// The files that this run may change, each with the sample that it is part of.
static FILES: LazyLock<Vec<(PathBuf, PathBuf)>> = LazyLock::new(|| {
    let (samples, list) = (WORK.join("samples"), fs::read_to_string(WORK.join("files.txt")).unwrap());
    list.lines().map(|file| (samples.join(file), samples.join(file.split('/').next().unwrap()))).collect()
});

/// The last panic's place, and the places of those before it.
static PANICS: LazyLock<Mutex<(String, HashSet<String>)>> = LazyLock::new(Mutex::default);

/// Builds every batch, and drops it.
struct NullSink;

impl Sink for NullSink {
    fn write(&self, _: &'static Table, batches: usize, batch: &(dyn Fn(usize) -> Batch + Sync)) -> io::Result<()> {
        (0..batches).for_each(|index| drop(batch(index)));
        Ok(())
    }
}

/// Runs before a target's first input.
pub fn init() {
    // On one thread, an input covers the same code every time.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    panic::set_hook(Box::new(|panic| {
        let (last, seen) = &mut *PANICS.lock().unwrap();
        *last = panic.location().unwrap().to_string();
        if !seen.contains(last) {
            eprintln!("{panic}");
        }
    }));
}

/// Tries one input. The first to panic at each place is kept in `findings/`, and fuzzing goes on,
/// so that a shallow fault does not hide the others.
pub fn attempt(input: &[u8], test: impl FnOnce(&[u8])) {
    if panic::catch_unwind(AssertUnwindSafe(|| test(input))).is_err() {
        let (last, seen) = &mut *PANICS.lock().unwrap();
        if seen.insert(last.clone()) {
            fs::write(WORK.join("findings").join(last.replace('/', "_")), input).unwrap();
        }
    }
}

/// Converts a sample with one file changed. The input's first two bytes choose the file, and `change`
/// gets the rest.
pub fn convert_changed(input: &[u8], change: impl FnOnce(&Path, &[u8])) {
    let Some((&choice, rest)) = input.split_first_chunk() else { return };
    let (file, sample) = &FILES[usize::from(u16::from_le_bytes(choice)) % FILES.len()];
    let original = fs::read(file).unwrap();
    change(file, rest);
    attempt(input, |_| {
        for capture in discover(&[sample]).into_iter().flat_map(|found| found.captures) {
            capture.convert(&Options::default(), &NullSink).unwrap();
        }
    });
    fs::write(file, original).unwrap();
}
