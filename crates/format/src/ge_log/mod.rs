//! The memory lines that GE's dynamic-shape executor logs at level INFO.
//!
//! ```
//! use npulake_format::ge_log::{Event, Line, Message};
//!
//! let text = "[INFO] GE(41,python3):2026-03-02-09:15:00.120.345 [memory_kernel.cc:385]47 Trace:\
//!             [KernelTrace][FreeMem_add_7][MEM]Free memory at stream 0, address 0x12c000";
//! let line = Line::parse(text.as_bytes()).unwrap();
//! let message = Message::parse(line.message).unwrap().unwrap();
//! assert_eq!((line.process, message.event, message.address), (41, Event::Free, Some(0x12c000)));
//! ```

use crate::log_text::Cursor;

/// A line of CANN's log, from any module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prefix<'a> {
    /// The module, such as `GE`.
    pub module: &'a [u8],
    /// The process.
    pub process: i64,
    /// The process's name.
    pub process_name: &'a [u8],
    /// The stamp, and all after it.
    rest: &'a [u8],
}

impl<'a> Prefix<'a> {
    /// Reads a line's prefix. On stdout, a launcher's label or a progress bar can come before it.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        memchr::memchr_iter(b']', line).find_map(|level_end| {
            let mut cursor = Cursor(&line[level_end..]);
            let name = cursor.skip("] ")?.0;
            let (module, rest) = name.split_at(name.iter().position(|it| !it.is_ascii_uppercase())?);
            let mut cursor = Cursor(rest);
            let process = cursor.skip("(")?.decimal()?;
            let process_name = cursor.skip(",")?.until(b')')?;
            Some(Self { module, process, process_name, rest: cursor.skip(":")?.0 })
        })
    }
}

/// A line of GE that has a thread and a function, as all memory lines do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line<'a> {
    /// The process.
    pub process: i64,
    /// The process's name.
    pub process_name: &'a [u8],
    /// Microseconds since 1970 on the host's local clock; `None` if the stamp is no date.
    pub local_us: Option<i64>,
    /// The OS thread.
    pub thread: Option<i64>,
    /// What follows the function.
    pub message: &'a [u8],
}

impl<'a> Line<'a> {
    /// `None` for any other line.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        Self::after(Prefix::parse(line)?)
    }

    /// Reads on from a line's prefix.
    pub fn after(prefix: Prefix<'a>) -> Option<Self> {
        let Prefix { module: b"GE", process, process_name, rest } = prefix else { return None };
        let mut cursor = Cursor(rest);
        let local_us = stamp(Cursor(cursor.until(b' ')?));
        while cursor.skip("[").is_some() {
            cursor.until(b']')?;
            cursor.0 = cursor.0.trim_ascii_start();
        }
        let thread = cursor.decimal();
        let tags = memchr::memchr(b'[', cursor.0)?;
        Some(Self { process, process_name, local_us, thread, message: &cursor.0[tags..] })
    }
}

/// Reads `YYYY-MM-DD-hh:mm:ss.mmm.uuu`.
fn stamp(mut cursor: Cursor) -> Option<i64> {
    let mut part = |before, range: std::ops::Range<i64>| cursor.skip(before)?.decimal().filter(|it| range.contains(it));
    let (year, month, day) = (part("", 1970..2200)?, part("-", 1..13)?, part("-", 1..32)?);
    let seconds = part("-", 0..24)? * 3600 + part(":", 0..60)? * 60 + part(":", 0..61)?;
    let micros = part(".", 0..1000)? * 1000 + part(".", 0..1000)?;
    // In a year that starts in March, the leap day comes last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469;
    Some((days * 86_400 + seconds) * 1_000_000 + micros)
}

