//! The host's own samplers.

pub(super) mod cpu;
pub(super) mod disk;
pub(super) mod memory;
pub(super) mod network;
pub(super) mod os_runtime;
