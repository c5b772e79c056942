//! The columns that depend on the chip and the PMU metric group, in `op_summary.csv` and in the two
//! files of sample-based mode.

use npulake_format::device::{Core, Formula, Metric, Pipe, Setup};
use npulake_format::{Chip, Scheduler};
use npulake_query::Session;

use crate::Result;
use crate::rows::text;

const IS_MEASURED: &str = "coalesce(aic_cycles, aiv_cycles, aic_icache_miss_rate, aiv_icache_miss_rate) IS NOT NULL";

/// The 910B's cube cores count this group when its vector cores count `PipeUtilization`.
const CUBE_PIPES: &str = "PipeUtilizationExct";

/// Headers, each with its SQL.
type Columns = Vec<(String, String)>;

/// How a capture's counters were set up.
pub(super) struct Metrics {
    chip: Chip,
    /// Empty if nothing was measured.
    group: String,
    measures_kernels: bool,
}

impl Metrics {
    pub async fn of(session: &Session) -> Result<Self> {
        let group_of = |rows| {
            format!("SELECT metric_group FROM devices WHERE device_id IN (SELECT device_id FROM {rows} LIMIT 1)")
        };
        let of_kernels = text(session, &group_of(format!("kernels WHERE {IS_MEASURED}"))).await?;
        let measures_kernels = of_kernels.is_some();
        let group = of_kernels.or(text(session, &group_of("core_metrics".into())).await?).unwrap_or_default();
        // An input that is itself an export may not name its chip.
        let likely = match group.as_str() {
            "PipelineExecuteUtilization" => Chip::ASCEND_310B,
            "PipeUtilization" => Chip::ASCEND_910A,
            _ => Chip::ASCEND_910B,
        };
        let chip = text(session, "SELECT chip FROM captures").await?.as_deref().and_then(Chip::named).unwrap_or(likely);
        Ok(Self { chip, group, measures_kernels })
    }

    /// Fills in a script's placeholders. Each list of columns starts with a comma.
    pub fn fill(&self, sql: &str) -> String {
        let has_stars = matches!(self.chip.scheduler(), Some(Scheduler::Stars | Scheduler::StarsV6));
        let on_stars = |header: &str, sql: &str| listed(has_stars.then(|| (header.into(), sql.into())));
        let mix_blocks = "CASE WHEN task_uid IS NOT NULL THEN coalesce(mix_block_count, 0) END";
        sql.replace("{mix_block_column}", &on_stars("Mix Block Num", mix_blocks))
            .replace("{context_column}", &on_stars("Context ID", "context_id"))
            .replace("{measured_kernels}", &self.measured_kernels())
            .replace("{metric_columns}", &listed(self.kernel_columns()))
            .replace("{cube_samples}", &self.samples(Core::Cube))
            .replace("{vector_samples}", &self.samples(Core::Vector))
    }

    fn metrics(&self, core: Core, is_sampled: bool) -> Vec<Metric> {
        let counts_plain_pipes = core == Core::Vector || self.chip.scheduler() == Some(Scheduler::StarsV6);
        let group = if counts_plain_pipes && self.group == CUBE_PIPES { "PipeUtilization" } else { &self.group };
        Setup { chip: self.chip, group, core, is_sampled }.metrics()
    }

    /// `kernels`, with a column for each metric of `kernel_metrics`.
    fn measured_kernels(&self) -> String {
        let of_core = |core: Core| {
            let long = self.metrics(core, false).into_iter().filter(|metric| kernel_column(metric).is_none());
            long.map(move |Metric { name, .. }| {
                let value = format!("max(value) FILTER (WHERE core = '{}' AND metric = '{name}')", core.name());
                (format!("{}_{name}", prefix(core)), value)
            })
        };
        match listed(of_core(Core::Cube).chain(of_core(Core::Vector))).as_str() {
            "" => "kernels".into(),
            pivot => format!(
                "kernels LEFT JOIN (SELECT task_uid AS uid {pivot} FROM kernel_metrics GROUP BY 1) ON uid = task_uid"
            ),
        }
    }

