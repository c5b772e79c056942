//! Rows, and the macro that defines a table.

use std::io;

use arrow_array::ArrayRef;

use crate::{Table, Texts};

/// A row of a table, less the key columns.
pub trait Row: Clone + Send + Sync + 'static {
    /// The table's definition.
    const TABLE: &'static Table;

    /// The value by which the table is sorted.
    fn time(&self) -> i64;

    /// Turns rows into columns.
    fn batch(rows: impl ExactSizeIterator<Item = Self>, texts: &Texts) -> Batch;
}

/// Rows of one table as Arrow columns, less the key columns.
///
/// Text is dictionary-encoded with `u32` keys, and a column without any value is a `NullArray`.
#[derive(Debug)]
pub struct Batch {
    /// The number of rows.
    pub rows: usize,
    /// The columns, in the table's order.
    pub columns: Vec<ArrayRef>,
}

/// Where the tables of one capture go.
pub trait Sink: Sync {
    /// Takes a whole table as `batches` batches, which it builds when it is ready for them, in
    /// parallel. So no table is ever in memory at once.
    fn write(&self, table: &'static Table, batches: usize, batch: &(dyn Fn(usize) -> Batch + Sync)) -> io::Result<()>;
}

/// Defines a table: its row type, its [`Table`] and its documentation.
macro_rules! table {
    (
        $(#[doc = $doc:literal])+
        pub struct $row:ident in $name:literal $(sorted by $time:ident)? {
            $($(#[doc = $column_doc:literal])+ $column:ident: $type:ty,)+
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct $row {
            $($(#[doc = $column_doc])+ pub $column: $type,)+
        }

        pub(crate) const DEFINITION: $crate::Table = $crate::Table {
            name: $name,
            sorted_by: $crate::row::first!($(Some(stringify!($time)),)? None),
            doc: concat!($($doc),+),
            own_columns: &[$($crate::Column {
                name: stringify!($column),
                data_type: <$type as $crate::Cell>::TYPE,
                nullable: <$type as $crate::Cell>::NULLABLE,
                doc: concat!($($column_doc),+),
            }),+],
        };

        impl $crate::Row for $row {
            const TABLE: &'static $crate::Table = &DEFINITION;

            fn time(&self) -> i64 {
                $crate::row::first!($(self.$time,)? 0)
            }

            #[inline]
            fn batch(rows: impl ExactSizeIterator<Item = Self>, texts: &$crate::Texts) -> $crate::Batch {
                let count = rows.len();
                $(let mut $column = $crate::Builder::<$type>::new(count);)+
                for (index, row) in rows.enumerate() {
                    $($column.set(index, row.$column);)+
                }
                $crate::Batch { rows: count, columns: vec![$($column.finish(texts)),+] }
            }
        }
    };
}

/// The first of its arguments: a default for an optional part of a macro's input.
macro_rules! first {
    ($first:expr $(, $rest:expr)*) => {
        $first
    };
}

pub(crate) use {first, table};
