//! The msproftx and device tx processes: `markers` and `device_markers`.

use crate::activity::Activity;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write_unsorted(&activity.markers);
    out.write_unsorted(&activity.device_markers);
}
