//! torch_npu's sums of communication, which it writes as JSON or into `analysis.db`.

use npulake_schemas::{CommLinkTotal, Texts};

/// What operators moved over one link in one step.
pub(crate) struct MatrixCell<'a> {
    pub step: Option<i64>,
    /// Such as `allreduce-total`.
    pub name: &'a str,
    pub group: &'a str,
    /// Both ends' numbers within the group.
    pub ranks: [Option<i32>; 2],
    pub transport: Option<&'a str>,
    pub megabytes: Option<f64>,
    pub time_ms: Option<f64>,
}

impl MatrixCell<'_> {
    /// `None` for the cells of single operators, which the vendor picks by their bandwidth.
    pub fn into_total(self, device: u16, texts: &Texts) -> Option<CommLinkTotal> {
        Some(CommLinkTotal {
            op_type: texts.intern(self.name.strip_suffix("-total")?),
            device_id: device.into(),
            step_id: self.step,
            group_id: texts.intern(self.group),
            local_rank: self.ranks[0],
            remote_rank: self.ranks[1],
            link_type: self.transport.map(|name| texts.intern(name)),
            size_bytes: self.megabytes.map(millionfold),
            transfer_ns: self.time_ms.map(millionfold),
        })
    }
}

/// The number in `step<n>`.
pub(crate) fn step_number(label: &str) -> Option<i64> {
    label.strip_prefix("step")?.parse().ok()
}

/// Milliseconds as nanoseconds, or decimal megabytes as bytes.
pub(crate) fn millionfold(value: f64) -> i64 {
    (value * 1e6).round() as i64
}
