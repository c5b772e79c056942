//! A result as a table of text.

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, TableComponent};
use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::FieldRef;
use datafusion::arrow::util::display::{ArrayFormatter, FormatOptions};

use super::{harmless, units};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    Exact,
    /// In the unit that suits each value, judging by the end of its column's name.
    Readable,
}

pub fn table(rows: &RecordBatch, numbers: Numbers) -> anyhow::Result<Table> {
    let fields = rows.schema_ref().fields();
    let unit = |field: &'_ FieldRef| {
        units::of_column(field.name(), field.data_type())
            .filter(|_| numbers == Numbers::Readable)
            .map(|(title, show)| (title.to_owned(), show))
    };
    let units: Vec<_> = fields.iter().map(unit).collect();

    let mut table = Table::new();
    table.load_preset(UTF8_FULL_CONDENSED).set_style(TableComponent::VerticalLines, '│');
    table.set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(
        fields.iter().zip(&units).map(|(field, unit)| harmless(unit.as_ref().map_or(field.name(), |(title, _)| title))),
    );
    for (column, _) in table.column_iter_mut().zip(fields).filter(|(_, field)| field.data_type().is_numeric()) {
        // A number that wraps reads as two.
        column.set_cell_alignment(CellAlignment::Right);
        column.set_constraint(ColumnConstraint::ContentWidth);
    }

    let formatters = rows.columns().iter().map(|column| ArrayFormatter::try_new(column, &FormatOptions::new()));
    let formatters = formatters.collect::<Result<Vec<_>, _>>()?;
    for row in 0..rows.num_rows() {
        table.add_row(formatters.iter().zip(&units).map(|(formatter, unit)| {
            let text = formatter.value(row).to_string();
            unit.as_ref().and_then(|(_, show)| text.parse().ok().map(show)).unwrap_or_else(|| harmless(&text))
        }));
    }
    Ok(table)
}
