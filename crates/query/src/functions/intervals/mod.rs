//! Aggregates over rows of intervals, `[start_ns, end_ns)`, that count shared time once.
//!
//! | Function | Result |
//! |---|---|
//! | `union_length(start, end)` | the time that any row covers |
//! | `union_intervals(start, end)` | that time, as a sorted list of `{start_ns, end_ns}` to `unnest` |
//! | `intersection_length(start, end, side)` | the time covered both by a row with `side` true and by one with it false |
//! | `difference_length(start, end, side)` | the time covered by a row with `side` true and by none with it false |
//!
//! A row with a null argument, or that ends before it starts, covers nothing.

mod accumulator;

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int64Array};
use datafusion::arrow::datatypes::{DataType, Field, FieldRef};
use datafusion::common::Result;
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::utils::{AggregateOrderSensitivity, format_state_name};
use datafusion::logical_expr::{Accumulator, AggregateUDF, AggregateUDFImpl, GroupsAccumulator, Signature, Volatility};
use npulake_intervals::IntervalSet;

use self::accumulator::{Groups, Single, lists, lists_type};

pub(super) fn functions() -> [AggregateUDF; 4] {
    [Operation::UnionLength, Operation::UnionIntervals, Operation::IntersectionLength, Operation::DifferenceLength].map(
        |operation| {
            let mut arguments = vec![DataType::Int64, DataType::Int64];
            arguments.extend(operation.has_sides().then_some(DataType::Boolean));
            IntervalFunction { operation, signature: Signature::exact(arguments, Volatility::Immutable) }.into()
        },
    )
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    UnionLength,
    UnionIntervals,
    IntersectionLength,
    DifferenceLength,
}

impl Operation {
    fn has_sides(self) -> bool {
        matches!(self, Self::IntersectionLength | Self::DifferenceLength)
    }

    /// One result per group, from the sets of its two sides. Without sides, the second is empty.
    fn apply(self, groups: impl Iterator<Item = [IntervalSet; 2]>) -> ArrayRef {
        let length: fn([IntervalSet; 2]) -> i64 = match self {
            Self::UnionIntervals => return lists(groups.map(|[set, _]| set.intervals().to_vec())),
            Self::UnionLength => |[set, _]| set.length(),
            Self::IntersectionLength => |[set, other]| set.intersection(&other).length(),
            Self::DifferenceLength => |[set, other]| set.minus(&other).length(),
        };
        Arc::new(Int64Array::from_iter_values(groups.map(length)))
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct IntervalFunction {
    operation: Operation,
    signature: Signature,
}

impl AggregateUDFImpl for IntervalFunction {
    fn name(&self) -> &str {
        match self.operation {
            Operation::UnionLength => "union_length",
            Operation::UnionIntervals => "union_intervals",
            Operation::IntersectionLength => "intersection_length",
            Operation::DifferenceLength => "difference_length",
        }
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, _: &[DataType]) -> Result<DataType> {
        Ok(if self.operation == Operation::UnionIntervals { lists_type() } else { DataType::Int64 })
    }

    fn state_fields(&self, args: StateFieldsArgs) -> Result<Vec<FieldRef>> {
        let field = |side| Arc::new(Field::new(format_state_name(args.name, side), lists_type(), true));
        Ok(["set", "other"].map(field).into())
    }

    fn order_sensitivity(&self) -> AggregateOrderSensitivity {
        AggregateOrderSensitivity::Insensitive
    }

    fn accumulator(&self, _: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(Single::new(self.operation)))
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs) -> bool {
        true
    }

    fn create_groups_accumulator(&self, _: AccumulatorArgs) -> Result<Box<dyn GroupsAccumulator>> {
        Ok(Box::new(Groups::new(self.operation)))
    }
}
