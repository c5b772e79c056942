//! Ties together what different sources read, by thread and time.

mod memory;
mod step_rule;
mod steps;
mod sweep;
mod trees;
mod work;

pub use self::step_rule::{StepRule, StepRuleError};
use self::steps::Steps;
use crate::Options;
use crate::activity::Activity;
use crate::output::Output;

pub(crate) fn link(activity: &mut Activity, options: &Options, out: &Output) {
    trees::build(activity, &out.ledger);
    let steps = Steps::choose(activity, options.steps_from.as_ref(), out);
    work::link(activity, &steps);
    memory::link(activity, &steps, &out.texts);
    activity.steps = steps.into_rows();
}

#[cfg(test)]
mod tests;
