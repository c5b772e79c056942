//! HCCL's operators and their tasks.

use super::Recording;
use super::host::{CallTree, Launch};
use crate::activity::{Activity, Id};
use crate::output::Output;

pub(super) struct HostRecords {}

impl HostRecords {
    pub fn read(_: &Recording, _: &CallTree, _: &Output) -> Self {
        Self {}
    }
}

pub(super) fn reconstruct(
    _: HostRecords,
    _launches: &[Launch],
    _launch_of_task: &[Option<Id<Launch>>],
    _: &mut Activity,
    _: &Recording,
    _: &Output,
) {
}
