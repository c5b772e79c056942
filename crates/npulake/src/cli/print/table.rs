//! A result as a table of text that fits the terminal.

use std::env;
use std::ops::Range;

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{Cell, CellAlignment, ColumnConstraint, Table, TableComponent, Width};
use datafusion::arrow::array::{ArrayRef, RecordBatch};
use datafusion::arrow::datatypes::Field;
use datafusion::arrow::util::display::{ArrayFormatter, FormatOptions};

use super::{harmless, units};

/// Text wraps to make room for other columns, but to no less than this.
const MIN_TEXT_WIDTH: usize = 32;
/// On a terminal, a cell is cut off after this many characters.
const MAX_CELL_LENGTH: usize = 1000;
/// A column's line and the space on both sides of its text.
const FRAME_WIDTH: usize = 3;
/// Drawing takes kilobytes a row, so it is done for this many at a time.
const PAGE_ROWS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    Exact,
    /// In the unit that suits each value, judging by the end of its column's name.
    Readable,
}

/// Columns that do not fit the terminal continue in further tables below, with numbered rows.
pub fn table(rows: &RecordBatch, numbers: Numbers) -> anyhow::Result<String> {
    let screen = Table::new().width().map(usize::from).or_else(|| env::var("COLUMNS").ok()?.parse().ok());
    let screen = screen.filter(|&width| width > 0);
    let max_length = screen.map_or(usize::MAX, |_| MAX_CELL_LENGTH);
    let fields = rows.schema_ref().fields().iter().zip(rows.columns());
    let columns = fields.map(|(field, values)| Column::of(field, values, numbers, max_length));
    let columns = columns.collect::<anyhow::Result<Vec<_>>>()?;

    let whole: Vec<_> = columns.iter().collect();
    let Some(screen) = screen.filter(|&screen| least_width(&whole) > screen) else { return Ok(draw(&whole, screen)) };
    let row_numbers = Column::new("#".into(), rows.num_rows(), |row| (row + 1).to_string(), true);
    let mut parts: Vec<Vec<&Column>> = Vec::new();
    for column in &columns {
        match parts.last_mut() {
            Some(part) if least_width(part) + column.least + FRAME_WIDTH <= screen => part.push(column),
            _ => parts.push(vec![&row_numbers, column]),
        }
    }
    Ok(parts.iter().map(|part| draw(part, Some(screen))).collect::<Vec<_>>().join("\n"))
}

struct Column<'a> {
    title: String,
    rows: usize,
    /// The text in a row.
    cell: Box<dyn Fn(usize) -> String + 'a>,
    is_numeric: bool,
    /// The width at which it is still readable.
    least: usize,
    /// The width at which nothing wraps.
    full: usize,
}

impl<'a> Column<'a> {
    fn of(field: &'a Field, values: &'a ArrayRef, numbers: Numbers, max_length: usize) -> anyhow::Result<Self> {
        let unit = units::of_column(field.name(), field.data_type()).filter(|_| numbers == Numbers::Readable);
        let formatter = ArrayFormatter::try_new(values, &FormatOptions::new())?;
        let cell = move |row| {
            let mut text = formatter.value(row).to_string();
            if let Some((end, _)) = text.char_indices().nth(max_length) {
                text.replace_range(end.., "…");
            }
            unit.and_then(|(_, show)| text.parse().ok().map(show)).unwrap_or_else(|| harmless(&text))
        };
        let title = harmless(unit.map_or(field.name(), |(title, _)| title));
        Ok(Self::new(title, values.len(), cell, field.data_type().is_numeric()))
    }

    fn new(title: String, rows: usize, cell: impl Fn(usize) -> String + 'a, is_numeric: bool) -> Self {
        let content = widest((0..rows).map(&cell));
        // A number that wraps reads as two.
        let unbroken = if is_numeric { content } else { content.min(MIN_TEXT_WIDTH) };
        let least = unbroken.max(widest(title.split_inclusive('_')).min(MIN_TEXT_WIDTH));
        Self { least, full: content.max(widest([title.as_str()])), title, rows, cell: Box::new(cell), is_numeric }
    }

    /// The title, broken after underscores where it must be.
    fn title(&self, width: usize) -> String {
        let mut lines: Vec<String> = Vec::new();
        for word in self.title.split_inclusive('_') {
            match lines.last_mut() {
                Some(line) if widest([line.as_str()]) + widest([word]) <= width => line.push_str(word),
                _ => lines.push(word.into()),
            }
        }
        lines.join("\n")
    }
}

/// In the terminal's cells, of which a Chinese character takes two.
fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    let width = |text: &str| match text.is_ascii() {
        true => text.len(),
        false => Table::new().add_row([text]).column_max_content_widths()[0].into(),
    };
    texts.into_iter().map(|text| width(text.as_ref())).fold(1, usize::max)
}

fn least_width(columns: &[&Column]) -> usize {
    1 + columns.iter().map(|column| column.least + FRAME_WIDTH).sum::<usize>()
}

/// Gives the spare room first to the columns that need little more, then evenly to long text.
fn widths(columns: &[&Column], screen: usize) -> Vec<usize> {
    let mut widths: Vec<_> = columns.iter().map(|column| column.least).collect();
    // Only a single column on a tiny screen is too wide.
    if let Some(last) = widths.last_mut() {
        *last = last.saturating_sub(least_width(columns).saturating_sub(screen)).max(1);
    }
    for _ in least_width(columns)..screen {
        let wanting = widths.iter_mut().zip(columns).filter(|(width, column)| **width < column.full);
        let Some((width, _)) =
            wanting.min_by_key(|(width, column)| ((column.full - **width).min(MIN_TEXT_WIDTH), **width))
        else {
            break;
        };
        *width += 1;
    }
    widths
}

fn draw(columns: &[&Column], screen: Option<usize>) -> String {
    let unwrapped = || columns.iter().map(|column| column.full).collect();
    let widths: Vec<_> = screen.map_or_else(unwrapped, |screen| widths(columns, screen));
    let rows = columns.first().map_or(0, |column| column.rows);
    let (mut text, mut bottom) = (String::new(), None);
    for first in (0..rows.max(1)).step_by(PAGE_ROWS) {
        // The pages share one frame.
        let mut lines: Vec<_> = page(columns, &widths, first..rows.min(first + PAGE_ROWS)).lines().collect();
        bottom = lines.pop();
        text.extend(lines.into_iter().skip(usize::from(first > 0)).map(|line| line + "\n"));
    }
    text + &bottom.unwrap_or_default()
}

fn page(columns: &[&Column], widths: &[usize], rows: Range<usize>) -> Table {
    let mut table = Table::new();
    table.load_preset(UTF8_FULL_CONDENSED).set_style(TableComponent::VerticalLines, '│');
    if rows.start == 0 {
        table.set_header(columns.iter().zip(widths).map(|(column, &width)| Cell::new(column.title(width))));
    }
    table.add_rows(rows.map(|row| columns.iter().map(move |column| (column.cell)(row))));
    for ((drawn, column), width) in table.column_iter_mut().zip(columns).zip(widths) {
        drawn.set_cell_alignment(if column.is_numeric { CellAlignment::Right } else { CellAlignment::Left });
        let padded = u16::try_from(width + FRAME_WIDTH - 1).unwrap_or(u16::MAX);
        drawn.set_constraint(ColumnConstraint::Absolute(Width::Fixed(padded)));
    }
    table
}
