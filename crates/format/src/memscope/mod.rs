//! msMemScope's dumps. CSV files and databases have the same columns, so a row is read from text.
//!
//! ```
//! use npulake_format::memscope::{Event, Row};
//!
//! let attributes = "{addr:0x10,size:-512,total:2048,used:0}";
//! let cells = ["7", "FREE", "PTA", "N/A", "1746006014361575", "1", "2", "0", "16", attributes, "", "", "", ""];
//! let row = Row::parse(cells).unwrap();
//! assert_eq!((row.event, row.size, row.time_ns), (Event::Free, Some(512), 1_746_006_014_361_575_000));
//! ```

mod attributes;

pub use self::attributes::Attributes;
use crate::whole_number;

/// The names of the table of events, the newer first. Files start with them too.
pub const TABLES: [&str; 2] = ["memscope_dump", "leaks_dump"];

/// The columns of all layouts, each as its possible names, joined by `|`.
pub const COLUMNS: [&str; 14] = [
    "ID|Record Index",
    "Event",
    "Event Type",
    "Name",
    "Timestamp(ns)|Timestamp(us)",
    "Process Id",
    "Thread Id",
    "Device Id",
    "Ptr|Addr",
    "Attr",
    "Call Stack(Python)",
    "Size(byte)",
    "Total Allocated(byte)",
    "Total Reserved(byte)",
];

/// What the files and tables of the Python trace start with.
pub const TRACE_PREFIX: &str = "python_trace_";

/// The columns of the Python trace.
pub const TRACE_COLUMNS: [&str; 5] = ["FuncInfo", "StartTime(ns)", "EndTime(ns)", "Thread Id", "Process Id"];

/// The name of the mstx range that marks a step.
pub const STEP_RANGE: &str = "step start";

/// The owner of the blocks of torch_npu's workspace allocator, which are written as `PTA` too.
pub const WORKSPACE_OWNER: &str = "PTA_WORKSPACE";

/// What a row reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// A block is allocated.
    Malloc,
    /// A block is released.
    Free,
    /// An operator reads or writes a tensor.
    Access,
    /// An operator of ATEN or ATB begins.
    OperatorStart,
    /// It ends.
    OperatorEnd,
    /// An mstx mark.
    Mark,
    /// An mstx range begins.
    RangeStart,
    /// It ends.
    RangeEnd,
    /// The step whose number is the row's name ends.
    StepEnd,
    /// Anything else.
    Other,
}

/// Where an event took place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Device {
    Npu(i32),
    Host,
    Unknown,
}

/// Why a row cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// Its time is in scientific notation, with most digits gone.
    RoundedTime,
    /// Its time is no whole number.
    Time,
    /// Its attributes are in neither of their forms.
    Attributes,
}

/// One event, from any layout. An absent text is empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Row<'a> {
    /// Orders the events of one process and instant.
    pub id: Option<i64>,
    /// What it reports.
    pub event: Event,
    /// The column `Event`.
    pub event_name: &'a str,
    /// The column `Event Type`: for an allocation or release, the allocator.
    pub event_type: &'a str,
    /// The operator, kernel or message.
    pub name: &'a str,
    /// Its Unix time.
    pub time_ns: i64,
    /// The process.
    pub process: Option<u32>,
    /// The OS thread.
    pub thread: Option<u32>,
    /// The device.
    pub device: Device,
    /// The block's or tensor's address.
    pub address: Option<u64>,
    /// Its size, without a sign.
    pub size: Option<i64>,
    /// The pool's live bytes afterwards.
    pub allocated: Option<i64>,
    /// The pool's reserved bytes afterwards.
    pub reserved: Option<i64>,
    /// The column `Attr`.
    pub attribute_text: &'a str,
    /// What it says about a block or an access.
    pub attributes: Attributes<'a>,
    /// The Python frames, a line each, the innermost first.
    pub python_stack: &'a str,
}

