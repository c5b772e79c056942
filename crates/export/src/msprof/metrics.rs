//! The PMU columns of `op_summary.csv`, which depend on the chip and the metric group.

use futures::TryStreamExt;
use npulake_query::Session;

use crate::Result;
use crate::cells::Column;
use crate::pipeline::rendered;

const IS_MEASURED: &str = "coalesce(aic_cycles, aiv_cycles, aic_icache_miss_rate, aiv_icache_miss_rate) IS NOT NULL";

/// The columns as SQL over `kernels`, each after a comma; empty if no kernel was measured.
pub(super) async fn columns(session: &Session) -> Result<String> {
    let sql = format!(
        "SELECT metric_group FROM devices WHERE device_id IN (SELECT device_id FROM kernels WHERE {IS_MEASURED} LIMIT 1)"
    );
    let first = |batch: &datafusion::arrow::array::RecordBatch| {
        Ok(Column::new(batch.column(0))?.get(0).text().map(String::from))
    };
    let group = rendered(session.sql(&sql).await?, first).await?.try_next().await?.flatten();
    let columns = match group.as_deref() {
        Some("PipeUtilizationExct") => split_cores(),
        Some("PipelineExecuteUtilization") => single_core(),
        _ => Vec::new(),
    };
    Ok(columns.iter().map(|(header, sql)| format!(", {sql} AS \"{header}\"")).collect())
}

type Columns = Vec<(String, String)>;

/// The 910B. Like the vendor, this prints 0 for the kind of core that a measured kernel did not use.
fn split_cores() -> Columns {
    let mut columns = Vec::new();
    let sides = [
        ("aic", "aicore", &["mac", "scalar", "mte1", "mte2", "fixpipe"][..]),
        ("aiv", "aiv", &["vec", "scalar", "mte2", "mte3"]),
    ];
    for (side, time, pipes) in sides {
        columns.push((format!("{time}_time(us)"), format!("{side}_time_ns / 1000")));
        columns.push((format!("{side}_total_cycles"), format!("{side}_cycles")));
        for pipe in pipes {
            columns.extend(pipe_columns(&format!("{side}_{pipe}"), side, pipe));
        }
        columns.push((format!("{side}_icache_miss_rate"), format!("{side}_icache_miss_rate")));
    }
    columns.push(("cube_utilization(%)".into(), "100 * cube_utilization".into()));
    let or_zero = |sql: String| format!("CASE WHEN {IS_MEASURED} THEN coalesce({sql}, 0) END");
    columns.into_iter().map(|(header, sql)| (header, or_zero(sql))).collect()
}

/// The 310B.
fn single_core() -> Columns {
    let mut columns = vec![
        ("aicore_time(us)".into(), "coalesce(aic_time_ns, 0 * aic_cycles) / 1000".into()),
        ("total_cycles".into(), "aic_cycles".into()),
    ];
    for pipe in ["vec", "mac", "scalar", "mte1", "mte2", "mte3", "fixpipe"] {
        columns.extend(pipe_columns(&format!("{pipe}_exe"), "aic", pipe));
    }
    let bound = "round(aic_mte2_ratio, 3) / nullif(greatest(round(aic_mac_ratio, 3), round(aic_vec_ratio, 3)), 0)";
    columns.push(("memory_bound".into(), bound.into()));
    columns
}

fn pipe_columns(header: &str, side: &str, pipe: &str) -> [(String, String); 2] {
    let ratio = format!("{side}_{pipe}_ratio");
    [
        (format!("{header}_time(us)"), format!("{ratio} * coalesce({side}_time_ns, 0) / 1000")),
        (format!("{header}_ratio"), ratio),
    ]
}
