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
const USUAL_FIELD_BYTES: usize = 12;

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
    let mut header = Vec::new();
    push_line(&mut header, result.schema().fields(), |out, field| {
        let name = field.name().split_once('#').filter(|_| style == Style::Vendor).map_or(&**field.name(), |it| it.0);
        out.extend(name.as_bytes());
        Ok(true)
    })?;
    let mut chunks = rendered(result, move |batch| render(batch, style)).await?;
    out.write_all(&header)?;

    let mut has_rows = false;
    while let Some(chunk) = chunks.try_next().await? {
        out.write_all(&chunk)?;
        has_rows = true;
    }
    Ok(has_rows)
}

fn render(batch: &RecordBatch, style: Style) -> Result<Vec<u8>> {
    let columns = Column::all(batch)?;
    let mut out = Vec::with_capacity(batch.num_rows() * columns.len() * USUAL_FIELD_BYTES);
    for row in 0..batch.num_rows() {
        push_line(&mut out, &columns, |out, column| {
            let cell = column.get(row);
            push_cell(out, cell, style).map(|()| matches!(cell, Cell::Text(_) | Cell::Printed(_)))
        })?;
    }
    Ok(out)
}

/// Writes fields in place, as RFC 4180 has them; a CSV writer would copy and search each twice. `push`
/// says whether it wrote a text, since numbers need no quotes.
fn push_line<T>(out: &mut Vec<u8>, fields: &[T], push: impl Fn(&mut Vec<u8>, &T) -> Result<bool>) -> Result<()> {
    let line = out.len();
    for (index, field) in fields.iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        let start = out.len();
        // Without an early exit, the search is vectorised.
        let is_special = |any, byte: &u8| any | matches!(byte, b',' | b'"' | b'\r' | b'\n');
        if push(out, field)? && out[start..].iter().fold(false, is_special) {
            let text = out.split_off(start);
            out.push(b'"');
            for part in text.split_inclusive(|&byte| byte == b'"') {
                out.extend(part);
                out.extend(part.ends_with(b"\"").then_some(b'"'));
            }
            out.push(b'"');
        }
    }
    // Readers skip an empty line.
    out.extend(if out.len() == line { &b"\"\"\n"[..] } else { b"\n" });
    Ok(())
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

    proptest::proptest! {
        #[test]
        fn lines_are_those_of_a_csv_writer(fields in proptest::collection::vec("[a,\"\r\n\t é]{0,4}", 1..4)) {
            let (mut ours, mut theirs) = (Vec::new(), ::csv::Writer::from_writer(Vec::new()));
            let push = |out: &mut Vec<u8>, field: &String| Ok(out.write_all(field.as_bytes()).is_ok());
            push_line(&mut ours, &fields, push).unwrap();
            theirs.write_record(&fields).unwrap();
            proptest::prop_assert_eq!(ours, theirs.into_inner().unwrap());
        }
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
