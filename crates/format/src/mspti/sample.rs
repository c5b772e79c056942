//! The lines `[KIND] key: value, key: value` that MSPTI's sample programs print. Users edit that
//! code, so keys may be missing, added or in any order.

use super::{Edge, Kind, Record, Side};
use crate::Str;

impl<'a> Record<Str<'a>> {
    /// Reads a line of a sample program. `None` if it is no record.
    pub fn from_sample(line: &'a [u8]) -> Option<Self> {
        let (kind, fields) = memchr::memchr_iter(b'[', line).find_map(|open| {
            let close = open + memchr::memchr(b']', line.get(open..)?.get(..MAX_TAG_LENGTH)?)?;
            Some((kind_of(&line[open + 1..close])?, &line[close + 1..]))
        })?;
        let mut record = Self { kind, ..Self::default() };
        let mut rest = str::from_utf8(fields).ok()?.trim_ascii();
        while let Some((key, after)) = rest.split_once(':') {
            // A name may hold commas and colons itself.
            let ends = |&at: &usize| key != "name" || FOLLOW_NAME.iter().any(|next| after[at..].starts_with(next));
            let end = memchr::memchr_iter(b',', after.as_bytes()).find(ends).unwrap_or(after.len());
            record.set(key, after[..end].trim_ascii());
            rest = after[end..].trim_start_matches([',', ' ']);
        }
        record.start_ns.is_some().then_some(record)
    }

    fn set(&mut self, key: &str, value: &'a str) {
        let text = |text: &'a str| Some(Str(text.into()));
        match key {
            "name" => self.name = text(value),
            "domain" => self.domain = text(value),
            "commName" => self.comm_name = text(value),
            "type" => self.variant = text(value),
            "operationType" | "copyKind" => self.variant = plain_word(value).and_then(text),
            "start" => self.start_ns = value.parse().ok(),
            "end" => self.end_ns = value.parse().ok(),
            "timestamp" => [self.start_ns, self.end_ns] = [value.parse().ok(); 2],
            "deviceId" => self.device_id = value.parse().ok(),
            "streamId" => self.stream_id = value.parse().ok(),
            "processId" => self.process_id = value.parse().ok(),
            "threadId" => self.thread_id = value.parse().ok(),
            "correlationId" => self.correlation_id = value.parse().ok(),
            "bytes" => self.bytes = value.parse().ok().filter(|&bytes| bytes >= 0),
            "address" => self.address = value.parse().ok().map(u64::cast_signed),
            "isAsync" => self.is_async = Some(value != "0"),
            "bandWidth" => self.bandwidth = value.parse().ok().filter(|rate: &f64| rate.is_finite()),
            "sourceKind" => self.source_kind = Some(if value == "DEVICE_DATA" { Side::Device } else { Side::Host }),
            "flag" => self.edge = value.parse().ok().and_then(edge_of),
            _ => {}
        }
    }
}

/// Of `[RUNTIME_API]`.
const MAX_TAG_LENGTH: usize = 13;

const FOLLOW_NAME: [&str; 3] = [", start:", ", domain:", ", commName:"];

fn kind_of(tag: &[u8]) -> Option<Kind> {
    Some(match tag {
        b"KERNEL" => Kind::Kernel,
        b"API" | b"NODE_API" => Kind::Api,
        b"ACL_API" => Kind::AclApi,
        b"RUNTIME_API" => Kind::RuntimeApi,
        b"HCCL" => Kind::Hccl,
        b"MARKER" => Kind::Marker,
        b"MEMORY" => Kind::Memory,
        b"MEMSET" => Kind::MemSet,
        b"MEMCPY" => Kind::MemCpy,
        _ => return None,
    })
}

fn plain_word(constant: &str) -> Option<&'static str> {
    Some(match constant {
        "ALLOCATION" => "alloc",
        "RELEASE" => "free",
        "HTOH" => "host to host",
        "HTOD" => "host to device",
        "DTOH" => "device to host",
        "DTOD" => "device to device",
        _ => return None,
    })
}

/// Flags 1, 2 and 4 are a mark, a start and an end; 8, 16 and 32 are the same on a stream.
fn edge_of(flag: u32) -> Option<Edge> {
    let (opens, closes) = match flag {
        1 | 8 => (true, true),
        2 | 16 => (true, false),
        4 | 32 => (false, true),
        _ => return None,
    };
    Some(Edge { opens, closes, is_on_stream: flag >= 8 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_commas_and_a_colon_may_lack_its_blank() {
        let record = Record::from_sample(b"[0] [MEMORY] name: a, b: c, start: 5, new: 1, bytes:7\r\n").unwrap();
        assert_eq!((record.name.unwrap().0, record.start_ns, record.bytes), ("a, b: c".into(), Some(5), Some(7)));
        assert_eq!(Record::from_sample(b"[API] listening on port: 80"), None);
    }
}
