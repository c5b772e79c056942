//! Converts into memory, under a cap on time and on allocations.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{io, thread};

use arrow_array::cast::AsArray;
use arrow_array::types::{Int64Type, UInt32Type};
use arrow_array::{Array, ArrayRef, StringArray};
use npulake_convert::{Options, discover};
use npulake_schemas::{Batch, KEY_COLUMNS, Sink, Table};

/// What a conversion may allocate at once. Buffers of fixed size take most of it.
const MAX_BYTES: usize = 160 << 20;
/// A hundred times what the slowest input takes in a debug build, for a busy machine.
const MAX_TIME: Duration = Duration::from_secs(120);

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Weighing = Weighing;

/// Counts what is reserved, touched or not: a corrupt length shows here, but not in the resident size.
struct Weighing;

// SAFETY: it passes every call on to `System`.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Weighing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

/// The columns of all captures below a path, by `table.column`.
#[derive(Default)]
pub struct Tables(BTreeMap<String, Vec<ArrayRef>>);

struct Collector(Mutex<Tables>);

impl Sink for Collector {
    fn write(&self, table: &'static Table, batches: usize, batch: &(dyn Fn(usize) -> Batch + Sync)) -> io::Result<()> {
        for batch in (0..batches).map(batch) {
            let mut tables = self.0.lock().unwrap();
            for (column, values) in table.columns().skip(KEY_COLUMNS.len()).zip(batch.columns) {
                tables.0.entry(format!("{}.{}", table.name, column.name)).or_default().push(values);
            }
        }
        Ok(())
    }
}

/// Converts every capture below `input`. `what` names it if that panics, hangs or takes too much memory.
#[track_caller]
pub fn convert(input: &Path, what: &str) -> Tables {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let before = LIVE.load(Relaxed);
    PEAK.store(before, Relaxed);

    let ((done, result), input) = (mpsc::channel(), input.to_owned());
    let work = move || {
        let collector = Collector(Mutex::default());
        for capture in discover(&[input]).into_iter().flat_map(|found| found.captures) {
            capture.convert(&Options::default(), &collector).unwrap();
        }
        done.send(collector.0.into_inner().unwrap())
    };
    // Buffers are per thread, so their number must not depend on the machine.
    thread::spawn(|| POOL.install(work));
    let tables = result.recv_timeout(MAX_TIME).unwrap_or_else(|why| panic!("{what} panics or hangs ({why})"));
    let bytes = PEAK.load(Relaxed).saturating_sub(before);
    assert!(bytes <= MAX_BYTES, "{what} takes {} MiB", bytes >> 20);
    tables
}

static POOL: std::sync::LazyLock<rayon::ThreadPool> =
    std::sync::LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());

impl Tables {
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    fn arrays(&self, column: &str) -> impl Iterator<Item = &ArrayRef> {
        self.0.get(column).into_iter().flatten()
    }

    /// The number of a column's rows.
    pub fn len(&self, column: &str) -> usize {
        self.arrays(column).map(|array| array.len()).sum()
    }

    /// A column's 64-bit integers, less the nulls.
    pub fn numbers(&self, column: &str) -> Vec<i64> {
        self.arrays(column).filter_map(|array| array.as_primitive_opt::<Int64Type>()).flatten().flatten().collect()
    }

    pub fn sum(&self, column: &str) -> i64 {
        self.numbers(column).iter().sum()
    }

    /// A column's texts, less the nulls.
    pub fn texts(&self, column: &str) -> Vec<&str> {
        let texts = self.arrays(column).filter_map(|array| array.as_dictionary_opt::<UInt32Type>()?.downcast_dict());
        texts.flat_map(|texts: arrow_array::TypedDictionaryArray<_, StringArray>| texts.into_iter().flatten()).collect()
    }

    /// Asserts that `diagnostics` gives a reason.
    #[track_caller]
    pub fn says(self, reason: &str) -> Self {
        let reasons = self.texts("diagnostics.reason");
        assert!(reasons.iter().any(|given| given.contains(reason)), "no {reason:?} in {reasons:#?}");
        self
    }
}
