//! What allocators did: `memory_events` and `memory_recycles`.

use crate::activity::Activity;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write_unsorted(&activity.memory_events);
    out.write_unsorted(&activity.memory_recycles);
}
