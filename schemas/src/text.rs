//! Interned text: a capture has millions of rows but few distinct names.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Index;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use parking_lot::Mutex;

/// A name is repeated in every row that has it. The shapes of an operator over 10,000 tensors take a third of this.
const MAX_BYTES: usize = 1 << 20;

/// A handle to a string in [`Texts`]. Equal strings have equal handles; the default is `""`.
///
/// Handles are ordered by when they were made, which differs between runs: never let their order
/// decide an order of rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(NonZeroU32);

impl Default for Text {
    fn default() -> Self {
        Self(NonZeroU32::MIN)
    }
}

/// The strings of one capture. Reading never waits; interning takes a lock.
///
/// ```
/// let texts = npulake_schemas::Texts::default();
/// let name = texts.intern("MatMul");
/// assert_eq!(name, texts.intern("MatMul"));
/// assert_eq!(&texts[name], "MatMul");
/// ```
#[derive(Debug)]
pub struct Texts {
    strings: boxcar::Vec<Box<str>>,
    handles: Mutex<HashTable<(u64, Text)>>,
    hasher: RandomState,
    cut: AtomicUsize,
}

impl Default for Texts {
    fn default() -> Self {
        let texts = Self {
            strings: boxcar::Vec::new(),
            handles: Mutex::default(),
            hasher: RandomState::default(),
            cut: 0.into(),
        };
        texts.intern("");
        texts
    }
}

impl Texts {
    /// The handle of a string, or of its first MiB.
    pub fn intern(&self, string: &str) -> Text {
        if string.len() > MAX_BYTES {
            self.cut.fetch_add(1, Ordering::Relaxed);
        }
        self.intern_whole(&string[..string.floor_char_boundary(MAX_BYTES)])
    }

    /// How many strings [`intern`](Self::intern) has cut.
    pub fn count_cut(&self) -> usize {
        self.cut.load(Ordering::Relaxed)
    }

    /// The handle of a string that has a limit of its own, and is never cut.
    pub fn intern_whole(&self, string: &str) -> Text {
        let hash = self.hasher.hash_one(string);
        let mut handles = self.handles.lock();
        let entry = handles.entry(hash, |(_, text)| &self[*text] == string, |(hash, _)| *hash);
        let add = || (hash, Text(NonZeroU32::MIN.saturating_add(self.strings.push(string.into()) as u32)));
        entry.or_insert_with(add).get().1
    }

    /// A cache for one thread's hot loop.
    pub fn cache(&self) -> TextCache<'_> {
        TextCache { texts: self, known: HashMap::default() }
    }
}

impl Index<Text> for Texts {
    type Output = str;

    #[inline]
    fn index(&self, text: Text) -> &str {
        &self.strings[text.0.get() as usize - 1]
    }
}

/// Interns without a lock, and without a UTF-8 check, what it has seen before.
#[derive(Debug)]
pub struct TextCache<'a> {
    texts: &'a Texts,
    known: HashMap<Box<[u8]>, Text>,
}

impl TextCache<'_> {
    /// The handle of a string. Bytes that are not UTF-8 become U+FFFD.
    pub fn intern(&mut self, bytes: impl AsRef<[u8]>) -> Text {
        let bytes = bytes.as_ref();
        if let Some(text) = self.known.get(bytes) {
            return *text;
        }
        let text = self.texts.intern(&String::from_utf8_lossy(bytes));
        self.known.insert(bytes.into(), text);
        text
    }
}