macro_rules! events {
    ($($(#[$doc:meta])+ $event:ident = $name:literal,)+) => {
        /// What a memory line reports.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Event {
            $($(#[$doc])+ $event,)+
        }

        impl Event {
            /// Its name in `ge_memory_log`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$event => $name,)+
                }
            }
        }
    };
}

events! {
    /// A stream holds a new block.
    Alloc = "alloc",
    /// A reference is about to be dropped. This releases nothing, except in the dialect of 2023.
    Free = "free",
    /// A logical stream runs on a runtime stream.
    StreamMap = "stream_map",
    /// A stream is done with a block, but thinks that another is not.
    LocalRecycle = "local_recycle",
    /// All streams are done with a block, which is parked away from its birth stream.
    BorrowRecycle = "borrow_recycle",
    /// A block is back in its pool.
    BirthRecycle = "birth_recycle",
    /// Another stream takes a reference to a block.
    Wander = "wander",
    /// A stream tells another that it is done with a block.
    RecyclingSent = "recycling_sent",
    /// The other stream learns it.
    RecyclingReceived = "recycling_received",
    /// A parked block leaves for its birth stream.
    MigrationSent = "migration_sent",
    /// It arrives.
    MigrationReceived = "migration_received",
    /// A stream's pool takes a chunk.
    PoolExpand = "pool_expand",
    /// A stream's pool gives a chunk back.
    PoolShrink = "pool_shrink",
    /// A stream records an event.
    EventSent = "event_sent",
    /// A stream waits for one.
    EventWaited = "event_waited",
    /// A memory notice of a kind that GE does not print yet is sent.
    OtherSent = "other_sent",
    /// Such a notice is received.
    OtherReceived = "other_received",
}

/// Each message's opening words, and the rest of it, which may be followed by anything. `%s` and
/// `%d` are streams, `%e` an event, `%n` bytes, `%A` an address, `%R` a runtime stream, `%p` any
/// other pointer and `%w` a word. The first pattern that fits counts.
const PATTERNS: &[(Event, &str, &str)] = &[
    (Event::Alloc, "Alloc memory at stream ", "%s, block %p, address %A, size %n"),
    (Event::Free, "Free memory at stream ", "%s, address %A"),
    (Event::BirthRecycle, "Recycle memory at stream ", "%s, address %A"),
    (Event::LocalRecycle, "Local-recycle memory at stream ", "%s, address %A"),
    (Event::BorrowRecycle, "Borrow-recycle memory at stream ", "%s, address %A"),
    (Event::Wander, "Memory wandering from stream ", "%s to %d, address %A"),
    (Event::RecyclingSent, "Send memory recycling event ", "from stream %s, event id %e, address %A"),
    (Event::RecyclingReceived, "Wait memory recycling event ", "at stream %s, event id %e, address %A"),
    (Event::MigrationSent, "Send memory migration event ", "from stream %s, event id %e, address %A"),
    (Event::MigrationReceived, "Wait memory migration event ", "at stream %s, event id %e, address %A"),
    (Event::OtherSent, "Send memory ", "%w event from stream %s, event id %e, address %A"),
    (Event::OtherReceived, "Wait memory ", "%w event at stream %s, event id %e, address %A"),
    (Event::PoolExpand, "Expand memory pool at stream ", "%R, address %A, size %n"),
    (Event::PoolShrink, "Shrink memory pool at stream ", "%R, address %A"),
    (Event::EventSent, "Sent event ", "%e RT event %p from stream %s"),
    (Event::EventWaited, "Waited event ", "%e RT event %p at stream %s"),
    (Event::StreamMap, "Get rts stream ", "%R from logical stream %s"),
    // The dialect of 2023, which has one stream.
    (Event::Alloc, "Alloc memory block ", "%p, address %A, size = %n"),
    (Event::Alloc, "Alloc memory block ", "%p, address = %A, size = %n"),
    (Event::Free, "Free memory, address ", "%A"),
];

/// A memory line's message. A field that its event does not have is `None`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Message<'a> {
    /// What happened.
    pub event: Event,
    /// The executor's kernel, as `<type>_<node>_<number>`; empty if none is named.
    pub kernel: &'a [u8],
    /// The logical stream that acts; -1 for a tensor outside the streams' allocators.
    pub stream: Option<i32>,
    /// The stream that a block wanders to.
    pub target_stream: Option<i32>,
    /// The logical event.
    pub event_id: Option<i64>,
    /// The runtime's stream; 0 for `(nil)`.
    pub runtime_stream: Option<u64>,
    /// The block's or chunk's address; 0 for an empty tensor.
    pub address: Option<u64>,
    /// The block's or chunk's size in bytes.
    pub size: Option<i64>,
    /// What follows the pattern.
    tail: &'a [u8],
}

