//! What HCCL, the collective communication library, reports on the host.
//!
//! In each of its enumerations, 255 and [`NONE`](crate::host::NONE) mean "does not apply".

use crate::Names;
use crate::host::{Header, framed_by_header};
use crate::layout::layout;

/// The elements' data types. They are not numbered as tensors' are.
pub const DATA_TYPES: Names = Names(&[
    (0, "INT8 INT16 INT32 FP16 FP32 INT64 UINT64 UINT8 UINT16 UINT32 FP64 BFP16 INT128"),
    (14, "HIF8 FP8E4M3 FP8E5M2 FP8E8M0"),
]);
/// The kinds of link between two ranks.
pub const LINKS: Names = Names(&[(0, "ON_CHIP HCCS PCIE ROCE SIO HCCS_SW STANDARD_ROCE UB UBoE")]);
/// The engines that move data.
pub const TRANSPORTS: Names = Names(&[(0, "SDMA RDMA LOCAL UB ROCE")]);
/// What an RDMA send carries.
pub const RDMA_TYPES: Names = Names(&[(0, "RDMA_SEND_NOTIFY RDMA_SEND_PAYLOAD")]);
/// How a reduction combines elements.
pub const REDUCTIONS: Names = Names(&[(0, "SUM MUL MAX MIN")]);
/// This rank's end of a transfer.
pub const ROLES: Names = Names(&[(0, "DST SRC")]);

/// The type of a call that launches a task on an operator's main stream.
pub const MASTER: u32 = 0x1_0001;

/// The size of one element of a data type, by its name in [`DATA_TYPES`].
pub fn element_bytes(data_type: &str) -> Option<i64> {
    Some(match data_type {
        "INT8" | "UINT8" | "HIF8" | "FP8E4M3" | "FP8E5M2" | "FP8E8M0" => 1,
        "INT16" | "UINT16" | "FP16" | "BFP16" => 2,
        "INT32" | "UINT32" | "FP32" => 4,
        "INT64" | "UINT64" | "FP64" => 8,
        "INT128" => 16,
        _ => return None,
    })
}

layout! {
    /// One task. It belongs to the communication-level call around its stamp.
    pub struct HcclInfo: 256 {
        /// The header.
        0 => header: Header,
        /// The task.
        24 => task: TaskDetails,
    }
}

layout! {
    /// What a task does. The host and the AI CPU report the same.
    pub struct TaskDetails: 116 {
        /// The hash of its name, such as `Memcpy`.
        0 => name: u64,
        /// The hash of its operator's tag.
        8 => tag: u64,
        /// The hash of its group's name.
        16 => group: u64,
        /// This rank's number within the group.
        24 => local_rank: u32,
        /// The peer's number within the group.
        28 => remote_rank: u32,
        /// The number of ranks in the group.
        32 => group_size: u32,
        /// Its lane within the operator.
        40 => plane: u32,
        /// Its number within an FFTS+ launch.
        44 => context: u32,
        /// The notification that it sets or waits for.
        48 => notify: u64,
        /// One of [`ROLES`].
        60 => role: u32,
        /// HCCL's estimate of its duration.
        64 => estimate_us: f64,
        /// The address that it reads.
        72 => source: u64,
        /// The address that it writes.
        80 => destination: u64,
        /// What it moves.
        88 => bytes: u64,
        /// One of [`REDUCTIONS`].
        96 => reduction: u32,
        /// One of [`DATA_TYPES`].
        100 => data_type: u32,
        /// One of [`LINKS`].
        104 => link: u32,
        /// One of [`TRANSPORTS`].
        108 => transport: u32,
        /// One of [`RDMA_TYPES`].
        112 => rdma_type: u32,
    }
}

layout! {
    /// One operator. It belongs to the outermost launch around its stamp.
    pub struct HcclOpInfo: 64 {
        /// The header.
        0 => header: Header,
        /// The operator.
        24 => op: OpDetails,
    }
}

layout! {
    /// What an operator does. The host and the AI CPU report the same.
    pub struct OpDetails: 26 {
        /// Bit 0: it went through a relay. Bit 1: it was retried.
        0 => flags: u8,
        /// One of [`DATA_TYPES`].
        1 => data_type: u8,
        /// The hash of the algorithm's name.
        2 => algorithm: u64,
        /// The number of elements.
        10 => count: u64,
        /// The hash of its group's name.
        18 => group: u64,
    }
}

layout! {
    /// A group whose tasks the AI CPU launches.
    pub struct Mc2CommInfo: 256 {
        /// The header.
        0 => header: Header,
        /// The hash of its name.
        24 => group: u64,
        /// The number of its ranks.
        32 => group_size: u32,
        /// This rank's number within it.
        36 => local_rank: u32,
        /// The stream of the AI CPU's kernels.
        44 => kernel_stream: u32,
        /// The slots in use.
        48 => count: u32,
        /// The streams that those kernels put tasks on.
        52 => slots: [u32; 8],
    }
}

framed_by_header!(HcclInfo, HcclOpInfo, Mc2CommInfo);

impl HcclInfo {
    /// The stream's stem.
    pub const STREAM: &str = "additional.hccl_info";
}

impl HcclOpInfo {
    /// The stream's stem.
    pub const STREAM: &str = "compact.hccl_op_info";
}

impl OpDetails {
    /// Whether it went through a relay.
    pub fn is_relayed(&self) -> bool {
        self.flags & 1 != 0
    }

    /// Whether it was retried.
    pub fn is_retried(&self) -> bool {
        self.flags & 2 != 0
    }
}

impl Mc2CommInfo {
    /// The stream's stem.
    pub const STREAM: &str = "additional.mc2_comm_info";

    /// The streams that the AI CPU puts tasks on.
    pub fn fed_streams(&self) -> impl Iterator<Item = u32> + use<> {
        self.slots.into_iter().take(self.count as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_data_type_has_a_size() {
        assert!(DATA_TYPES.entries().all(|(_, name)| element_bytes(name).is_some()));
        assert_eq!(["BFP16", "INT128", "N/A"].map(element_bytes), [Some(2), Some(16), None]);
    }
}
