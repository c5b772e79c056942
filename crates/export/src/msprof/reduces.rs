//! The columns of `step_trace.csv` that repeat for each all-reduce of an iteration.

use npulake_query::Session;

use crate::Result;
use crate::rows::integer;

/// Graphs fuse their gradients into a few all-reduces, or at most a few hundred.
const MAX_REDUCES: i64 = 1024;

/// The expressions, each with a comma in front, for as many as any iteration has.
pub(super) async fn columns(session: &Session) -> Result<String> {
    let sql = "SELECT count(*) AS reduces FROM step_marks WHERE kind = 'all_reduce'
        GROUP BY device_id, model_id, iteration_id ORDER BY reduces DESC LIMIT 1";
    let most = integer(session, sql).await?.unwrap_or(0);

    let column =
        |nth, value, name| format!(r#", micros(max({value}) FILTER (WHERE nth = {nth})) AS "Reduce {name}(us)#{nth}""#);
    let pair = |nth| column(nth, "start_ns", "Start") + &column(nth, "duration_ns", "Duration");
    Ok((1..=most.min(MAX_REDUCES)).map(pair).collect())
}
