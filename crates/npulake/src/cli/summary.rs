//! The one screen that `npulake analyze` prints without a name.

use std::collections::HashMap;
use std::io::{self, Write};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::util::display::array_value_to_string;
use datafusion::prelude::DataFrame;
use datafusion::scalar::ScalarValue;

use super::input::Input;
use super::print::{self, Numbers, harmless};
use crate::{Session, View};

const MAX_FINDINGS: usize = 8;
/// So that a hundred stalls do not hide the one slow link.
const MAX_FINDINGS_OF_A_KIND: usize = 2;

/// The tables that the analyses draw on, and what they hold in a word.
const SUBJECTS: [(&str, &str); 7] = [
    ("kernels", "kernels"),
    ("steps", "steps"),
    ("comm_ops", "collectives"),
    ("comm_tasks", "link transfers"),
    ("torch_ops", "torch operators"),
    ("python_calls", "Python calls"),
    ("memory_events", "allocations"),
];

const RUNS: &str = "
    SELECT 'Run ' || run_name || ': ' || concat_ws(', ',
        count(*) || CASE count(*) WHEN 1 THEN ' capture' ELSE ' captures' END,
        CASE WHEN min(rank_id) = max(rank_id) THEN 'rank ' ELSE 'ranks ' || min(rank_id) || ' to ' END || max(rank_id),
        CASE WHEN count(DISTINCT host_name) > 1 THEN count(DISTINCT host_name) || ' hosts' ELSE min(host_name) END,
        min(chip),
        'level ' || min(profiler_level),
        readable_ns(max(end_ns - start_ns)) || ' long')
    FROM captures GROUP BY run_name ORDER BY run_name";

/// Of many ranks, those that compute least and most.
const STEP_TIMES: &str = "
    WITH ranks AS (
        SELECT
            run_name, rank_id, count(*) AS steps, avg(duration_ns) AS step_ns,
            sum(computing_ns) / sum(CAST(duration_ns AS DOUBLE)) AS computing_ratio,
            sum(exposed_communication_ns) / sum(CAST(duration_ns AS DOUBLE)) AS exposed_communication_ratio,
            sum(free_ns) / sum(CAST(duration_ns AS DOUBLE)) AS free_ratio
        FROM step_breakdown
        WHERE NOT is_partial AND duration_ns > 0 AND ($1 IS NULL OR rank_id = $1)
        GROUP BY run_name, rank_id
    )
    SELECT * FROM ranks
    QUALIFY row_number() OVER (ORDER BY computing_ratio, run_name, rank_id) NOT BETWEEN 5 AND count(*) OVER () - 4
    ORDER BY run_name, rank_id";

/// `findings` is that view, and `lake` is how the user named the lake.
pub async fn print(
    input: &Input,
    session: &Session,
    findings: DataFrame,
    rank: Option<i32>,
    lake: &str,
) -> anyhow::Result<()> {
    let step_times = session.sql(STEP_TIMES).await?.with_param_values(vec![ScalarValue::from(rank)])?;
    let (runs, step_times, findings) = tokio::try_join!(
        print::collect(session.sql(RUNS).await?),
        print::collect(step_times),
        print::collect(findings)
    )?;

    let mut out = io::stdout().lock();
    for [run] in cells(&runs, [0]) {
        writeln!(out, "{run}")?;
    }
    let (recorded, missing): (Vec<_>, Vec<_>) = SUBJECTS.into_iter().partition(|(table, _)| input.rows(table) > 0);
    if !recorded.is_empty() {
        writeln!(out, "Recorded: {}", recorded.iter().map(|(_, subject)| *subject).collect::<Vec<_>>().join(", "))?;
    }
    for (table, subject) in missing {
        let switch = View::public().flat_map(View::needs).find(|(needed, _)| needed == table).map(|(_, switch)| switch);
        writeln!(out, "No {subject}. {}", switch.unwrap_or_default())?;
    }

    if step_times.num_rows() > 0 {
        writeln!(out, "\nWhere a step's time goes (npulake analyze {lake} step_breakdown)")?;
        writeln!(out, "{}", print::table(&step_times, Numbers::Readable)?)?;
    }
    print_findings(&mut out, &findings, lake)?;
    Ok(writeln!(out, "\nAll {} analyses: npulake analyze {lake} --list", View::public().count())?)
}

fn print_findings(out: &mut impl Write, findings: &RecordBatch, lake: &str) -> anyhow::Result<()> {
    writeln!(out, "\n{}", if findings.num_rows() == 0 { "No findings." } else { "Findings" })?;
    let schema = findings.schema();
    let columns = [
        schema.index_of("run_name")?,
        schema.index_of("kind")?,
        schema.index_of("description")?,
        schema.index_of("view_name")?,
    ];
    let all: Vec<_> = cells(findings, columns).collect();
    let has_runs = all.iter().any(|[run, ..]| *run != all[0][0]);

    let mut seen: HashMap<&str, usize> = HashMap::new();
    let varied = all.iter().filter(|[_, kind, ..]| {
        *seen.entry(kind).and_modify(|count| *count += 1).or_insert(1) <= MAX_FINDINGS_OF_A_KIND
    });
    let shown: Vec<_> = varied.take(MAX_FINDINGS).collect();
    for (number, [run, _, description, view]) in (1..).zip(&shown) {
        let run = if has_runs { format!("[{run}] ") } else { String::new() };
        writeln!(out, "{number}. {run}{description}.\n   npulake analyze {lake} {view}")?;
    }
    if all.len() > shown.len() {
        writeln!(out, "And {} more: npulake analyze {lake} findings", all.len() - shown.len())?;
    }
    Ok(())
}

/// Some columns of each row, as text.
fn cells<const N: usize>(rows: &RecordBatch, columns: [usize; N]) -> impl Iterator<Item = [String; N]> {
    (0..rows.num_rows()).map(move |row| {
        columns.map(|column| harmless(&array_value_to_string(rows.column(column), row).unwrap_or_default()))
    })
}
