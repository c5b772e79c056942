//! The SQL functions that npulake adds, one per file.

mod cluster;
mod intervals;
mod micros;

use datafusion::prelude::SessionContext;

pub(crate) fn register(context: &SessionContext) {
    context.register_udf(micros::function());
    cluster::functions().into_iter().for_each(|function| context.register_udwf(function));
    intervals::functions().into_iter().for_each(|function| context.register_udaf(function));
}
