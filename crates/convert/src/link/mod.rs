//! Ties together what the sources read, whichever kind of input it came from.

mod groups;
mod markers;
mod memory;
mod step_rule;
mod steps;
mod sweep;
mod transfers;
mod trees;
mod work;

pub use self::step_rule::{StepRule, StepRuleError};
use self::steps::Steps;
use crate::activity::Activity;
use crate::output::Output;

pub(crate) fn link(activity: &mut Activity, steps_from: Option<&StepRule>, out: &Output) {
    transfers::measure(&mut activity.comm_ops, &mut activity.comm_tasks, &out.texts);
    groups::describe(activity, &out.texts);
    markers::link(activity);
    trees::build(activity, &out.ledger);
    let steps = Steps::choose(activity, steps_from, out);
    work::link(activity, &steps);
    memory::link(activity, &steps, &out.texts);
    activity.steps = steps.into_rows();
}

#[cfg(test)]
mod tests;
