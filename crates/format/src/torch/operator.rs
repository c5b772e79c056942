//! Operators, and their way through the task queue.

use zerocopy::{FromBytes, IntoBytes};

use super::{File, tlv};
use crate::layout::layout;

layout! {
    /// What all layouts of `torch.op_range` start with.
    pub struct OpRange: 56 {
        /// When the operator began.
        0 => start: u64,
        /// When it ended.
        8 => end: u64,
        /// What pairs a forward operator with its backward one; -1 for none.
        16 => sequence_number: i64,
        /// The process.
        24 => process: u64,
        /// The OS thread on which it began.
        32 => thread: u64,
        /// The one on which it ended.
        40 => end_thread: u64,
        /// PyTorch's number for the forward thread; 0 in forward operators.
        48 => forward_thread: u64,
    }
}

/// An operator or a user's range. It is written when it ends, so children precede parents.
#[derive(Clone, Copy, Default)]
pub struct Operator<'a> {
    /// Its fixed part.
    pub range: OpRange,
    /// Its name.
    pub name: &'a [u8],
    /// Its inputs' types, joined by `;`.
    pub dtypes: Option<&'a [u8]>,
    /// Its inputs' shapes: dimensions joined by `,`, inputs by `;`.
    pub shapes: Option<&'a [u8]>,
    /// The Python frames, innermost first, joined by `;`.
    pub stack: Option<&'a [u8]>,
}

impl<'a> Operator<'a> {
    /// Its file.
    pub const FILE: File = File { name: "torch.op_range", record_size: |it| Operator::parse(it).and(tlv::size(it)) };

    /// The record that `bytes` start with.
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (range, rest) = OpRange::read_from_prefix(tlv::value(bytes)?).ok()?;
        // The name comes first, after one flag or two. The types and shapes are numbered after it.
        let (flags, name, stack) = match rest {
            [_, 3, ..] => (1, 3, 6),    // Up to 6.0.rc2.
            [_, _, 3, ..] => (2, 3, 8), // 6.0.rc3.
            [_, _, 2, ..] => (2, 2, 8),
            _ => return None,
        };
        let fields = tlv::fields(&rest[flags..])?;
        let text = |kind: usize| fields[kind].filter(|text| !text.is_empty());
        Some(Self { range, name: fields[name]?, dtypes: text(name + 1), shapes: text(name + 2), stack: text(stack) })
    }

    /// Appends it to a file.
    pub fn write(&self, out: &mut Vec<u8>) {
        let (scope, is_async) = (u8::from(self.range.forward_thread != 0), 0);
        let fixed = [self.range.as_bytes(), &[scope, is_async]].concat();
        tlv::write(out, 1, &fixed, &[(2, Some(self.name)), (3, self.dtypes), (4, self.shapes), (8, self.stack)]);
    }
}

layout! {
    /// The fixed part of `torch.op_mark`.
    pub struct OpMark: 40 {
        /// When it was set.
        0 => time: u64,
        /// [`ENQUEUE_START`](Self::ENQUEUE_START) or one of its kin.
        8 => category: u64,
        /// What pairs an enqueue with its dequeue. Only the ends are sure to have it.
        16 => correlation: u64,
        /// The OS thread.
        24 => thread: u64,
        /// The process.
        32 => process: u64,
    }
}

impl OpMark {
    /// An operator begins to put a task into the queue.
    pub const ENQUEUE_START: u64 = 0;
    /// It has done so.
    pub const ENQUEUE_END: u64 = 1;
    /// The queue's thread begins to launch the task.
    pub const DEQUEUE_START: u64 = 2;
    /// It has done so.
    pub const DEQUEUE_END: u64 = 3;
}

/// One end of a visit to the task queue.
#[derive(Clone, Copy, Default)]
pub struct QueueMark<'a> {
    /// Its fixed part.
    pub mark: OpMark,
    /// The task's name.
    pub name: &'a [u8],
}

impl<'a> QueueMark<'a> {
    /// Its file.
    pub const FILE: File = File { name: "torch.op_mark", record_size: |it| QueueMark::parse(it).and(tlv::size(it)) };

    /// The record that `bytes` start with.
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (mark, rest) = OpMark::read_from_prefix(tlv::value(bytes)?).ok()?;
        let name = if rest.is_empty() { rest } else { tlv::name(rest)? };
        (mark.category <= OpMark::DEQUEUE_END).then_some(Self { mark, name })
    }

    /// Appends it to a file.
    pub fn write(&self, out: &mut Vec<u8>) {
        tlv::write(out, 2, self.mark.as_bytes(), &[(1, Some(self.name))]);
    }
}
