//! The SQL functions that npulake adds, one per file.

mod cluster;
mod intervals;
mod max_running_sum;
mod micros;
pub mod readable;

use datafusion::prelude::SessionContext;

pub(crate) fn register(context: &SessionContext) {
    readable::functions().into_iter().chain([micros::function()]).for_each(|function| context.register_udf(function));
    cluster::functions().into_iter().for_each(|function| context.register_udwf(function));
    let aggregates = intervals::functions().into_iter().chain([max_running_sum::function()]);
    aggregates.for_each(|function| context.register_udaf(function));
}