    /// Like the vendor, this prints 0 for what a measured kernel did not use.
    fn kernel_columns(&self) -> Columns {
        if !self.measures_kernels {
            return Vec::new();
        }
        let is_split = self.chip.has_split_cores();
        let mut columns = self.core_columns(Core::Cube);
        columns.extend(if is_split { self.core_columns(Core::Vector) } else { Vec::new() });
        for (_, sql) in &mut columns {
            *sql = format!("CASE WHEN {IS_MEASURED} THEN coalesce({sql}, 0) END");
        }
        let cube = self.metrics(Core::Cube, false);
        columns.extend(memory_bound(&cube, |metric| format!("aic_{}", kernel_column(metric).unwrap_or_default())));
        if cube.iter().any(|metric| metric.name == "mac_ratio") {
            let sql = format!("CASE WHEN {IS_MEASURED} THEN coalesce(100 * cube_utilization, 0) END");
            columns.push(("cube_utilization(%)".into(), sql));
        }
        columns
    }

    fn core_columns(&self, core: Core) -> Columns {
        let side = prefix(core);
        let shown = if self.chip.has_split_cores() { format!("{side}_") } else { String::new() };
        let time = if core == Core::Cube { "aicore_time(us)" } else { "aiv_time(us)" };
        let mut columns = vec![
            (time.into(), format!("{side}_time_ns / 1000")),
            (format!("{shown}total_cycles"), format!("{side}_cycles")),
        ];
        for metric in self.metrics(core, false) {
            let value = format!("\"{side}_{}\"", kernel_column(&metric).unwrap_or_else(|| metric.name.to_string()));
            if let Formula::Busy(_) = metric.formula {
                let header = format!("{shown}{}", metric.name.replace("_ratio", "_time(us)"));
                columns.push((header, format!("{value} * {side}_time_ns / 1000")));
            }
            let (header, sql) = in_vendor_units(&metric, &value);
            columns.push((format!("{shown}{header}"), sql));
        }
        columns
    }

    /// The query for a row per core of a kind, and a row of their averages.
    fn samples(&self, core: Core) -> String {
        let metrics = self.metrics(core, true);
        let value = |metric: &Metric| format!("max(value) FILTER (WHERE metric = '{}')", metric.name);
        // The vendor averages what it prints.
        let printed = metrics.iter().map(|metric| in_vendor_units(metric, &value(metric)));
        let columns: Columns = printed.map(|(header, sql)| (header, format!("round({sql}, 3)"))).collect();
        let average = |header: &str| format!("avg(\"{header}\")");
        let averages = columns.iter().map(|(header, _)| (header.clone(), average(header)));
        let averages = listed(averages.chain(memory_bound(&metrics, |metric| average(&metric.name))));
        let (columns, core) = (listed(columns), core.name());
        format!(
            "SELECT device_id AS \"Device_id\", coalesce('Core' || core_id, 'Average') AS \"Core ID\" {averages}
            FROM (SELECT device_id, core_id {columns} FROM core_metrics WHERE core = '{core}' GROUP BY 1, 2)
            GROUP BY device_id, ROLLUP (core_id)
            ORDER BY device_id, core_id NULLS LAST"
        )
    }
}

fn listed(columns: impl IntoIterator<Item = (String, String)>) -> String {
    columns.into_iter().map(|(header, sql)| format!(", {sql} AS \"{header}\"")).collect()
}

fn prefix(core: Core) -> &'static str {
    if core == Core::Cube { "aic" } else { "aiv" }
}

/// The column of `kernels` that has a metric, less its prefix.
fn kernel_column(metric: &Metric) -> Option<String> {
    matches!(metric.formula, Formula::Busy(_) | Formula::MissRate(_)).then(|| metric.name.replace("_exe", ""))
}

/// The vendor's GB and KB are binary.
fn in_vendor_units(Metric { name, formula, .. }: &Metric, value: &str) -> (String, String) {
    match formula {
        Formula::Bandwidth => (format!("{name}(GB/s)"), format!("{value} / {}", 1 << 30)),
        Formula::Volume => (format!("{name}(KB)"), format!("{value} / 1024")),
        Formula::Count => (name.to_string(), format!("TRY_CAST({value} AS BIGINT)")),
        _ => (name.to_string(), value.into()),
    }
}

/// Loading against computing, for a core that does both kinds of computing.
fn memory_bound(metrics: &[Metric], value: impl Fn(&Metric) -> String) -> Option<(String, String)> {
    let busy =
        |pipe| Some(format!("round({}, 3)", value(metrics.iter().find(|it| it.formula == Formula::Busy(pipe))?)));
    let (loading, mac, vec) = (busy(Pipe::Mte2)?, busy(Pipe::Mac)?, busy(Pipe::Vec)?);
    Some(("memory_bound".into(), format!("{loading} / nullif(greatest({mac}, {vec}), 0)")))
}
