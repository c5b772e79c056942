//! What the vendor's databases and text exports have in common.
//!
//! An export has two sides. CANN's holds calls, tasks, collectives, markers and samples; the
//! framework's holds operators, Python calls, steps and its allocator. Each is read only if no
//! richer form of the capture has given it.

mod cann;
mod collectives;
mod id_map;
mod kernels;
mod matrix;
mod memory;
mod metrics;
mod place;
mod torch;

use npulake_schemas::Row;

pub(super) use self::cann::{Calls, adopt, sort_tasks, task_key};
pub(super) use self::collectives::{group_of, step_run_by};
pub(super) use self::id_map::IdMap;
pub(super) use self::kernels::{Description, Operators};
pub(super) use self::matrix::{MatrixCell, millionfold, step_number};
pub(super) use self::memory::{Life, Moment, Pool, add_memory_events};
pub(super) use self::metrics::{Measurements, Metric, metric_group};
pub(super) use self::place::{Place, exports_in};
pub(super) use self::torch::{Framework, one_line, queue_visit, unlisted_launch};
use super::Profile;
use crate::output::Output;

/// What the richer forms of a capture have left empty.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gaps {
    pub tasks: bool,
    pub samples: bool,
    pub framework: bool,
}

impl Gaps {
    pub fn of(profile: &Profile, place: &Place) -> Self {
        let activity = &profile.activity;
        let tasks = activity.tasks.is_empty();
        let has_framework = !activity.torch_ops.is_empty() || !activity.python_calls.is_empty();
        Self { tasks, samples: tasks && !place.has_raw_data, framework: !has_framework && place.may_have_operators }
    }

    /// Whether an export can add anything.
    pub fn can_be_filled(self, has_framework_side: bool) -> bool {
        self.tasks || self.framework && has_framework_side
    }
}

/// A 32-bit id, unless it is one of the vendor's ways to say that there is none.
pub(super) fn known<T: TryFrom<i64>>(id: Option<i64>) -> Option<T> {
    id.filter(|id| (0..u32::MAX.into()).contains(id))?.try_into().ok()
}

/// Whether a text is more than one of the vendor's ways to say that there is none.
pub(super) fn is_known(text: &[u8]) -> bool {
    !matches!(text, b"" | b"N/A" | b"INVALID_TYPE")
}

/// Adds rows to a table, unless a richer source has.
pub(super) fn fill<R: Row>(rows: Vec<R>, out: &Output) {
    if !out.has_collected::<R>() {
        out.extend(rows);
    }
}
