//! The small files beside the data: `info.json`, `sample.json`, `start_info`, `end_info`, the
//! `*_start.log` clock readings and the `.done` markers.

use std::str::FromStr;

use serde_json::Value;

use crate::whole_number;

/// Whether a name is that of one of these files, with or without a device's number.
pub fn is_file_name(name: &str) -> bool {
    let stem = name.rsplit_once('.').filter(|(_, device)| device.parse::<u16>().is_ok()).map_or(name, |it| it.0);
    ["info.json", "sample.json", "start_info", "end_info", "host_start.log", "dev_start.log"].contains(&stem)
}

/// A JSON file of the collector. Its types drift between versions, so a number may be a string,
/// and an empty string means absent.
///
/// ```
/// use npulake_format::metadata::Json;
///
/// let info = Json::parse(br#"{"pid": "42", "hostname": "", "CPU": [{"Frequency": 100}]}"#).unwrap();
/// assert_eq!(info.number::<u32>("pid"), Some(42));
/// assert_eq!(info.text("hostname"), None);
/// assert_eq!(info.number::<f64>("CPU/0/Frequency"), Some(100.0));
/// ```
#[derive(Debug, Clone, Default)]
pub struct Json(Value);

impl Json {
    /// Parses a file's bytes. The kernel may have cut a process's name in the middle of a character.
    pub fn parse(bytes: &[u8]) -> serde_json::Result<Self> {
        let object = serde_json::from_str(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'))?;
        Ok(Self(Value::Object(object)))
    }

    /// The value at a path of keys and indices, joined by `/`.
    pub fn value(&self, path: &str) -> Option<&Value> {
        self.0.pointer(&format!("/{path}"))
    }

    /// A string that is not empty.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.value(path)?.as_str().filter(|text| !text.is_empty())
    }

    /// A number, quoted or not.
    pub fn number<T: FromStr>(&self, path: &str) -> Option<T> {
        match self.value(path)? {
            Value::String(text) => whole_number(text.trim()),
            other => whole_number(&other.to_string()),
        }
    }

    /// A list of PMU event codes, such as `"0x8,0xa"`.
    pub fn events(&self, path: &str) -> Vec<u32> {
        self.text(path).map(event_codes).unwrap_or_default()
    }
}

pub(crate) fn event_codes(list: &str) -> Vec<u32> {
    let code = |code: &str| u32::from_str_radix(code.trim().to_lowercase().trim_start_matches("0x"), 16).unwrap_or(0);
    list.split(',').map(code).collect()
}

/// `host_start.log` or `dev_start.log`: two clocks, read together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClockReading {
    /// `CLOCK_MONOTONIC_RAW`.
    pub monotonic_ns: u64,
    /// The system counter.
    pub counter: u64,
    /// Host counter ticks from the host's reading to the device's.
    pub delay_ticks: u64,
}

impl ClockReading {
    /// Parses a file's text.
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self {
            monotonic_ns: field(text, "clock_monotonic_raw")?,
            counter: field(text, "cntvct")?,
            delay_ticks: field(text, "cntvct_diff").unwrap_or(0),
        })
    }
}

/// The size that a `.done` marker states for its file.
pub fn declared_size(done: &str) -> Option<u64> {
    field(done, "filesize")
}

fn field(text: &str, name: &str) -> Option<u64> {
    let mut fields = text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name)?.1.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_reading_survives_windows_line_ends() {
        let reading = ClockReading::parse("[Device0]\r\nclock_monotonic_raw: 7\r\ncntvct: 8\r\ncntvct_diff: 9\r\n\r\n");
        assert_eq!(reading, Some(ClockReading { monotonic_ns: 7, counter: 8, delay_ticks: 9 }));
        assert_eq!(ClockReading::parse("clock_monotonic_raw: 7"), None);
    }
}
