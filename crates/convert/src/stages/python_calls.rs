//! `python_calls`.

use crate::activity::Activity;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    let _ = (activity, out);
}
