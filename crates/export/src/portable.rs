//! A result in the column types of a lake's own tables.

use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::{cast, ident};
use datafusion::prelude::DataFrame;

use crate::Result;

/// Casts each column to one of the types that every Parquet reader agrees on.
pub fn portable(result: DataFrame) -> Result<DataFrame> {
    let fields = result.schema().fields().iter();
    let columns: Vec<_> =
        fields.map(|it| cast(ident(it.name()), portable_type(it.data_type())).alias(it.name())).collect();
    Ok(result.select(columns)?)
}

fn portable_type(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Boolean | DataType::Int32 | DataType::Utf8View => data_type.clone(),
        DataType::Dictionary(_, values) => portable_type(values),
        _ if data_type.is_integer() => DataType::Int64,
        DataType::Decimal128(_, 0) => DataType::Int64,
        _ if data_type.is_numeric() => DataType::Float64,
        _ => DataType::Utf8,
    }
}
