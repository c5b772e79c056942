//! Window functions for work across ranks. Each sees a whole run at once, which spares the views
//! the recursive queries that a cluster cannot ship.

mod align_collectives;
mod chain_offsets;
mod trace_delay;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, Int64Array};
use datafusion::arrow::datatypes::{DataType, Field, FieldRef, Int64Type};
use datafusion::common::Result;
use datafusion::logical_expr::function::{PartitionEvaluatorArgs, WindowUDFFieldArgs};
use datafusion::logical_expr::{PartitionEvaluator, Signature, Volatility, WindowUDF, WindowUDFImpl};

pub(super) fn functions() -> [WindowUDF; 3] {
    [align_collectives::function(), chain_offsets::function(), trace_delay::function()]
}

/// A window function that maps the columns of a partition to one value per row.
fn over_partition(name: &'static str, inputs: Vec<DataType>, output: DataType, evaluate: Evaluate) -> WindowUDF {
    WindowUDF::new_from_impl(OverPartition {
        name,
        signature: Signature::exact(inputs, Volatility::Immutable),
        output,
        evaluate,
    })
}

type Evaluate = fn(&[ArrayRef]) -> ArrayRef;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[allow(unpredictable_function_pointer_comparisons)] // At worst, equal calls are not shared.
struct OverPartition {
    name: &'static str,
    signature: Signature,
    output: DataType,
    evaluate: Evaluate,
}

impl WindowUDFImpl for OverPartition {
    fn name(&self) -> &str {
        self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn field(&self, args: WindowUDFFieldArgs) -> Result<FieldRef> {
        Ok(Field::new(args.name(), self.output.clone(), true).into())
    }

    fn partition_evaluator(&self, _: PartitionEvaluatorArgs) -> Result<Box<dyn PartitionEvaluator>> {
        Ok(Box::new(self.clone()))
    }
}

impl PartitionEvaluator for OverPartition {
    fn evaluate_all(&mut self, columns: &[ArrayRef], _rows: usize) -> Result<ArrayRef> {
        Ok((self.evaluate)(columns))
    }
}

fn integers(column: &ArrayRef) -> &Int64Array {
    column.as_primitive::<Int64Type>()
}

/// The rows in which no column is null.
fn complete_rows(columns: &[ArrayRef]) -> impl Iterator<Item = usize> {
    let nulls: Vec<_> = columns.iter().filter_map(|column| column.nulls()).collect();
    (0..columns[0].len()).filter(move |&row| nulls.iter().all(|nulls| nulls.is_valid(row)))
}
