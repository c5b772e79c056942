//! `readable_ns(value)` and `readable_bytes(value)`: a quantity as text, in the unit that suits it.

use std::sync::Arc;

use bytesize::ByteSize;
use datafusion::arrow::array::{AsArray, StringArray};
use datafusion::arrow::datatypes::{DataType, Float64Type};
use datafusion::logical_expr::{ColumnarValue, ScalarUDF, Volatility, create_udf};

/// Nanoseconds, such as `18.54 ms`.
pub fn duration(nanos: f64) -> String {
    match nanos.abs() {
        ..1e3 => format!("{nanos:.0} ns"),
        1e3..1e6 => format!("{:.1} µs", nanos / 1e3),
        1e6..1e9 => format!("{:.2} ms", nanos / 1e6),
        _ => format!("{:.2} s", nanos / 1e9),
    }
}

/// Bytes, such as `6.0 MiB`.
pub fn bytes(bytes: f64) -> String {
    format!("{}{}", if bytes < 0.0 { "-" } else { "" }, ByteSize(bytes.abs() as u64).display().iec())
}

pub(super) fn functions() -> [ScalarUDF; 2] {
    [function("readable_ns", duration), function("readable_bytes", bytes)]
}

fn function(name: &str, show: fn(f64) -> String) -> ScalarUDF {
    let convert = move |arguments: &[ColumnarValue]| {
        let values = ColumnarValue::values_to_arrays(arguments)?;
        let texts: StringArray = values[0].as_primitive::<Float64Type>().iter().map(|value| value.map(show)).collect();
        Ok(ColumnarValue::Array(Arc::new(texts)))
    };
    create_udf(name, vec![DataType::Float64], DataType::Utf8, Volatility::Immutable, Arc::new(convert))
}
