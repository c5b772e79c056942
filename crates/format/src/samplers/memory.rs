//! The samplers of device memory: its traffic and its use.

use crate::layout::layout;
use crate::metadata::Json;
use crate::{Names, Record};

/// Whether `info.json` announces the second layout of the HBM, LLC and NPU memory streams.
pub fn has_version_2(info: &Json) -> bool {
    info.text("version") == Some("2.0")
}

layout! {
    /// The traffic of one HBM unit in one direction.
    pub struct HbmRecord: 24 {
        /// Microseconds since the device started.
        0 => time: u64,
        /// The accesses since the previous sample.
        8 => accesses: u64,
        /// 0 for reads.
        16 => direction: u32,
        /// The unit.
        20 => unit: u32,
    }
}

impl HbmRecord {
    /// The stream's stem.
    pub const STREAM: &str = "hbm.data";
    /// The size of an access.
    pub const ACCESS_BYTES: u64 = 32;
}

layout! {
    /// Version 2.0 of [`HbmRecord`].
    pub struct HbmRecordV2: 32 {
        /// 0 for reads.
        8 => direction: u32,
        /// The unit.
        12 => unit: u32,
        /// The accesses since the previous sample.
        16 => accesses: u64,
        /// Unix nanoseconds.
        24 => time: u64,
    }
}

layout! {
    /// The traffic of one DDR controller in one direction.
    pub struct DdrRecord: 20 {
        /// Microseconds since the device started. It wraps.
        0 => time: u32,
        /// The accesses since the previous sample.
        4 => accesses: u32,
        /// 0 for reads.
        8 => direction: u32,
        /// The controller.
        12 => controller: u32,
        /// Whose accesses these are.
        16 => master: u32,
    }
}

impl DdrRecord {
    /// The stream's stem.
    pub const STREAM: &str = "ddr.data";
    /// The master of a record that covers them all.
    pub const ALL_MASTERS: u32 = u32::MAX;
}

layout! {
    /// The 910B's bandwidth of each class of traffic.
    pub struct QosRecord: 64 {
        /// When it was sampled.
        16 => tick: u64,
        /// MB/s, in the order of `qosEvents` in `sample.json`.
        24 => bandwidths: [u32; 10],
    }
}

impl QosRecord {
    /// The stream's stem.
    pub const STREAM: &str = "qos.data";
}

layout! {
    /// The memory that the process or the whole device uses.
    pub struct NpuMemoryRecord: 32 {
        /// In version 1.0, microseconds since the device started. It wraps.
        0 => short_time: u32,
        /// 0 for the process, 1 for the device, whichever stream it is in.
        4 => scope: u32,
        /// In version 2.0, microseconds since the device started.
        8 => time: u64,
        /// Bytes of DDR.
        16 => ddr: u64,
        /// Bytes of HBM.
        24 => hbm: u64,
    }
}

impl NpuMemoryRecord {
    /// The streams' stems.
    pub const STREAMS: [&str; 2] = ["npu_mem.data", "npu_mem.app"];
}

layout! {
    /// The memory that one component has reserved.
    pub struct ModuleMemoryRecord: 24 {
        /// One of [`MODULES`].
        0 => module: u32,
        /// The host's counter.
        8 => stamp: u64,
        /// Bytes; negative if unknown.
        16 => reserved: i64,
    }
}

impl ModuleMemoryRecord {
    /// The stream's stem.
    pub const STREAM: &str = "npu_module_mem.data";
}

/// The components of CANN.
pub const MODULES: Names = Names(&[
    (0, "SLOG IDEDD SCC HCCL FMK CCU DVPP RUNTIME CCE HDC DRV NET"),
    (22, "DEVMM KERNEL LIBMEDIA CCECPU"),
    (27, "ROS HCCP ROCE TEFUSION PROFILING DP APP TS TSDUMP AICPU LP TDT FE MD MB ME IMU IMP GE"),
    (47, "CAMERA ASCENDCL TEEOS ISP SIS HSM DSS PROCMGR BBOX AIVECTOR TBE FV"),
    (60, "TUNE HSS FFTS OP UDF HICAID TSYNC AUDIO TPRT ASCENDCKERNEL"),
    (70, "ASYS ATRACE RTC SYSMONITOR AML ADETECT MBUFF CUSTOM"),
]);

impl Record for HbmRecord {}
impl Record for HbmRecordV2 {}
impl Record for DdrRecord {}
impl Record for QosRecord {}
impl Record for NpuMemoryRecord {}
impl Record for ModuleMemoryRecord {}
