//! What follows from communication records, whichever kind of input they came from.

mod groups;
mod transfers;

use npulake_format::hccl::element_bytes;
use npulake_schemas::{CommGroup, Texts};

pub(crate) use self::groups::{METADATA_FILE, declared_groups, groups_declared_in};
use crate::activity::Activity;

/// Fills in `comm_ops.size_bytes`, `comm_tasks.transfer_ns` and `remote_rank_id`, and `comm_groups`.
///
/// Rows may be in any order. `activity.comm_groups` need only hold what the operators and tasks do
/// not tell, such as names. `declared` are the framework's groups.
pub(crate) fn complete(activity: &mut Activity, declared: Vec<CommGroup>, texts: &Texts) {
    for op in &mut activity.comm_ops {
        op.size_bytes = op.dtype.and_then(|dtype| element_bytes(&texts[dtype])?.checked_mul(op.element_count?));
    }
    transfers::measure(&activity.comm_ops, &mut activity.comm_tasks, texts);
    groups::describe(activity, declared, texts);
}
