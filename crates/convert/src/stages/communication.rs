//! The Communication process: `comm_ops`, `comm_tasks` and `comm_groups`.

use crate::activity::Activity;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write_unsorted(&activity.comm_ops);
    out.write_unsorted(&activity.comm_tasks);
    out.write_unsorted(&activity.comm_groups);
}
