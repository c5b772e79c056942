//! A JSON array of Chrome trace events, read one event at a time.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::de::{SliceRead, StrRead};
use serde_json::value::RawValue;

use super::parse_micros;

/// How much is read at once.
const CHUNK_BYTES: usize = 1 << 20;
/// An event that is larger is corrupt. One with a deep Python stack takes some kilobytes.
const MAX_EVENT_BYTES: usize = 16 << 20;

/// One event. Whether a field is a number or a string varies between versions.
#[derive(Debug, Deserialize)]
pub struct Event<'a> {
    /// `X` for a span, `C` for a counter, `M` for a name, `s` and `f` for the ends of a flow.
    #[serde(rename = "ph")]
    pub phase: &'a str,
    /// Its name.
    #[serde(borrow, default)]
    pub name: Cow<'a, str>,
    /// Its category.
    #[serde(rename = "cat", borrow)]
    pub category: Option<Scalar<'a>>,
    /// Its group of tracks.
    pub pid: Option<Scalar<'a>>,
    /// Its track.
    pub tid: Option<Scalar<'a>>,
    /// Its start, in microseconds.
    pub ts: Option<Scalar<'a>>,
    /// Its length, in microseconds.
    pub dur: Option<Scalar<'a>>,
    /// What pairs the ends of a flow.
    pub id: Option<Scalar<'a>>,
    #[serde(default, deserialize_with = "pairs")]
    args: Vec<(Key<'a>, Scalar<'a>)>,
}

#[derive(Debug, Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// A value that has not been parsed yet.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Scalar<'a>(#[serde(borrow)] &'a RawValue);

/// How a timeline ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ending {
    /// The events that were read.
    pub events: usize,
    /// The bytes that are no event.
    pub unreadable_bytes: u64,
    /// Whether the array has its closing bracket.
    pub is_closed: bool,
}

impl<'a> Event<'a> {
    /// One of its arguments.
    #[inline]
    pub fn arg(&self, name: &str) -> Option<Scalar<'a>> {
        self.args.iter().find(|(key, _)| key.0 == name).map(|&(_, value)| value)
    }

    /// Its first argument, which in a counter is the value.
    pub fn first_arg(&self) -> Option<Scalar<'a>> {
        self.args.iter().find(|(key, _)| key.0 != "acc_id").map(|&(_, value)| value)
    }
}

impl<'a> Scalar<'a> {
    /// As written, without quotes, and with its escapes left in.
    #[inline]
    pub fn raw(self) -> &'a str {
        let json = self.0.get();
        json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(json)
    }

    /// As text.
    pub fn text(self) -> Cow<'a, str> {
        let unescaped = self.raw().contains('\\').then(|| serde_json::from_str(self.0.get()).ok());
        unescaped.flatten().map_or(Cow::Borrowed(self.raw()), Cow::Owned)
    }

    /// As a number, quoted or not.
    #[inline]
    pub fn number<T: FromStr>(self) -> Option<T> {
        crate::whole_number(self.raw())
    }

    /// Microseconds, as nanoseconds.
    #[inline]
    pub fn nanoseconds(self) -> Option<i64> {
        parse_micros(self.raw().as_bytes().trim_ascii())
    }
}

/// Shows `visit` every sound event of the first array in `input`, in constant memory. After
/// damage, it goes on at the next event.
pub fn read_events(mut input: impl Read, mut visit: impl FnMut(&Event)) -> io::Result<Ending> {
    let mut ending = Ending::default();
    let mut buffer = Vec::new();
    let (mut is_open, mut is_lost) = (false, false);
    loop {
        let has_more = input.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut buffer)? > 0;
        // Checking all text at once is quicker than string by string.
        let (mut rest, text) = (&buffer[..], str::from_utf8(&buffer).ok());
        while let Some(&byte) = rest.first() {
            let mut length = 1;
            match byte {
                _ if !is_open => is_open = byte == b'[',
                b']' if !is_lost => return Ok(Ending { is_closed: true, ..ending }),
                b',' | b' ' | b'\t' | b'\r' | b'\n' if !is_lost => {}
                b'{' => {
                    let (event, event_bytes) = match text {
                        Some(text) => first_event(StrRead::new(&text[text.len() - rest.len()..])),
                        None => first_event(SliceRead::new(rest)),
                    };
                    match event {
                        Some(Ok(event)) => {
                            visit(&event);
                            (length, is_lost) = (event_bytes, false);
                            ending.events += 1;
                        }
                        Some(Err(error)) if !has_more || rest.len() > MAX_EVENT_BYTES || !is_cut(&error, rest) => {
                            (length, is_lost) = (offset_of(&error, rest).saturating_sub(1).max(1), true);
                        }
                        _ => break,
                    }
                }
                _ => is_lost = true,
            }
            ending.unreadable_bytes += if is_lost { length as u64 } else { 0 };
            rest = &rest[length..];
        }
        if !has_more {
            return Ok(ending);
        }
        buffer.drain(..buffer.len() - rest.len());
    }
}

