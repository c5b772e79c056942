//! Hands Arrow's arrays to Polars, which has its own implementation of Arrow.

use std::mem::transmute;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, to_ffi};
use arrow_array::{Array, RecordBatch};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::DataType;
use polars::prelude::{DataFrame, Series};
use polars_arrow::ffi::{ArrowArray, ArrowSchema, import_array_from_c, import_field_from_c};

use crate::Result;

/// Runs a query, and gives its rows in order. Numbers and the lake's text are not copied. Decimals
/// become `Float64`.
pub async fn collect(result: datafusion::prelude::DataFrame) -> Result<DataFrame> {
    let schema = result.schema().inner().clone();
    let mut batches = result.collect().await.map_err(npulake_query::Error::from)?;
    if batches.is_empty() {
        batches.push(RecordBatch::new_empty(schema));
    }
    frame(&batches)
}

/// One chunk per batch, of which there must be one at least.
pub(crate) fn frame(batches: &[RecordBatch]) -> Result<DataFrame> {
    let columns = batches[0].schema_ref().fields().iter().enumerate().map(|(index, field)| {
        let chunks = batches.iter().map(|batch| share(batch.column(index))).collect::<Result<_>>()?;
        Ok(Series::from_arrow_chunks(field.name().as_str().into(), chunks)?.into())
    });
    Ok(DataFrame::new(batches.iter().map(RecordBatch::num_rows).sum(), columns.collect::<Result<_>>()?)?)
}

#[allow(unsafe_code)]
fn share(array: &dyn Array) -> Result<Box<dyn polars_arrow::array::Array>> {
    if array.data_type().is_decimal() {
        return share(&cast(array, &DataType::Float64)?);
    }
    let (array, schema) = to_ffi(&array.to_data())?;
    // SAFETY: both libraries declare the `repr(C)` structs of the Arrow C data interface, and these
    // two describe one valid array. Moving them passes on the duty to release them.
    unsafe {
        let field = import_field_from_c(&transmute::<FFI_ArrowSchema, ArrowSchema>(schema))?;
        Ok(import_array_from_c(transmute::<FFI_ArrowArray, ArrowArray>(array), field.dtype)?)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, Int64Array};

    use super::*;

    #[test]
    fn a_slice_of_numbers_is_shared_and_not_copied() {
        let numbers = Int64Array::from_iter_values(0..100).slice(3, 2);
        let address = numbers.values().as_ptr();
        let frame = frame(&[RecordBatch::try_from_iter([("n", Arc::new(numbers) as ArrayRef)]).unwrap()]).unwrap();
        let shared = frame["n"].i64().unwrap().cont_slice().unwrap();
        assert_eq!((shared, shared.as_ptr()), (&[3, 4][..], address));
    }
}
