//! What torch_npu's analysis adds to msprof's export, or writes in another form.

use std::sync::Arc;

use datafusion::arrow::array::{AsArray, Int64Array};
use datafusion::arrow::datatypes::{DataType, Decimal128Type};
use datafusion::logical_expr::{ColumnarValue, ScalarUDF, Volatility, create_udf};
use datafusion::prelude::{DataFrame, cast, coalesce, ident, lit};
use npulake_query::Session;

use crate::Result;
use crate::rows::{integers, rows};

const START: &str = "Task Start Time(us)";

/// The columns of `op_summary` that `kernel_details` keeps at level 0, with their names there.
const BASIC_COLUMNS: [(&str, &str); 8] = [
    ("Device_id", "Device_id"),
    ("Op Name", "Name"),
    ("OP Type", "Type"),
    ("Task Type", "Accelerator Core"),
    (START, "Start Time(us)"),
    ("Task Duration(us)", "Duration(us)"),
    ("Task Wait Time(us)", "Wait Time(us)"),
    ("Block Num", "Block Num"),
];

/// A capture that torch_npu's profiler recorded.
pub(super) struct Torch {
    has_steps: bool,
    is_level_0: bool,
    vendor_step: ScalarUDF,
}

impl Torch {
    /// For a torch capture, gives the session the function `vendor_step(micros)`.
    pub async fn of(session: &Session) -> Result<Option<Self>> {
        let levels = "SELECT profiler_level FROM captures WHERE framework = 'torch'";
        let Some(&[level]) = integers(session, levels).await?.first() else { return Ok(None) };
        let ranges = "SELECT step_id, min(start_ns), max(end_ns) FROM _vendor_steps GROUP BY 1 ORDER BY 3, 1";
        let steps = rows(session, ranges, |row| row.map(|cell| cell.integer().unwrap_or(0))).await?;
        let has_steps = !steps.is_empty();
        let vendor_step = step_function(steps);
        session.context().register_udf(vendor_step.clone());
        Ok(Some(Self { has_steps, is_level_0: level == Some(0), vendor_step }))
    }

    /// `kernel_details` is `op_summary` with a step, and other names for some columns.
    pub fn kernel_details(&self, op_summary: DataFrame) -> Result<DataFrame> {
        let step = cast(self.vendor_step.call(vec![ident(START)]), DataType::Utf8);
        let step = self.has_steps.then(|| coalesce(vec![step, lit("")]).alias("Step Id"));
        let fields = op_summary.schema().fields().clone();
        let is_basic = self.is_level_0 && !fields.iter().any(|field| field.name().contains("total_cycles"));
        let columns = fields.iter().map(|field| field.name()).filter_map(|name| {
            match BASIC_COLUMNS.iter().find(|(theirs, _)| theirs == name) {
                Some(&(_, renamed)) => Some(ident(name).alias(renamed)),
                None => (!is_basic).then(|| ident(name)),
            }
        });
        Ok(op_summary.select(step.into_iter().chain(columns))?)
    }
}

/// The first step whose range holds a time, of steps as `[id, start, end]` in the order of their
/// ends. As a join, this would take rows times steps.
fn step_function(steps: Vec<[i64; 3]>) -> ScalarUDF {
    let step_at = move |time: i64| {
        let &[id, start, _] = steps.get(steps.partition_point(|&[_, _, end]| end <= time))?;
        (start <= time).then_some(id)
    };
    let look_up = move |arguments: &[ColumnarValue]| {
        let times = ColumnarValue::values_to_arrays(arguments)?;
        let steps: Int64Array = times[0].as_primitive::<Decimal128Type>().unary_opt(|nanos| step_at(nanos as i64));
        Ok(ColumnarValue::Array(Arc::new(steps)))
    };
    let micros = DataType::Decimal128(19, 3);
    create_udf("vendor_step", vec![micros], DataType::Int64, Volatility::Immutable, Arc::new(look_up))
}
