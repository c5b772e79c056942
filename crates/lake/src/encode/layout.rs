//! What all files of a table have in common.

use std::collections::BTreeMap;
use std::sync::Arc;

use npulake_schemas::Table;
use parking_lot::Mutex;
use parquet::arrow::ArrowSchemaConverter;
use parquet::errors::Result;
use parquet::file::metadata::SortingColumn;
use parquet::file::properties::{WriterProperties, WriterPropertiesPtr};
use parquet::schema::types::SchemaDescPtr;

/// By table. Making one costs as much as encoding a short table.
static LAYOUTS: Mutex<BTreeMap<&str, Layout>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub(super) struct Layout {
    pub schema: SchemaDescPtr,
    pub properties: WriterPropertiesPtr,
}

impl Layout {
    pub fn of(table: &Table) -> Result<Self> {
        let mut layouts = LAYOUTS.lock();
        if !layouts.contains_key(table.name) {
            layouts.insert(table.name, Self::new(table)?);
        }
        Ok(layouts[table.name].clone())
    }

    fn new(table: &Table) -> Result<Self> {
        let time = table.columns().position(|column| Some(column.name) == table.sorted_by);
        let order =
            time.map(|index| vec![SortingColumn { column_idx: index as i32, descending: false, nulls_first: false }]);
        let properties = WriterProperties::builder().set_offset_index_disabled(true).set_sorting_columns(order);
        let schema = ArrowSchemaConverter::new().convert(&table.schema())?;
        Ok(Self { schema: Arc::new(schema), properties: Arc::new(properties.build()) })
    }
}
