//! CSV, plain or as the vendor writes it.

use std::io::Write;

use datafusion::arrow::array::RecordBatch;
use datafusion::prelude::DataFrame;
use futures::TryStreamExt;

use crate::Result;
use crate::cells::{Cell, Column, push_integer, push_micros};
use crate::pipeline::rendered;

/// From here on, nanoseconds are a point in time and not a duration: March 1973.
const EPOCH_NS: i64 = 100_000_000_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Every digit, and nothing for null.
    Exact,
    /// Three decimals, `N/A` for null, and a tab after a point in time, which keeps a spreadsheet
    /// from rounding it. A column's name ends at a `#`, so that several can have the same.
    Vendor,
    /// As torch_npu writes: like `Exact`, with the tab.
    Torch,
}

/// Writes a result with its header, and returns whether it had rows.
pub(crate) async fn write(result: DataFrame, style: Style, out: &mut impl Write) -> Result<bool> {
    let mut header = csv::Writer::from_writer(Vec::new());
    let names = result.schema().fields().iter().map(|field| match field.name().split_once('#') {
        Some((name, _)) if style == Style::Vendor => name,
        _ => field.name(),
    });
    header.write_record(names).map_err(std::io::Error::from)?;
    let mut chunks = rendered(result, move |batch| render(batch, style)).await?;
    out.write_all(&header.into_inner().map_err(csv::IntoInnerError::into_error)?)?;

    let mut has_rows = false;
    while let Some(chunk) = chunks.try_next().await? {
        out.write_all(&chunk)?;
        has_rows = true;
    }
    Ok(has_rows)
}

fn render(batch: &RecordBatch, style: Style) -> Result<Vec<u8>> {
    let columns = Column::all(batch)?;
    let (mut writer, mut field) = (csv::Writer::from_writer(Vec::new()), Vec::new());
    let mut record = csv::ByteRecord::new();
    for row in 0..batch.num_rows() {
        record.clear();
        for column in &columns {
            field.clear();
            push_cell(&mut field, column.get(row), style)?;
            record.push_field(&field);
        }
        writer.write_byte_record(&record).map_err(std::io::Error::from)?;
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

fn push_cell(out: &mut Vec<u8>, cell: Cell, style: Style) -> Result<()> {
    let is_vendor = style == Style::Vendor;
    match cell {
        Cell::Null if is_vendor => out.extend(b"N/A"),
        Cell::Null => {}
        Cell::Integer(value) => push_integer(out, value),
        Cell::Float(value) if is_vendor => write!(out, "{:?}", (value * 1000.0).round() / 1000.0)?,
        Cell::Float(value) => write!(out, "{value:?}")?,
        Cell::Micros(nanos) => {
            push_micros(out, nanos);
            out.extend((style != Style::Exact && nanos >= EPOCH_NS).then_some(b'\t'));
        }
        Cell::Text(text) => {
            out.extend(is_formula(text).then_some(b'\''));
            push_text(out, text);
        }
        // A list may hold names.
        Cell::Printed(text) => push_text(out, text),
    }
    Ok(())
}

/// What starts a formula. East Asian spreadsheets take the wide forms too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether a spreadsheet would run a text. Numbers and lists of them, such as `-1,64`, are harmless.
fn is_formula(text: &str) -> bool {
    (text.starts_with(['\t', '\r']) || text.trim_start().starts_with(FORMULA_SIGNS))
        && text.contains(|c: char| !c.is_ascii_digit() && !"-.,;".contains(c))
}

/// A spreadsheet that expects another separator starts new cells inside a text, so these must not
/// call anything either. Shapes such as `2;-1` stay as they are.
fn push_text(out: &mut Vec<u8>, text: &str) {
    if !text.bytes().any(|byte| matches!(byte, b'(' | b'|')) {
        return out.extend(text.as_bytes());
    }
    for (index, part) in text.split_inclusive([';', '\t', '\r', '\n']).enumerate() {
        out.extend((index > 0 && part.trim_start_matches([' ', '"']).starts_with(FORMULA_SIGNS)).then_some(b'\''));
        out.extend(part.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(cell: Cell, style: Style) -> String {
        let mut out = Vec::new();
        push_cell(&mut out, cell, style).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_name_never_becomes_a_formula() {
        for formula in ["=cmd|' /C calc'!A0", "+A1", "-A1", "@SUM(A1)", " =A1", "\n=A1", "＝A1"] {
            assert_eq!(text(Cell::Text(formula), Style::Exact), format!("'{formula}"));
        }
        assert_eq!(text(Cell::Text("a;=SUM(A1)\n@b"), Style::Exact), "a;'=SUM(A1)\n'@b");
        for harmless in ["-1,64;8", "\"2;-1,3\"", "a.py(1): f;\r\nb.py(2): g", "operator=(a)"] {
            assert_eq!(text(Cell::Text(harmless), Style::Exact), harmless);
        }
    }

    #[test]
    fn the_vendor_marks_points_in_time_with_a_tab() {
        assert_eq!(text(Cell::Micros(1_783_586_338_601_781_024), Style::Vendor), "1783586338601781.024\t");
        assert_eq!(text(Cell::Micros(-40), Style::Vendor), "-0.040");
    }
}
