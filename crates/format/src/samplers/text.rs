//! The samplers that write lines of fields, separated by blanks.

use std::str::{FromStr, SplitAsciiWhitespace};

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Whether a line is a comment or names the columns. Every slice may start with such lines.
pub fn is_heading(line: &str) -> bool {
    let is_words = line.bytes().all(|byte| byte.is_ascii_alphabetic() || b" \t:()/_-".contains(&byte));
    is_words || line.trim_start().starts_with('#') || line.contains("rxPacket/s")
}

/// A line of `hccs.data`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HccsLine {
    /// The device's monotonic nanoseconds.
    pub time: u64,
    /// The bytes sent so far.
    pub tx_bytes: u64,
    /// The bytes received so far.
    pub rx_bytes: u64,
}

impl HccsLine {
    /// The stream's stem.
    pub const STREAM: &str = "hccs.data";

    /// Parses `<s>:<ns> <sent> <received>`.
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = Fields::of(line);
        let line = Self { time: fields.time()?, tx_bytes: fields.number()?, rx_bytes: fields.number()? };
        fields.0.next().is_none().then_some(line)
    }
}

/// A line of `nic.data` or `roce.data`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PortLine {
    /// The device's monotonic nanoseconds.
    pub time: u64,
    /// The link's speed in Mbit/s.
    pub speed: u32,
    /// What the port received.
    pub rx: PortCounters,
    /// What it sent.
    pub tx: PortCounters,
    /// The port.
    pub port: u16,
}

/// One direction of a network port.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PortCounters {
    /// The rate of packets.
    pub packets_per_s: f64,
    /// The rate of bytes.
    pub bytes_per_s: f64,
    /// The packets so far.
    pub packets: i64,
    /// The bytes so far.
    pub bytes: i64,
    /// The errors so far.
    pub errors: i64,
    /// The packets dropped so far.
    pub drops: i64,
}

impl PortLine {
    /// The stem of the stream of all network traffic.
    pub const NIC_STREAM: &str = "nic.data";
    /// The stem of the stream of RDMA traffic.
    pub const ROCE_STREAM: &str = "roce.data";

    /// Parses `<s>:<ns> <speed>`, six fields for each direction, and perhaps the port and the link's type.
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = Fields::of(line);
        let (time, speed, rx, tx) = (fields.time()?, fields.number()?, fields.counters()?, fields.counters()?);
        let port = fields.0.next().map_or(Ok(0), str::parse).ok()?;
        (fields.0.count() <= 1).then_some(Self { time, speed, rx, tx, port })
    }
}

/// A line of `perf stat` in interval mode, which is what `llc.data` holds on the 310.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PerfLine<'a> {
    /// Microseconds since the device started.
    pub time: u64,
    /// The count; 0 if the event was not counted.
    pub count: u64,
    /// The event, without its PMU.
    pub event: &'a str,
}

impl<'a> PerfLine<'a> {
    /// Parses `<seconds> <count> <pmu>/<event>/`, and ignores what follows.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut fields = Fields::of(line);
        let time = (fields.measure()? * 1e6).round() as u64;
        let count = match fields.0.next()? {
            "<not" => fields.0.next().map(|_| 0)?,
            count => count.replace(',', "").parse().ok()?,
        };
        let (_, event) = fields.0.find_map(|field| field.strip_suffix('/')?.split_once('/'))?;
        Some(Self { time, count, event })
    }
}

struct Fields<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Fields<'a> {
    fn of(line: &'a str) -> Self {
        Self(line.split_ascii_whitespace())
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    fn measure(&mut self) -> Option<f64> {
        self.number().filter(|value| (0.0..f64::INFINITY).contains(value))
    }

    fn time(&mut self) -> Option<u64> {
        let (seconds, nanos) = self.0.next()?.split_once(':')?;
        let nanos = nanos.parse().ok().filter(|&nanos| nanos < NANOS_PER_SECOND)?;
        seconds.parse::<u64>().ok()?.checked_mul(NANOS_PER_SECOND)?.checked_add(nanos)
    }

    fn counters(&mut self) -> Option<PortCounters> {
        Some(PortCounters {
            packets_per_s: self.measure()?,
            bytes_per_s: self.measure()?,
            packets: self.number()?,
            bytes: self.number()?,
            errors: self.number()?,
            drops: self.number()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn nanoseconds_need_no_leading_zeros() {
        assert_eq!(HccsLine::parse("2:15 7 8"), Some(HccsLine { time: 2_000_000_015, tx_bytes: 7, rx_bytes: 8 }));
        assert_eq!(HccsLine::parse("2:15 7 82:35 9 10"), None);
    }

    #[test]
    fn the_port_and_the_link_type_are_optional() {
        let port = |rest| PortLine::parse(&format!("1:0 100 1 2 3 4 5 6 7 8 9 10 11 {rest}")).map(|line| line.port);
        assert_eq!(["", "12", "12 3", "12 3 1", "12 3 1 0"].map(port), [None, Some(0), Some(3), Some(3), None]);
    }

    #[test]
    fn perf_may_leave_an_event_uncounted() {
        let line = PerfLine::parse("  0.020347000  <not counted>  hisi_l3c0_1/read_hit/  (0.00%)");
        assert_eq!(line, Some(PerfLine { time: 20_347, count: 0, event: "read_hit" }));
    }

    #[test]
    fn headings_are_told_from_damage() {
        assert!(is_heading("time_stamp(s):time_stamp(ns) send_amount receive_amount"));
        assert!(is_heading("# started on Fri Jan  2 03:04:05 2026"));
        assert!(!is_heading("x1234:584962407 6 7") && !is_heading("\0\0\0"));
    }

    proptest! {
        #[test]
        fn any_time_is_exact_or_refused(seconds: u64, shift in 0..64u32, nanos in 0..NANOS_PER_SECOND) {
            let exact = u128::from(seconds >> shift) * u128::from(NANOS_PER_SECOND) + u128::from(nanos);
            let line = HccsLine::parse(&format!("{}:{nanos:09} 0 0", seconds >> shift));
            prop_assert_eq!(line.map(|line| line.time), u64::try_from(exact).ok());
        }
    }
}
