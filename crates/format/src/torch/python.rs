//! Python's calls and garbage collections.

use zerocopy::{FromBytes, IntoBytes};

use super::{File, tlv};
use crate::layout::layout;

/// Whether a number can be a process's or a thread's. It frames the records that have no header.
fn is_os_id(id: u64) -> bool {
    (1..=u32::MAX.into()).contains(&id)
}

layout! {
    /// A call or a return. Its bytes are a record of its file.
    pub struct PythonEvent: 33 {
        /// When it happened.
        0 => time: u64,
        /// The OS thread.
        8 => thread: u64,
        /// The process.
        16 => process: u64,
        /// The key of a [`CallName`].
        24 => key: u64,
        /// [`CALL`](Self::CALL) or one of its kin.
        32 => tag: u8,
    }
}

impl PythonEvent {
    /// Its file, from 6.0.rc3.
    pub const FILE: File =
        File { name: "torch.python_tracer_func", record_size: |it| Self::parse(it).map(|_| size_of::<Self>()) };

    /// A Python function or a module is called.
    pub const CALL: u8 = 0;
    /// It returns.
    pub const RETURN: u8 = 1;
    /// A C function is called.
    pub const C_CALL: u8 = 2;
    /// It returns.
    pub const C_RETURN: u8 = 3;

    /// The record that `bytes` start with.
    #[inline]
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (event, _) = Self::read_from_prefix(bytes).ok()?;
        (event.tag <= Self::C_RETURN && is_os_id(event.thread) && is_os_id(event.process)).then_some(event)
    }
}

/// What a key of [`PythonEvent`] stands for.
#[derive(Debug, Clone, Copy)]
pub struct CallName<'a> {
    /// The key.
    pub key: u64,
    /// `file(line): function`, a C function's description, or `class######instance` for a module.
    pub name: &'a [u8],
}

impl<'a> CallName<'a> {
    /// Its file, which is written when the recording stops.
    pub const FILE: File =
        File { name: "torch.python_tracer_hash", record_size: |it| CallName::parse(it).and(tlv::size(it)) };

    /// What stands between a module's class and its instance.
    pub const MODULE_SEPARATOR: &'static str = "######";

    /// The record that `bytes` start with.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (key, rest) = u64::read_from_prefix(tlv::value(bytes)?).ok()?;
        Some(Self { key, name: tlv::name(rest)? })
    }

    /// Appends it to a file.
    pub fn write(&self, out: &mut Vec<u8>) {
        tlv::write(out, 4, self.key.as_bytes(), &[(1, Some(self.name))]);
    }
}

/// A call or a return in 6.0.rc1 and rc2, which carries its own name.
#[derive(Clone, Copy)]
pub struct OldCall<'a> {
    /// The event, without a key.
    pub event: PythonEvent,
    /// What is called.
    pub name: &'a [u8],
}

impl<'a> OldCall<'a> {
    /// Its file.
    pub const FILE: File =
        File { name: "torch.python_func_call", record_size: |it| OldCall::parse(it).and(tlv::size(it)) };

    /// The record that `bytes` start with.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let ([time, thread, process], rest) = <[u64; 3]>::read_from_prefix(tlv::value(bytes)?).ok()?;
        let (&tag, rest) = rest.split_first().filter(|(tag, _)| **tag <= PythonEvent::C_RETURN)?;
        let event = PythonEvent { time, thread, process, tag, ..Default::default() };
        Some(Self { event, name: tlv::fields(rest)?[2].unwrap_or_default() })
    }
}

/// Says that an [`OldCall`] calls a module.
#[derive(Debug, Clone, Copy)]
pub struct OldModuleCall<'a> {
    /// The call's position among the events of its thread.
    pub position: u64,
    /// The OS thread.
    pub thread: u64,
    /// What tells the module from others of its class.
    pub instance: &'a [u8],
    /// The module's class.
    pub class: &'a [u8],
}

impl<'a> OldModuleCall<'a> {
    /// Its file.
    pub const FILE: File =
        File { name: "torch.python_module_call", record_size: |it| OldModuleCall::parse(it).and(tlv::size(it)) };

    /// The record that `bytes` start with.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let ([position, thread, _], rest) = <[u64; 3]>::read_from_prefix(tlv::value(bytes)?).ok()?;
        let fields = tlv::fields(rest)?;
        Some(Self { position, thread, instance: fields[2]?, class: fields[3]? })
    }
}

layout! {
    /// A garbage collection that took longer than the threshold. Its bytes are a record of its file.
    pub struct GcRecord: 24 {
        /// The process.
        0 => process: u64,
        /// When it began.
        8 => start: u64,
        /// When it ended.
        16 => end: u64,
    }
}

impl GcRecord {
    /// Its file.
    pub const FILE: File =
        File { name: "torch.gc_record", record_size: |it| Self::parse(it).map(|_| size_of::<Self>()) };

    /// The record that `bytes` start with.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        Some(Self::read_from_prefix(bytes).ok()?.0).filter(|record| is_os_id(record.process))
    }
}
