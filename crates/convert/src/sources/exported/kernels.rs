//! What the exports say about a kernel: its operator and its metrics.

use foldhash::HashMap;
use npulake_schemas::{Text, Texts};

use crate::activity::{CoreUsage, Id, Operator, Pipe, Pmu, Tensors};

/// An operator in the vendor's words. `N/A` is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Description {
    pub name: Option<Text>,
    pub op_type: Option<Text>,
    pub core_type: Option<Text>,
    pub state: Option<Text>,
    pub hf32: Option<Text>,
    pub blocks: Option<u32>,
    pub mix_blocks: Option<u32>,
    /// Shapes, data types and formats.
    pub inputs: [Option<Text>; 3],
    pub outputs: [Option<Text>; 3],
    pub attributes: Option<Text>,
    /// It is known to drive communication, whatever its name.
    pub is_communication: bool,
}

/// The distinct operators of a capture.
#[derive(Debug, Default)]
pub(crate) struct Operators {
    pub all: Vec<Operator>,
    known: HashMap<Description, Id<Operator>>,
}

impl Operators {
    pub fn add(&mut self, description: Description, texts: &Texts) -> Id<Operator> {
        *self.known.entry(description).or_insert_with(|| Id::push(&mut self.all, description.operator(texts)))
    }
}

impl Description {
    fn operator(self, texts: &Texts) -> Operator {
        let is = |text: Option<Text>, yes: &str| text.map(|text| texts[text].eq_ignore_ascii_case(yes));
        let tensors = |[shapes, dtypes, formats]: [Option<Text>; 3]| {
            shapes.or(dtypes).map(|_| Tensors {
                shapes: texts.intern(texts[shapes.unwrap_or_default()].trim_matches('"')),
                dtypes: dtypes.unwrap_or_default(),
                formats: formats.unwrap_or_default(),
            })
        };
        // Below level 1 the vendor prints 0 for the block counts that it does not know.
        let has_details = self.op_type.is_some();
        Operator {
            name: self.name,
            op_type: self.op_type,
            core_type: self.core_type,
            is_described: true,
            is_communication: self.is_communication
                || self.name.is_some_and(|name| Operator::names_communication(&texts[name])),
            is_static: is(self.state, "static"),
            hf32_eligible: is(self.hf32, "YES"),
            block_count: self.blocks.filter(|_| has_details),
            mix_block_count: self.mix_blocks.filter(|_| has_details),
            inputs: tensors(self.inputs),
            outputs: tensors(self.outputs),
            attributes: self.attributes,
            ..Operator::default()
        }
    }
}

/// A metric that `kernels` has a column for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Metric {
    is_vector: bool,
    quantity: Quantity,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Quantity {
    Cycles,
    Time { unit_ns: f64 },
    CacheMisses,
    Busy(Pipe),
    Utilization,
}

impl Metric {
    /// By its name in a database or, in lower case, in a CSV file.
    pub fn named(name: &str) -> Option<Self> {
        let is_vector = name.starts_with("aiv_");
        let name = name.strip_prefix(if is_vector { "aiv_" } else { "aic_" }).unwrap_or(name);
        let quantity = match name.trim_end_matches("_extra") {
            "total_cycles" => Quantity::Cycles,
            "total_time" => Quantity::Time { unit_ns: 1.0 },
            "aicore_time(us)" | "time(us)" => Quantity::Time { unit_ns: 1e3 },
            "icache_miss_rate" => Quantity::CacheMisses,
            "cube_utilization(%)" => Quantity::Utilization,
            other => Quantity::Busy(match other.strip_suffix("_ratio")?.trim_end_matches("_exe") {
                "vec" => Pipe::Vec,
                "mac" => Pipe::Mac,
                "scalar" => Pipe::Scalar,
                "mte1" => Pipe::Mte1,
                "mte2" => Pipe::Mte2,
                "mte3" => Pipe::Mte3,
                "fixpipe" => Pipe::Fixpipe,
                _ => return None,
            }),
        };
        Some(Self { is_vector, quantity })
    }

    #[inline]
    pub fn set(self, pmu: &mut Pmu, value: f64) {
        let usage = if self.is_vector { &mut pmu.vector } else { &mut pmu.cube };
        match self.quantity {
            Quantity::Cycles => usage.cycles = Some(value as i64),
            // Without a block count the vendor cannot tell the time, and prints 0.
            Quantity::Time { unit_ns } => usage.time_ns = Some(value * unit_ns).filter(|&ns| ns > 0.0),
            Quantity::CacheMisses => usage.icache_miss_rate = Some(value),
            Quantity::Busy(pipe) => usage.busy[pipe as usize] = Some(value),
            Quantity::Utilization => pmu.cube_utilization = Some(value / 100.0),
        }
    }
}

/// The vendor prints zeros for the kind of core that a kernel did not use.
pub(crate) fn drop_idle_cores(pmu: &mut Pmu) {
    for usage in [&mut pmu.cube, &mut pmu.vector].into_iter().filter(|usage| usage.cycles == Some(0)) {
        *usage = CoreUsage::default();
    }
    pmu.cube_utilization = pmu.cube_utilization.filter(|_| pmu.cube.cycles.is_some());
}

/// The metric group that has these metrics.
pub(crate) fn metric_group(names: &[impl AsRef<str>]) -> Option<&'static str> {
    const SIGNS: [(&str, &str); 3] = [
        ("mac_exe_ratio", "PipelineExecuteUtilization"),
        ("aic_fixpipe_ratio", "PipeUtilizationExct"),
        ("mte2_ratio", "PipeUtilization"),
    ];
    SIGNS.iter().find(|(sign, _)| names.iter().any(|name| name.as_ref().contains(sign))).map(|&(_, group)| group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_metric_has_one_meaning_under_all_its_names() {
        for name in ["mac_ratio", "mac_exe_ratio", "aic_mac_ratio_extra"] {
            assert_eq!(Metric::named(name), Some(Metric { is_vector: false, quantity: Quantity::Busy(Pipe::Mac) }));
        }
        assert_eq!(Metric::named("aic_mac_fp16_ratio"), None);

        let mut pmu = Pmu::default();
        for (name, value) in [("aiv_time(us)", 2.5), ("aic_total_time", 7.0), ("aic_total_cycles", 0.0)] {
            Metric::named(name).unwrap().set(&mut pmu, value);
        }
        drop_idle_cores(&mut pmu);
        assert_eq!((pmu.vector.time_ns, pmu.cube.time_ns), (Some(2500.0), None));
    }
}
