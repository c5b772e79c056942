//! The framework's side of an export, and how it spells what the raw files hold.

use npulake_format::host::Level;
use npulake_schemas::{Step, Text};

use crate::activity::{Activity, Call, OpKind, PythonCall, TorchOp};

#[derive(Debug, Default)]
pub(crate) struct Framework {
    pub ops: Vec<TorchOp>,
    pub python_calls: Vec<PythonCall>,
    pub steps: Vec<Step>,
}

impl Framework {
    pub fn adopt(self, activity: &mut Activity) {
        (activity.torch_ops, activity.python_calls) = (self.ops, self.python_calls);
        activity.steps.extend(self.steps);
    }
}

/// A launch of which an export kept only where it came from. It leads from a task to its operator,
/// and gets no row in `api_calls`.
pub(crate) fn unlisted_launch(thread: u32, time: i64) -> Call {
    Call { is_early: true, ..Call::new(time, time, thread, Level::NODE, Text::default()) }
}

/// A list of shapes, types or frames without the line break after each `;`.
pub(crate) fn one_line(list: &str) -> String {
    let mut line = String::with_capacity(list.len());
    line.extend(list.split_inclusive(';').map(|item| item.trim_start_matches(['\r', '\n'])));
    line
}

/// The side and the task's name in `Dequeue@<task>`, `Enqueue@<task>` or a bare `Enqueue`.
pub(crate) fn queue_visit(name: &str) -> (OpKind, &str) {
    let kind = if name.starts_with("Dequeue") { OpKind::Dequeue } else { OpKind::Enqueue };
    (kind, name.split_once('@').map_or(name, |(_, task)| task))
}
