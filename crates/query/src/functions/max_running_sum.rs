//! `max_running_sum(change, position)`: the highest that the sum of the changes gets, when they are
//! added in the order of their positions. Rows with a null are left out.
//!
//! A window would sort whole rows by all the keys of their group. This sorts two numbers.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, Int64Array};
use datafusion::arrow::datatypes::{DataType, Int64Type};
use datafusion::common::utils::SingleRowListArrayBuilder;
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::{Accumulator, AggregateUDF, Volatility, create_udaf};

pub(super) fn function() -> AggregateUDF {
    create_udaf(
        "max_running_sum",
        vec![DataType::Int64; 2],
        Arc::new(DataType::Int64),
        Volatility::Immutable,
        Arc::new(|_| Ok(Box::<Changes>::default())),
        Arc::new(vec![DataType::new_list(DataType::Int64, true); 2]),
    )
}

/// Each change, after its position.
#[derive(Debug, Default)]
struct Changes(Vec<(i64, i64)>);

impl Accumulator for Changes {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        let [changes, positions] = [0, 1].map(|at| values[at].as_primitive::<Int64Type>());
        self.0.extend(positions.iter().zip(changes).filter_map(|(position, change)| position.zip(change)));
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        let [changes, positions] = [0, 1].map(|at| states[at].as_list::<i32>().iter().flatten());
        changes.zip(positions).try_for_each(|(changes, positions)| self.update_batch(&[changes, positions]))
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        let (positions, changes): (Vec<i64>, Vec<i64>) = self.0.iter().copied().unzip();
        let list = |values| SingleRowListArrayBuilder::new(Arc::new(Int64Array::from(values))).build_list_scalar();
        Ok([changes, positions].map(list).into())
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        self.0.sort_unstable();
        let sums = self.0.iter().scan(0i64, |sum, &(_, change)| {
            *sum = sum.saturating_add(change);
            Some(*sum)
        });
        Ok(sums.max().into())
    }

    fn size(&self) -> usize {
        size_of_val(self) + self.0.capacity() * size_of::<(i64, i64)>()
    }
}