/// A message that starts like a memory line, but does not go on like one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Garbled;

impl<'a> Message<'a> {
    /// Reads a [`Line`]'s message. `None` if it is about something else.
    pub fn parse(message: &'a [u8]) -> Option<Result<Self, Garbled>> {
        let mut cursor = Cursor(message);
        let kernel = if cursor.skip("[KernelTrace][").is_some() { Some(bracketed(&mut cursor)?) } else { None };
        cursor.skip("[MEM]").map(drop).or(kernel.map(drop))?;
        let first = *cursor.0.first()?;
        let mut outcome = None;
        for &(event, opening, pattern) in PATTERNS.iter().filter(|(_, opening, _)| opening.as_bytes()[0] == first) {
            let Some(rest) = cursor.0.strip_prefix(opening.as_bytes()) else { continue };
            match Self::fit(event, kernel.unwrap_or_default(), pattern, Cursor(rest)) {
                Some(message) => return Some(Ok(message)),
                None => outcome = Some(Err(Garbled)),
            }
        }
        outcome
    }

    fn fit(event: Event, kernel: &'a [u8], pattern: &str, mut cursor: Cursor<'a>) -> Option<Self> {
        let (stream, target_stream, event_id, runtime_stream, address, size, tail) = Default::default();
        let mut it = Self { event, kernel, stream, target_stream, event_id, runtime_stream, address, size, tail };
        let mut pattern = pattern.bytes();
        while let Some(byte) = pattern.next() {
            if byte != b'%' {
                cursor.0 = cursor.0.strip_prefix(&[byte])?;
                continue;
            }
            match pattern.next()? {
                b's' => it.stream = Some(cursor.signed()?.try_into().ok()?),
                b'd' => it.target_stream = Some(cursor.signed()?.try_into().ok()?),
                b'e' => it.event_id = Some(cursor.signed()?),
                b'n' => it.size = Some(cursor.decimal()?),
                b'A' => it.address = Some(cursor.pointer()?),
                b'R' => it.runtime_stream = Some(cursor.pointer()?),
                b'p' => _ = cursor.pointer()?,
                _ => cursor.0 = &cursor.0[memchr::memchr(b' ', cursor.0)?..],
            }
        }
        Some(Self { tail: cursor.0, ..it })
    }

    /// The bytes that were asked for, where the size is rounded up.
    pub fn tensor_size(&self) -> Option<i64> {
        Cursor(self.tail).skip(", tensor size ")?.decimal()
    }

    /// Whether an allocated block is one of the model's outputs, which comes from no stream's pool.
    pub fn is_model_output(&self) -> bool {
        self.tail.starts_with(b", as model out memory")
    }

    /// Whether an allocated block is host memory.
    pub fn is_on_host(&self) -> bool {
        self.kernel.starts_with(b"AllocMemHost")
    }
}

/// The text up to the bracket that closes an open one. A node's name may hold brackets itself.
fn bracketed<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let (text, mut depth) = (cursor.0, 1);
    let end = memchr::memchr2_iter(b'[', b']', text).find(|&at| {
        depth += if text[at] == b'[' { 1 } else { -1 };
        depth == 0
    })?;
    cursor.0 = &text[end + 1..];
    Some(&text[..end])
}

/// The process whose log is rotated into a file named `plog-<pid>_<stamp>.log`.
pub fn process_of_file(name: &str) -> Option<i64> {
    name.strip_prefix("plog-")?.strip_suffix(".log")?.split_once('_')?.0.parse().ok()
}

#[cfg(test)]
mod tests;
