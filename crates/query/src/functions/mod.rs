//! The SQL functions that npulake adds, one per file.

mod micros;

use datafusion::prelude::SessionContext;

pub(crate) fn register(context: &SessionContext) {
    context.register_udf(micros::function());
}
