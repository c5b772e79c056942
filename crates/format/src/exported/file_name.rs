//! `<kind>[_<device>[_<model>][_<iteration>]][_slice_<k>][_<time>].<extension>`.

use super::is_number;

/// What an exported file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// torch_npu's or MindSpore's database: msprof's with the framework's tables added.
    FrameworkDatabase,
    /// msprof's database.
    Database,
    /// torch_npu's timeline: msprof's with the framework's events added.
    TraceView,
    /// msprof's timeline.
    Timeline,
    /// torch_npu's list of kernels and collectives.
    KernelDetails,
    /// msprof's list of kernels and collectives.
    OpSummary,
    /// The list of all device tasks.
    TaskTime,
    /// The lives of memory blocks.
    OperatorMemory,
    /// The allocators' totals after each event.
    MemoryRecord,
    /// Samples of the memory of CANN's components.
    ModuleMemory,
    /// Samples of the device's memory.
    NpuMemory,
    /// Sums for each link between ranks.
    CommunicationMatrix,
    /// Times for each collective.
    Communication,
    /// Sums for each step.
    StepTraceTime,
}

impl Kind {
    /// Whether it is SQLite.
    pub fn is_database(self) -> bool {
        matches!(self, Self::FrameworkDatabase | Self::Database)
    }

    /// Whether a file is of this kind even if its name has more to it. Other tools use "msprof"
    /// and "communication" too.
    pub fn has_telling_name(self) -> bool {
        matches!(self, Self::FrameworkDatabase | Self::TraceView | Self::KernelDetails | Self::OpSummary)
    }
}

/// Of two stems that begin alike, the longer comes first.
const STEMS: [(&str, &str, Kind); 15] = [
    ("ascend_pytorch_profiler", "db", Kind::FrameworkDatabase),
    ("ascend_mindspore_profiler", "db", Kind::FrameworkDatabase),
    ("msprof", "db", Kind::Database),
    ("trace_view", "json", Kind::TraceView),
    ("msprof", "json", Kind::Timeline),
    ("kernel_details", "csv", Kind::KernelDetails),
    ("op_summary", "csv", Kind::OpSummary),
    ("task_time", "csv", Kind::TaskTime),
    ("operator_memory", "csv", Kind::OperatorMemory),
    ("memory_record", "csv", Kind::MemoryRecord),
    ("npu_module_mem", "csv", Kind::ModuleMemory),
    ("npu_mem", "csv", Kind::NpuMemory),
    ("communication_matrix", "json", Kind::CommunicationMatrix),
    ("communication", "json", Kind::Communication),
    ("step_trace_time", "csv", Kind::StepTraceTime),
];

/// Other files whose names hold one of the stems.
const LOOKALIKES: [&str; 3] = ["msprof_tx", "communication_group", "_no_op_name"];

/// The name of an exported file.
///
/// ```
/// use npulake_format::exported::{FileName, Kind};
///
/// let name = FileName::parse("op_summary_3_1_slice_2_20260709163934.csv").unwrap();
/// assert_eq!((name.kind, &name.scope[..], name.slice), (Kind::OpSummary, &[3, 1][..], Some(2)));
/// assert_eq!(FileName::parse("slow_kernel_details (1).csv").unwrap().label, "slow_* (1)");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileName {
    /// What the file holds.
    pub kind: Kind,
    /// The rank of a database. In older text exports, the device, then the model and iteration.
    pub scope: Vec<u32>,
    /// Its place among the slices of a large export.
    pub slice: Option<u32>,
    /// When it was exported, in seconds from an arbitrary origin.
    pub exported_s: Option<u64>,
    /// What a user added to the name, with `*` for the vendor's part; empty if nothing.
    pub label: String,
}

impl FileName {
    /// Parses a name, in any case.
    pub fn parse(name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        let mut kinds = STEMS.iter().filter(|(_, own, _)| own.eq_ignore_ascii_case(extension)).peekable();
        kinds.peek()?;
        let stem = stem.to_ascii_lowercase();
        if stem.starts_with('.') || LOOKALIKES.iter().any(|other| stem.contains(other)) {
            return None;
        }
        let (kind, (before, mut after)) = kinds.find_map(|&(own, _, kind)| Some((kind, stem.split_once(own)?)))?;

        let mut name = Self { kind, scope: Vec::new(), slice: None, exported_s: None, label: String::new() };
        loop {
            let is_slice = after.starts_with("_slice_");
            let Some(rest) = after.strip_prefix(if is_slice { "_slice_" } else { "_" }) else { break };
            let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            match (seconds(digits), digits.parse()) {
                (Some(seconds), _) => name.exported_s = Some(seconds),
                (_, Ok(number)) if is_slice => name.slice = Some(number),
                (_, Ok(number)) => name.scope.push(number),
                _ => break,
            }
            after = rest;
        }
        if !before.is_empty() || !after.is_empty() {
            name.label = format!("{before}*{after}");
        }
        Some(name)
    }
}

/// `YYYYMMDDhhmmss`, and any digits after it, with every month taken as 31 days.
fn seconds(stamp: &str) -> Option<u64> {
    let stamp = stamp.get(2..14).filter(|stamp| is_number(stamp))?;
    let pairs = stamp.as_bytes().chunks(2).map(|pair| u64::from(pair[0] - b'0') * 10 + u64::from(pair[1] - b'0'));
    Some(pairs.zip([1, 12, 31, 24, 60, 60]).fold(0, |total, (part, base)| total * base + part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_kinds_from_their_lookalikes() {
        let kind = |name| FileName::parse(name).map(|name| name.kind);
        assert_eq!(kind("msprof_20260709163934.db"), Some(Kind::Database));
        assert_eq!(kind("MSPROF.JSON"), Some(Kind::Timeline));
        assert_eq!(kind("communication_matrix.json"), Some(Kind::CommunicationMatrix));
        for other in ["msprof_tx_20260709163934.json", "._trace_view.json", "op_summary.db", "step_trace_0.csv"] {
            assert_eq!(kind(other), None, "{other}");
        }
    }

    #[test]
    fn stamps_count_seconds_across_midnight() {
        let exported = |name| FileName::parse(name).unwrap().exported_s.unwrap();
        assert_eq!(exported("msprof_20260801000001.json") - exported("msprof_20260731235959.json"), 2);
    }
}
