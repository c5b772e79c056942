//! The PMU metrics of kernels, by the names that the exports give them.

use npulake_format::device::{Core, Formula};
use npulake_schemas::{Text, Texts};

use crate::activity::{Activity, CoreUsage, Id, KernelMetric, Pipe, Pmu};

/// The units that end a column's name. The databases have none there, and use the lake's.
const UNITS: [(&str, f64); 4] = [("(us)", 1e3), ("(gb/s)", (1 << 30) as f64), ("(kb)", 1024.0), ("(%)", 0.01)];
/// Each plain count has one of these in its name, unless it is named by its event's code.
const COUNTER_SIGNS: [&str; 5] = ["aic_", "aiv_", "_fops", "_cache_", "_l2_"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Metric {
    core: Core,
    quantity: Quantity,
    scale: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Quantity {
    Cycles,
    Time,
    CacheMisses,
    Busy(Pipe),
    Utilization,
    /// One that `kernels` has no column for.
    Other(Text, Formula),
}

/// The metrics of a capture, before its tasks have their final order.
#[derive(Debug, Default)]
pub(crate) struct Measurements {
    all: Vec<Pmu>,
    others: Vec<(Id<Pmu>, Core, Text, Formula, f64)>,
}

impl Metric {
    /// By its name in lower case. `None` for those that only follow from others.
    pub fn named(name: &str, texts: &Texts) -> Option<Self> {
        let core = if name.starts_with("aiv_") { Core::Vector } else { Core::Cube };
        let name = name.strip_prefix(if core == Core::Vector { "aiv_" } else { "aic_" }).unwrap_or(name);
        let in_unit = UNITS.iter().find_map(|&(unit, scale)| Some((name.strip_suffix(unit)?, scale)));
        let (name, scale) = in_unit.unwrap_or((name, 1.0));
        let other = |formula| Quantity::Other(texts.intern(name), formula);
        let quantity = match &*name.trim_end_matches("_extra").replace("_exe_", "_") {
            "total_cycles" => Quantity::Cycles,
            "total_time" | "aicore_time" | "time" => Quantity::Time,
            "icache_miss_rate" => Quantity::CacheMisses,
            "cube_utilization" => Quantity::Utilization,
            "vec_ratio" => Quantity::Busy(Pipe::Vec),
            "mac_ratio" => Quantity::Busy(Pipe::Mac),
            "scalar_ratio" => Quantity::Busy(Pipe::Scalar),
            "mte1_ratio" => Quantity::Busy(Pipe::Mte1),
            "mte2_ratio" => Quantity::Busy(Pipe::Mte2),
            "mte3_ratio" => Quantity::Busy(Pipe::Mte3),
            "fixpipe_ratio" => Quantity::Busy(Pipe::Fixpipe),
            name if name.ends_with("_time") || name == "memory_bound" => return None,
            name if name.ends_with("_ratio") || name.ends_with("_rate") => other(Formula::Share),
            name if name.contains("_bw") => other(Formula::Bandwidth),
            name if name.ends_with("_datas") => other(Formula::Volume),
            _ => other(Formula::Count),
        };
        Some(Self { core, quantity, scale })
    }

    /// The same for a column of a list of kernels, which has others in any order, and perhaps a user's own.
    pub fn of_column(name: &str, texts: &Texts) -> Option<Self> {
        let is_event =
            name.strip_prefix('r').is_some_and(|code| u32::from_str_radix(code.trim_start_matches("0x"), 16).is_ok());
        let is_counter = is_event || COUNTER_SIGNS.iter().any(|sign| name.contains(sign));
        Self::named(name, texts)
            .filter(|metric| is_counter || !matches!(metric.quantity, Quantity::Other(_, Formula::Count)))
    }
}

impl Measurements {
    /// Records a value of the kernel whose metrics are at `place`, which is made if it has none.
    #[inline]
    pub fn set(&mut self, place: &mut Option<Id<Pmu>>, metric: Metric, value: f64) {
        let id = *place.get_or_insert_with(|| Id::push(&mut self.all, Pmu::default()));
        let (pmu, value) = (&mut self.all[id], value * metric.scale);
        let usage = pmu.usage_of(metric.core);
        match metric.quantity {
            Quantity::Cycles => usage.cycles = Some(value as i64),
            // Without a block count the vendor cannot tell the time, and prints 0.
            Quantity::Time => usage.time_ns = Some(value).filter(|&ns| ns > 0.0),
            Quantity::CacheMisses => usage.icache_miss_rate = Some(value),
            Quantity::Busy(pipe) => usage.busy[pipe as usize] = Some(value),
            Quantity::Utilization => pmu.cube_utilization = Some(value),
            Quantity::Other(name, formula) => self.others.push((id, metric.core, name, formula, value)),
        }
    }

    /// Leaves out the zeros that the vendor prints for the kind of core that a kernel did not use.
    pub fn add_to(mut self, activity: &mut Activity) {
        let mut owners = vec![None; self.all.len()];
        for (id, task) in Id::enumerate(&activity.tasks) {
            task.pmu.inspect(|pmu| owners[pmu.index()] = Some(id));
        }
        let is_idle = |usage: &CoreUsage| usage.cycles == Some(0);
        let others = self.others.into_iter().filter_map(|(pmu, core, name, formula, value)| {
            let task = owners[pmu.index()].filter(|_| !is_idle(self.all[pmu].usage_of(core)))?;
            Some(KernelMetric { task, core, name, formula, value })
        });
        activity.kernel_metrics = others.collect();
        activity.kernel_metrics.sort_by_key(|metric| metric.task);
        for pmu in &mut self.all {
            for usage in [&mut pmu.cube, &mut pmu.vector].into_iter().filter(|usage| is_idle(usage)) {
                *usage = CoreUsage::default();
            }
            pmu.cube_utilization = pmu.cube_utilization.filter(|_| pmu.cube.cycles.is_some());
        }
        activity.pmu = self.all;
    }
}

/// The metric group that has these metrics.
pub(crate) fn metric_group(names: &[impl AsRef<str>]) -> Option<&'static str> {
    const SIGNS: [(&str, &str); 10] = [
        ("mac_exe_ratio", "PipelineExecuteUtilization"),
        ("aic_fixpipe_ratio", "PipeUtilizationExct"),
        ("mte2_ratio", "PipeUtilization"),
        ("mac_fp16_ratio", "ArithmeticUtilization"),
        ("main_mem_read_bw", "Memory"),
        ("l0a_read_bw", "MemoryL0"),
        ("ub_read_bw_vector", "MemoryUB"),
        ("read_main_memory_datas", "MemoryAccess"),
        ("bank_cflt_ratio", "ResourceConflictRatio"),
        ("write_cache_hit", "L2Cache"),
    ];
    SIGNS.iter().find(|(sign, _)| names.iter().any(|name| name.as_ref().contains(sign))).map(|&(_, group)| group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_metric_has_one_meaning_under_all_its_names() {
        let texts = Texts::default();
        let named = |name| Metric::named(name, &texts).map(|metric| (metric.core, metric.quantity, metric.scale));
        for name in ["mac_ratio", "mac_exe_ratio", "aic_mac_ratio_extra"] {
            assert_eq!(named(name), Some((Core::Cube, Quantity::Busy(Pipe::Mac), 1.0)));
        }
        assert_eq!(named("aiv_time(us)"), Some((Core::Vector, Quantity::Time, 1e3)));
        assert_eq!(named("aiv_total_time"), Some((Core::Vector, Quantity::Time, 1.0)));
        assert_eq!(named("aic_mac_time(us)"), None);
    }

    #[test]
    fn metrics_are_told_from_a_list_s_other_columns() {
        let is_metric = |name| Metric::of_column(name, &Texts::default()).is_some();
        assert!(["total_cycles", "cube_fops", "r0_read_cache_hit", "r4a", "aiv_new"].into_iter().all(is_metric));
        assert!(!["task_id", "block_dim", "wait_time(us)", "duration(us)", "remark"].into_iter().any(is_metric));
    }
}
