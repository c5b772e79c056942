//! The one-row view `params`. Values are typed literals in a plan, and never become SQL text.

use std::collections::HashMap;

use datafusion::common::ScalarValue;
use datafusion::logical_expr::{LogicalPlan, LogicalPlanBuilder, lit};
use npulake_queries::{Parameter, VIEWS, View};

use crate::{Error, Result, suggest};

pub(crate) const VIEW: &str = "params";

fn all() -> impl Iterator<Item = Parameter> {
    VIEWS.iter().flat_map(View::parameters)
}

fn default_of(parameter: &Parameter) -> ScalarValue {
    let literal = parameter.default.as_str();
    let text = || literal.trim_matches('\'').into();
    literal
        .parse::<i64>()
        .map(ScalarValue::from)
        .or(literal.parse::<f64>().map(ScalarValue::from))
        .unwrap_or_else(|_| text())
}

/// Converts what a user typed to the type of a parameter's default.
pub(crate) fn parse(name: &str, value: &str) -> Result<ScalarValue> {
    let parameter =
        all().find(|it| it.name == name).ok_or_else(|| suggest("parameter", name, all().map(|it| it.name)))?;
    ScalarValue::try_from_string(value.into(), &default_of(&parameter).data_type()).map_err(|_| Error::BadParameter {
        name: name.into(),
        value: value.into(),
        default: parameter.default,
    })
}

pub(crate) fn plan(settings: &HashMap<String, ScalarValue>) -> datafusion::common::Result<LogicalPlan> {
    let column = |it: Parameter| lit(settings.get(&it.name).cloned().unwrap_or_else(|| default_of(&it))).alias(it.name);
    LogicalPlanBuilder::empty(true).project(all().map(column))?.build()
}
