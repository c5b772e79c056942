//! Quantities in the unit that suits their size.

use datafusion::arrow::datatypes::DataType;

pub use crate::query::readable::{bytes, duration};

/// Shows a value with its unit.
type Show = fn(f64) -> String;

/// The columns that hold points in time, which have no better unit.
const INSTANTS: [&str; 7] = ["start_ns", "first_ns", "peak_ns", "end_ns", "launch_ns", "submit_ns", "freed_ns"];

/// A column's title without its unit, and how to show its values.
pub fn of_column<'a>(name: &'a str, data_type: &DataType) -> Option<(&'a str, Show)> {
    let suffixes: [(&str, Show); 3] =
        [("_ns", duration), ("_bytes", bytes), ("_bytes_per_s", |rate| format!("{}/s", bytes(rate)))];
    if name == "bytes_per_step" {
        return Some((name, bytes));
    }
    if !data_type.is_numeric() || name == "time_ns" || INSTANTS.iter().any(|instant| name.ends_with(instant)) {
        return None;
    }
    let with_unit = suffixes.into_iter().find_map(|(suffix, show)| Some((name.strip_suffix(suffix)?, show)));
    let percent: Show = |ratio| format!("{:.1}%", 100.0 * ratio);
    let rounded: Show = |number| format!("{number:.2}");
    with_unit
        .or(name.ends_with("_ratio").then_some((name, percent)))
        .or(data_type.is_floating().then_some((name, rounded)))
}

/// "1 capture", "2 captures".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_get_a_unit_and_instants_keep_their_digits() {
        let (title, show) = of_column("free_ns", &DataType::Int64).unwrap();
        assert_eq!((title, show(18_542_180.0)), ("free", "18.54 ms".into()));
        assert!(of_column("interval_start_ns", &DataType::Int64).is_none());
    }
}
