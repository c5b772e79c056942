//! The Step Trace process: `iterations` and `step_marks`.

use crate::activity::Activity;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write_unsorted(&activity.iterations);
    out.write_unsorted(&activity.step_marks);
}
