//! `kernel_metrics`.

use npulake_schemas::KernelMetricRow;

use crate::activity::{Activity, KernelMetric};
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write(activity.kernel_metrics.len(), |index| {
        let KernelMetric { task, core, name, formula, value } = activity.kernel_metrics[index];
        KernelMetricRow {
            device_id: activity.tasks[task].device.into(),
            task_uid: task.into(),
            core: core.name(),
            metric: name,
            value,
            unit: formula.unit(),
        }
    });
}
