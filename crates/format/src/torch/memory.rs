//! The allocators' records.

use zerocopy::{FromBytes, IntoBytes};

use super::{File, tlv};
use crate::layout::layout;

layout! {
    /// A record of `torch.memory_usage`, in the layout of 7.1.0 and later. Totals are of after it.
    pub struct MemoryUsage: 77 {
        /// The block's address.
        0 => address: i64,
        /// When it happened.
        8 => time: u64,
        /// The block's size; negative on release.
        16 => size: i64,
        /// The bytes that tensors hold.
        24 => allocated: i64,
        /// The bytes that the allocator holds.
        32 => reserved: i64,
        /// The bytes that cannot be reused yet; -1 if unknown.
        40 => active: i64,
        /// A pointer, or from 7.2.0 an id; -1 if unknown.
        48 => stream: i64,
        /// [`NPU`](Self::NPU), or 0 for the host.
        56 => device_type: i8,
        /// The device's position among those that the process sees.
        57 => device: i8,
        /// 0 for the caching allocator, or [`WORKSPACE`](Self::WORKSPACE).
        58 => component: u8,
        /// [`ALLOCATE`](Self::ALLOCATE) or one of its kin. The host's releases say 0 too.
        59 => action: u8,
        /// 0 for PyTorch's own request, or [`CANN`](Self::CANN).
        60 => allocator: u8,
        /// The OS thread.
        61 => thread: u64,
        /// The process.
        69 => process: u64,
    }
}

impl MemoryUsage {
    /// Its file.
    pub const FILE: File = File { name: "torch.memory_usage", record_size: |it| Self::parse(it).and(tlv::size(it)) };

    /// The `device_type` of an NPU.
    pub const NPU: i8 = 20;
    /// The `component` of the allocator of kernels' workspaces, which has totals of its own.
    pub const WORKSPACE: u8 = 1;
    /// The `allocator` of a block that CANN borrows from PyTorch's cache.
    pub const CANN: u8 = 1;
    /// The `action` that hands a block out.
    pub const ALLOCATE: u8 = 0;
    /// The `action` by which a tensor lets its block go.
    pub const FREE: u8 = 1;
    /// The `action` that makes a block reusable, once no stream needs it.
    pub const RECYCLE: u8 = 2;

    /// The record that `bytes` start with. What older layouts lack gets the value that they imply.
    #[inline]
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (head, ids) = tlv::value(bytes)?.split_last_chunk::<16>()?;
        let (common, own) = head.split_first_chunk::<40>()?;
        let (totals, flags) = own.split_first_chunk().unwrap_or((&[0xFF; 16], own));
        let flags = match (own.len(), flags) {
            (2, &[kind, device]) => [kind, device, 0, 0, 0],               // 5.0.x.
            (19, &[kind, device, action]) => [kind, device, 0, action, 0], // 6.0.rc1.
            (20, &[kind, device, action, allocator]) => [kind, device, 0, action, allocator], // Up to 7.0.0.
            (21, _) => flags.try_into().ok()?,
            _ => return None,
        };
        let mut current = [0; size_of::<Self>()];
        current[..40].copy_from_slice(common);
        current[40..56].copy_from_slice(totals);
        current[56..61].copy_from_slice(&flags);
        current[61..].copy_from_slice(ids);
        Self::read_from_bytes(&current).ok()
    }

    /// Appends it to a file.
    pub fn write(&self, out: &mut Vec<u8>) {
        tlv::write(out, 3, self.as_bytes(), &[]);
    }
}
