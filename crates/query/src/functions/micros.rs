//! `micros(ns)`: nanoseconds as an exact decimal of microseconds. Dividing by 1000.0 would round a
//! Unix time to a quarter of a microsecond.

use std::sync::Arc;

use datafusion::arrow::array::{AsArray, Decimal128Array};
use datafusion::arrow::datatypes::{DataType, Int64Type};
use datafusion::logical_expr::{ColumnarValue, ScalarUDF, Volatility, create_udf};

const MICROS: DataType = DataType::Decimal128(19, 3);

pub(super) fn function() -> ScalarUDF {
    let convert = |arguments: &[ColumnarValue]| {
        let nanos = ColumnarValue::values_to_arrays(arguments)?;
        let micros: Decimal128Array = nanos[0].as_primitive::<Int64Type>().unary(i128::from);
        Ok(ColumnarValue::Array(Arc::new(micros.with_data_type(MICROS))))
    };
    create_udf("micros", vec![DataType::Int64], MICROS, Volatility::Immutable, Arc::new(convert))
}
