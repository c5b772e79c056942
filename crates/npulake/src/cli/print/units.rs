//! Quantities in the unit that suits their size.

use bytesize::ByteSize;

/// Shows a value with its unit.
type Show = fn(f64) -> String;

/// The columns that hold points in time, which have no better unit.
const INSTANTS: [&str; 5] = ["start_ns", "end_ns", "launch_ns", "submit_ns", "freed_ns"];

/// A column's title without its unit, and how to show its values.
pub fn of_column(name: &str) -> Option<(&str, Show)> {
    let suffixes: [(&str, Show); 3] =
        [("_ns", duration), ("_bytes", bytes), ("_bytes_per_s", |rate| format!("{}/s", bytes(rate)))];
    if name == "time_ns" || INSTANTS.iter().any(|instant| name.ends_with(instant)) {
        return None;
    }
    let with_unit = suffixes.into_iter().find_map(|(suffix, show)| Some((name.strip_suffix(suffix)?, show)));
    with_unit.or_else(|| name.ends_with("_ratio").then_some((name, |ratio| format!("{:.1}%", 100.0 * ratio))))
}

pub fn duration(nanos: f64) -> String {
    match nanos.abs() {
        ..1e3 => format!("{nanos:.0} ns"),
        1e3..1e6 => format!("{:.1} µs", nanos / 1e3),
        1e6..1e9 => format!("{:.2} ms", nanos / 1e6),
        _ => format!("{:.2} s", nanos / 1e9),
    }
}

pub fn bytes(bytes: f64) -> String {
    format!("{}{}", if bytes < 0.0 { "-" } else { "" }, ByteSize(bytes.abs() as u64).display().iec())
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
        let (title, show) = of_column("free_ns").unwrap();
        assert_eq!((title, show(18_542_180.0)), ("free", "18.54 ms".into()));
        assert!(of_column("interval_start_ns").is_none());
    }
}
