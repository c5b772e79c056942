//! MSPTI's activity records, in the forms in which msMonitor and the sample programs write them.
//!
//! ```
//! use npulake_format::mspti::{Kind, Record};
//!
//! let line = br#"{"deviceId":0,"endNs":1772442900000250001,"kind":"Kernel","name":"Add"}"#;
//! let record = Record::from_json(line).unwrap();
//! assert_eq!((record.kind, record.end_ns), (Kind::Kernel, Some(1_772_442_900_000_250_001)));
//! ```

mod sample;

use serde::Deserialize;

use crate::Str;

/// What comes before a metric's JSON in dynolog's log.
pub const REPORT_PREFIX: &str = "Received data message : ";

/// What a record is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub enum Kind {
    /// A kernel on the device.
    Kernel,
    /// An operator's launch on the host.
    #[serde(rename = "API", alias = "NodeAPI")]
    Api,
    /// A call of AscendCL.
    #[serde(rename = "AclAPI")]
    AclApi,
    /// A call of the runtime.
    #[serde(rename = "RuntimeAPI")]
    RuntimeApi,
    /// A communication operator on the device.
    Communication,
    /// The device time between two markers around an HCCL call.
    Hccl,
    /// An mstx mark or range.
    Marker,
    /// A host call that allocates or releases.
    Memory,
    /// A host call that fills memory.
    MemSet,
    /// A host call that copies.
    MemCpy,
    /// The framework's communicators, as JSON in `value`.
    #[serde(rename = "parallel_group_info")]
    Groups,
    /// Anything else.
    #[default]
    #[serde(other)]
    Other,
}

/// Where a marker's time was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[allow(missing_docs)]
pub enum Side {
    Host,
    Device,
}

/// The texts of a record, each an `S`.
macro_rules! record {
    (texts { $($(#[$text_meta:meta])+ $text:ident,)+ } $($(#[$meta:meta])+ $field:ident: $type:ty,)+) => {
        /// A record of any kind, whose texts are `S`. A field that its kind does not have is `None`.
        #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct Record<S> {
            $($(#[$text_meta])+ pub $text: Option<S>,)+
            $($(#[$meta])+ pub $field: $type,)+
        }

        impl<S> Record<S> {
            /// The same record with its texts in another form.
            pub fn map<T>(self, mut convert: impl FnMut(S) -> T) -> Record<T> {
                Record { $($text: self.$text.map(&mut convert),)+ $($field: self.$field,)+ }
            }
        }
    };
}

record! {
    texts {
        /// The operator, function or message.
        name,
        /// A marker's domain.
        domain,
        /// A kernel's runtime task type, a copy's direction, or `alloc` or `free`.
        #[serde(rename = "type")]
        variant,
        /// A communication operator's data type.
        data_type,
        /// Its algorithm.
        alg_type,
        /// Its communicator.
        comm_name,
        /// The JSON of [`Kind::Groups`].
        value,
    }
    /// What it is about.
    kind: Kind,
    /// When it began, in Unix time.
    start_ns: Option<i64>,
    /// When it ended.
    end_ns: Option<i64>,
    /// The NPU; [`NONE`](crate::host::NONE) if it is unknown.
    device_id: Option<u32>,
    /// The stream, likewise.
    stream_id: Option<u32>,
    /// The calling process.
    process_id: Option<u32>,
    /// The calling thread.
    thread_id: Option<u32>,
    /// What ties a launch to its work; 0 for nothing.
    correlation_id: Option<i64>,
    /// The number of elements that are communicated.
    count: Option<i64>,
    /// A marker's id, which its two sides share.
    id: Option<i64>,
    /// A marker's side.
    source_kind: Option<Side>,
    /// Which end of a marker this is, where they are not paired yet.
    #[serde(skip)]
    edge: Option<Edge>,
    /// The bytes that are allocated, filled or copied.
    #[serde(skip)]
    bytes: Option<i64>,
    /// The block that is allocated or released.
    #[serde(skip)]
    address: Option<i64>,
    /// Whether the call only submits its work.
    #[serde(skip)]
    is_async: Option<bool>,
    /// HCCL's bandwidth in bytes per nanosecond.
    #[serde(skip)]
    bandwidth: Option<f64>,
}

/// One instant of a marker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    /// Whether it begins a range or is a mark.
    pub opens: bool,
    /// Whether it ends a range or is a mark.
    pub closes: bool,
    /// Whether the marker has a device side.
    pub is_on_stream: bool,
}

impl<'a> Record<Str<'a>> {
    /// Reads a line of a JSONL file.
    pub fn from_json(line: &'a [u8]) -> Option<Self> {
        serde_json::from_str(str::from_utf8(line).ok()?.trim_start_matches('\u{feff}')).ok()
    }
}

/// A metric that msMonitor sent to dynolog.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    /// The kind of its records, such as `Kernel`.
    pub kind: &'a str,
    /// The NPU; -1, in any width, for the host.
    pub device_id: i128,
    /// The records' summed nanoseconds.
    pub duration: i64,
    /// When it was reported or, for a marker, began.
    pub timestamp: i64,
    /// A marker's message.
    #[serde(borrow)]
    pub name: Option<Str<'a>>,
    /// A marker's domain.
    #[serde(borrow)]
    pub domain: Option<Str<'a>>,
}

impl<'a> Report<'a> {
    /// Reads a line of dynolog's log. `None` if it holds no metric.
    pub fn parse(line: &'a [u8]) -> Option<serde_json::Result<Self>> {
        let start = memchr::memmem::find(line, REPORT_PREFIX.as_bytes())? + REPORT_PREFIX.len();
        Some(serde_json::from_slice(&line[start..]))
    }
}

/// The name `msmonitor_<pid>_<stamp>_<rank>.<extension>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileName<'a> {
    /// The monitored process.
    pub process: i64,
    /// Its rank, if it knew one.
    pub rank: Option<i32>,
    /// `jsonl` or `db`.
    pub extension: &'a str,
}

impl<'a> FileName<'a> {
    /// `None` for any other name.
    pub fn parse(name: &'a str) -> Option<Self> {
        let (stem, extension) = name.strip_prefix("msmonitor_")?.rsplit_once('.')?;
        let (process, rest) = stem.split_once('_')?;
        let rank: i32 = rest.split_once('_')?.1.parse().ok()?;
        Some(Self { process: process.parse().ok()?, rank: (rank >= 0).then_some(rank), extension })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_process_and_rank() {
        let name = FileName::parse("msmonitor_52_20260302091500000_-1.db");
        assert_eq!(name, Some(FileName { process: 52, rank: None, extension: "db" }));
        assert_eq!(FileName::parse("msmonitor_notes.db"), None);
    }

    #[test]
    fn a_report_s_device_may_be_minus_one_in_any_width() {
        for device in ["-1", "4294967295", "18446744073709551615"] {
            let line =
                format!(r#"I0302 x] {REPORT_PREFIX}{{"deviceId":{device},"duration":5,"kind":"API","timestamp":7}}"#);
            assert_eq!(Report::parse(line.as_bytes()).unwrap().unwrap().device_id.to_string(), device);
        }
    }
}