impl<'a> Row<'a> {
    /// Reads the cells of [`COLUMNS`].
    pub fn parse(cells: [&'a str; 14]) -> Result<Self, Flaw> {
        let [id, event_name, event_type, name, time, process, thread, device, address, text, stack, size, used, total] =
            cells.map(present);
        let (event, event_type) = match (event_name, event_type) {
            ("MALLOC", pool) => (Event::Malloc, pool),
            ("FREE", pool) => (Event::Free, pool),
            ("ACCESS", _) => (Event::Access, event_type),
            ("OP_LAUNCH", "ATEN_START" | "ATB_START") => (Event::OperatorStart, event_type),
            ("OP_LAUNCH", "ATEN_END" | "ATB_END") => (Event::OperatorEnd, event_type),
            ("MSTX" | "mstx", "Mark") => (Event::Mark, event_type),
            ("MSTX" | "mstx", "Range_start") => (Event::RangeStart, event_type),
            ("MSTX" | "mstx", "Range_end") => (Event::RangeEnd, event_type),
            ("SYSTEM", "STEP") => (Event::StepEnd, event_type),
            // The first layout.
            ("malloc", _) => (Event::Malloc, "HAL"),
            ("free", _) => (Event::Free, "HAL"),
            ("pytorch", "malloc") => (Event::Malloc, "PTA"),
            ("pytorch", "free") => (Event::Free, "PTA"),
            _ => (Event::Other, event_type),
        };
        let attributes = match event {
            Event::Malloc | Event::Free | Event::Access => Attributes::parse(text).ok_or(Flaw::Attributes)?,
            _ => Attributes::default(),
        };
        let number = |key: &attributes::Value, cell: &str| whole_number::<i64>(key.as_ref().map_or(cell, |it| &it.0));
        Ok(Self {
            id: whole_number(id),
            event,
            event_name,
            event_type,
            name: name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name),
            time_ns: time_ns(time)?,
            process: whole_number(process),
            thread: whole_number(thread),
            device: match device {
                "host" | "cpu" | "-1" | "-1.0" => Device::Host,
                _ => whole_number::<u16>(device).map_or(Device::Unknown, |id| Device::Npu(id.into())),
            },
            // A spreadsheet rounds a decimal address in its own cell, but not inside the attributes.
            address: attributes.addr.as_ref().and_then(|it| pointer(&it.0)).or(pointer(address)),
            size: number(&attributes.size, size).and_then(i64::checked_abs),
            allocated: number(&attributes.used, used).filter(|&bytes| bytes >= 0),
            reserved: number(&attributes.total, total).filter(|&bytes| bytes >= 0),
            attribute_text: text,
            attributes,
            python_stack: stack,
        })
    }

    /// The innermost Python frame that is the program's own, not the tracer's.
    pub fn python_frame(&self) -> Option<&'a str> {
        const TRACER: [&str; 3] = ["/msmemscope/aten_collection.py", "/msleaks/aten_collection.py", "/torch/_ops.py"];
        let mut frames = self.python_stack.lines().map(|frame| frame.trim_matches(['"', ' ']));
        frames.find(|frame| !frame.is_empty() && !TRACER.iter().any(|file| frame.contains(file)))
    }
}

/// A cell's text; empty if it has no value.
pub fn present(cell: &str) -> &str {
    Some(cell.trim_ascii()).filter(|&text| text != "N/A").unwrap_or_default()
}

/// Reads a time, whose unit only its size tells: some files have microseconds under `(ns)`.
pub fn time_ns(cell: &str) -> Result<i64, Flaw> {
    const MIN_NS: i64 = 10i64.pow(17);
    match whole_number::<i64>(cell) {
        Some(time @ ..MIN_NS) => Ok(time.saturating_mul(1000)),
        Some(time) => Ok(time),
        None if cell.contains("E+") || cell.contains("e+") => Err(Flaw::RoundedTime),
        None => Err(Flaw::Time),
    }
}

fn pointer(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| whole_number(text), |digits| u64::from_str_radix(digits, 16).ok())
}
