//! Reads any column as the few kinds of value that text formats have.

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, Decimal128Array, Float64Array, Int64Array, RecordBatch, StringViewArray,
};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::DataType;
use datafusion::arrow::util::display::{ArrayFormatter, FormatOptions};

use crate::Result;

pub(crate) enum Column {
    Integer(Int64Array),
    Float(Float64Array),
    /// The result of `micros()`.
    Micros(Decimal128Array),
    Text(StringViewArray),
    /// Any other type, as Arrow prints it.
    Printed(StringViewArray),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Cell<'a> {
    Null,
    Integer(i64),
    Float(f64),
    /// Nanoseconds, to be shown as microseconds.
    Micros(i64),
    Text(&'a str),
    Printed(&'a str),
}

impl Column {
    pub fn new(array: &ArrayRef) -> Result<Self> {
        use DataType::{Decimal128, Dictionary, Float64, Int32, Int64, LargeUtf8, Null, Utf8, Utf8View};
        Ok(match array.data_type() {
            Null | Int32 | Int64 => Self::Integer(cast(array, &Int64)?.as_primitive().clone()),
            Float64 => Self::Float(array.as_primitive().clone()),
            Decimal128(19, 3) => Self::Micros(array.as_primitive().clone()),
            Utf8 | LargeUtf8 | Utf8View => Self::Text(cast(array, &Utf8View)?.as_string_view().clone()),
            Dictionary(_, values) => Self::new(&cast(array, values)?)?,
            _ => {
                let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
                Self::Printed(
                    (0..array.len()).map(|row| array.is_valid(row).then(|| formatter.value(row).to_string())).collect(),
                )
            }
        })
    }

    pub fn all(batch: &RecordBatch) -> Result<Vec<Self>> {
        batch.columns().iter().map(Self::new).collect()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Integer(it) if it.is_valid(row) => Cell::Integer(it.value(row)),
            Self::Float(it) if it.is_valid(row) => Cell::Float(it.value(row)),
            Self::Micros(it) if it.is_valid(row) => Cell::Micros(it.value(row) as i64),
            Self::Text(it) if it.is_valid(row) => Cell::Text(it.value(row)),
            Self::Printed(it) if it.is_valid(row) => Cell::Printed(it.value(row)),
            _ => Cell::Null,
        }
    }
}

impl<'a> Cell<'a> {
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(value),
            Self::Printed(value) => value.parse().ok(),
            _ => None,
        }
    }

    pub fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// A batch whose columns mean something by their names.
pub(crate) struct NamedColumns<'a> {
    columns: Vec<(&'a str, Column)>,
    rows: usize,
}

impl<'a> NamedColumns<'a> {
    pub fn new(batch: &'a RecordBatch) -> Result<Self> {
        let fields = batch.schema_ref().fields().iter().zip(batch.columns());
        let columns = fields.map(|(field, values)| Ok((field.name().as_str(), Column::new(values)?)));
        Ok(Self { columns: columns.collect::<Result<_>>()?, rows: batch.num_rows() })
    }

    /// Removes some columns. One that is absent is all null.
    pub fn take<const N: usize>(&mut self, names: [&str; N]) -> [Column; N] {
        names.map(|wanted| match self.columns.iter().position(|(name, _)| *name == wanted) {
            Some(index) => self.columns.remove(index).1,
            None => Column::Integer(Int64Array::new_null(self.rows)),
        })
    }

    /// The columns that were not taken.
    pub fn rest(&self) -> &[(&'a str, Column)] {
        &self.columns
    }
}

pub(crate) fn push_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Nanoseconds as microseconds with three decimals, exactly.
pub(crate) fn push_micros(out: &mut Vec<u8>, nanos: i64) {
    out.extend((nanos < 0).then_some(b'-'));
    push_integer(out, nanos.unsigned_abs() / 1000);
    let fraction = nanos.unsigned_abs() % 1000;
    out.push(b'.');
    out.extend([fraction / 100, fraction / 10 % 10, fraction % 10].map(|digit| b'0' + digit as u8));
}