/// With the bytes that it takes.
fn first_event<'a>(json: impl serde_json::de::Read<'a>) -> (Option<serde_json::Result<Event<'a>>>, usize) {
    let mut events = serde_json::StreamDeserializer::new(json);
    (events.next(), events.byte_offset())
}

/// Whether parsing failed only for want of more bytes. A cut number counts as a syntax error.
fn is_cut(error: &serde_json::Error, json: &[u8]) -> bool {
    error.is_eof() || offset_of(error, json) == json.len()
}

fn offset_of(error: &serde_json::Error, json: &[u8]) -> usize {
    let line_end = error.line().checked_sub(2).and_then(|line| memchr::memchr_iter(b'\n', json).nth(line));
    (line_end.map_or(0, |end| end + 1) + error.column()).min(json.len())
}

/// An object's members, in order. A map would cost more than the few lookups that it serves.
fn pairs<'de: 'a, 'a, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Key<'a>, Scalar<'a>)>, D::Error> {
    struct Pairs;

    impl<'de> Visitor<'de> for Pairs {
        type Value = Vec<(Key<'de>, Scalar<'de>)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut pairs = Vec::with_capacity(16);
            while let Some(pair) = map.next_entry()? {
                pairs.push(pair);
            }
            Ok(pairs)
        }
    }

    deserializer.deserialize_any(Pairs)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const EVENT: &str = r#"{"ph": "X", "name": "a]\"{", "ts": "1.5", "dur": -2.5e1, "args": {"k": "x\ny"}}"#;

    fn read(json: &str) -> Ending {
        read_events(json.as_bytes(), |event| assert_eq!(event.phase, "X")).unwrap()
    }

    #[test]
    fn reads_fields_of_either_type() {
        let mut seen = Vec::new();
        let json = format!("\u{feff}{{\"traceEvents\": [\r\n{EVENT}], \"more\": 1}}");
        let ending = read_events(json.as_bytes(), |event| {
            let [start, length] = [event.ts, event.dur].map(|time| time.unwrap().nanoseconds().unwrap());
            seen.push(format!("{} {start} {length} {}", event.name, event.arg("k").unwrap().text()));
        });
        assert_eq!(seen, ["a]\"{ 1500 -25000 x\ny"]);
        assert_eq!(ending.unwrap(), Ending { events: 1, unreadable_bytes: 0, is_closed: true });
    }

    #[test]
    fn an_event_may_straddle_two_chunks_at_any_byte() {
        for inside in 1..EVENT.len() {
            let json = format!("{}[{EVENT}]", "-".repeat(CHUNK_BYTES - 1 - inside));
            assert_eq!(read(&json), Ending { events: 1, unreadable_bytes: 0, is_closed: true }, "{inside}");
        }
    }

    #[test]
    fn goes_on_after_damage() {
        let ending = read(&format!(r#"[{EVENT}, {{"ph": "X", "dur": NaN, "args": {{"a": [1]}}}}, {EVENT}]"#));
        assert!(ending.events == 2 && ending.unreadable_bytes > 0 && ending.is_closed, "{ending:?}");
    }

    proptest! {
        #[test]
        fn a_cut_array_gives_its_whole_events(length in 0..3 * EVENT.len()) {
            let ending = read(&format!("[{EVENT},{EVENT},{EVENT}]")[..length]);
            prop_assert_eq!((ending.events, ending.is_closed), (length / (EVENT.len() + 1), false));
        }
    }
}
