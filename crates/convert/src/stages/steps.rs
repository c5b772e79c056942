//! `steps`.

use crate::activity::Activity;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write_unsorted(&activity.steps);
}
