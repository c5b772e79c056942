//! What the counter tracks share.

use datafusion::prelude::{DataFrame, JoinType, col};
use npulake_query::Session;

use crate::Result;

/// Leaves out the samples that a device took before its recording began, as the vendor does.
pub(super) async fn since_start(session: &Session, samples: DataFrame) -> Result<DataFrame> {
    let starts = session.sql("SELECT device_id AS started_id, start_ns AS started_ns FROM devices").await?;
    let is_early = [col("device_id").eq(col("started_id")), col("time_ns").lt(col("started_ns"))];
    Ok(samples.join_on(starts, JoinType::LeftAnti, is_early)?)
}
