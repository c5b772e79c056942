//! The Rust types that a row can hold, and how each becomes an Arrow array.

use std::hash::Hash;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, Float64Array, Int32Array, Int64Array, NullArray, StringArray, UInt32Array,
};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use foldhash::HashMap;

use crate::{Text, Texts, Type};

/// A type that a column can have. `Option` makes it nullable.
pub trait Cell {
    /// The column's type.
    const TYPE: Type;
    /// Whether the column is nullable.
    const NULLABLE: bool = false;
    /// The type without `Option`.
    type Value: Clone + Default;

    /// The value, unless it is null.
    fn value(self) -> Option<Self::Value>;

    /// Builds an array. Null rows hold the default value.
    fn array(values: Vec<Self::Value>, nulls: Option<NullBuffer>, texts: &Texts) -> ArrayRef;
}

impl<T: Cell> Cell for Option<T> {
    const TYPE: Type = T::TYPE;
    const NULLABLE: bool = true;
    type Value = T::Value;

    #[inline]
    fn value(self) -> Option<Self::Value> {
        self.and_then(T::value)
    }

    fn array(values: Vec<Self::Value>, nulls: Option<NullBuffer>, texts: &Texts) -> ArrayRef {
        T::array(values, nulls, texts)
    }
}

macro_rules! cells {
    ($($rust:ty => $type:ident, |$values:ident, $nulls:ident, $texts:pat_param| $array:expr;)+) => {$(
        impl Cell for $rust {
            const TYPE: Type = Type::$type;
            type Value = Self;

            #[inline]
            fn value(self) -> Option<Self> {
                Some(self)
            }

            fn array($values: Vec<Self>, $nulls: Option<NullBuffer>, $texts: &Texts) -> ArrayRef {
                Arc::new($array)
            }
        }
    )+};
}

cells! {
    bool => Boolean, |values, nulls, _| BooleanArray::new(values.into(), nulls);
    i32 => Int, |values, nulls, _| Int32Array::new(values.into(), nulls);
    i64 => BigInt, |values, nulls, _| Int64Array::new(values.into(), nulls);
    f64 => Double, |values, nulls, _| Float64Array::new(values.into(), nulls);
    Text => Text, |values, nulls, texts| dictionary(&values, nulls, |text| &texts[*text]);
    &'static str => Text, |values, nulls, _| dictionary(&values, nulls, |text| text);
    String => Text, |values, nulls, _| dictionary(&values, nulls, String::as_str);
}

/// Encodes text with a dictionary of exactly the values in use, in order of first appearance.
fn dictionary<'a, T: Hash + Eq>(
    values: &'a [T],
    nulls: Option<NullBuffer>,
    text: impl Fn(&'a T) -> &'a str,
) -> DictionaryArray<arrow_array::types::UInt32Type> {
    let mut known: HashMap<&T, u32> = HashMap::default();
    let mut entries = Vec::new();
    let mut keys = vec![0; values.len()];
    let mut encode = |row: usize| {
        keys[row] = *known.entry(&values[row]).or_insert_with(|| {
            entries.push(text(&values[row]));
            entries.len() as u32 - 1
        });
    };
    match &nulls {
        Some(nulls) => nulls.valid_indices().for_each(&mut encode),
        None => (0..values.len()).for_each(&mut encode),
    }
    DictionaryArray::new(UInt32Array::new(keys.into(), nulls), Arc::new(StringArray::from(entries)))
}

/// Collects one column of a batch. Nulls cost nothing, since most columns of a wide table are
/// empty in any one capture.
pub struct Builder<T: Cell> {
    rows: usize,
    values: Vec<T::Value>,
    valid: Vec<bool>,
}

impl<T: Cell> Builder<T> {
    /// A column of `rows` nulls.
    pub fn new(rows: usize) -> Self {
        Self { rows, values: Vec::new(), valid: Vec::new() }
    }

    /// Fills in one row.
    #[inline(always)]
    pub fn set(&mut self, row: usize, cell: T) {
        let Some(value) = cell.value() else { return };
        if self.values.is_empty() {
            self.allocate();
        }
        self.values[row] = value;
        if T::NULLABLE {
            self.valid[row] = true;
        }
    }

    #[cold]
    fn allocate(&mut self) {
        self.values = vec![T::Value::default(); self.rows];
        self.valid = vec![false; if T::NULLABLE { self.rows } else { 0 }];
    }

    /// The finished column.
    pub fn finish(self, texts: &Texts) -> ArrayRef {
        if self.values.is_empty() {
            return Arc::new(NullArray::new(self.rows));
        }
        let nulls =
            self.valid.contains(&false).then(|| BooleanBuffer::collect_bool(self.rows, |row| self.valid[row]).into());
        T::array(self.values, nulls, texts)
    }
}
