//! The counters of the chip and its memory. A row of the lake can take several.

use std::collections::BTreeMap;

use npulake_format::exported::{Event, Scalar};
use npulake_schemas::{
    AccPmuSample, CoreFrequency, HbmSample, LlcSample, NpuMemorySample, QosSample, Row, SocBandwidthSample, Text,
};

use super::Words;
use super::tracks::{Track, Tracks};
use crate::output::Output;
use crate::sources::exported::fill;

const KB: f64 = 1024.0;
const MB: f64 = KB * KB;

#[derive(Default)]
pub(super) struct Counters(Vec<Point>);

struct Point {
    track: Track,
    time_ns: i64,
    name: Text,
    accelerator: i32,
    value: f64,
}

/// Rows in the making, by device, time and whatever else tells them apart.
struct Rows<K, R>(BTreeMap<(i32, i64, K), R>);

impl<K: Ord, R: Row> Rows<K, R> {
    fn new() -> Self {
        Self(BTreeMap::new())
    }

    fn write(self, out: &Output) {
        fill(self.0.into_values().collect(), out);
    }
}

impl Counters {
    pub fn add(&mut self, event: &Event, track: Track, time: Option<i64>, words: &mut Words) {
        if let Some((time_ns, value)) = time.zip(event.first_arg().and_then(Scalar::number)) {
            let accelerator = event.arg("acc_id").and_then(Scalar::number).unwrap_or(0);
            self.0.push(Point { track, time_ns, name: words.cache.intern(&*event.name), accelerator, value });
        }
    }

    /// With raw metadata the frequency is left out, as its first row would be there twice.
    pub fn write(self, tracks: &Tracks, has_raw_metadata: bool, out: &Output) {
        let (mut frequency, mut hbm, mut qos) = (Vec::new(), Vec::new(), Vec::new());
        let (mut memory, mut llc, mut soc, mut accelerators) = (Rows::new(), Rows::new(), Rows::new(), Rows::new());
        for Point { track, time_ns, name, accelerator, value } in self.0 {
            let (device_id, name) = (tracks.device(track).into(), &out.texts[name]);
            /// The row with this key, made if it is new.
            macro_rules! row {
                ($rows:ident, $row:ident { $($field:ident: $value:expr),* }) => {
                    $rows.0.entry((device_id, time_ns, ($($value,)*))).or_insert_with(|| $row { device_id, time_ns, $($field: $value,)* ..$row::default() })
                };
            }
            let words: Vec<&str> = name.split([' ', '/']).collect();
            let direction = |word: &str| if word == "Read" { "read" } else { "write" };
            match (tracks.process_name(track), &words[..]) {
                ("AI Core Freq", [.., last]) if !has_raw_metadata => {
                    frequency.push(CoreFrequency {
                        device_id,
                        time_ns,
                        die_id: last.parse().ok(),
                        frequency_mhz: value,
                    });
                }
                ("NPU MEM", [scope, kind @ ("HBM" | "DDR")]) => {
                    let row = row!(memory, NpuMemorySample { scope: if *scope == "APP" { "app" } else { "device" } });
                    *(if *kind == "HBM" { &mut row.hbm_bytes } else { &mut row.ddr_bytes }) =
                        (value * KB).round() as i64;
                }
                ("HBM", [_, unit, way]) => hbm.extend(unit.parse().ok().map(|unit_id| {
                    let (direction, bandwidth_bytes_per_s) = (direction(way), Some(value * MB));
                    HbmSample { device_id, time_ns, unit_id, direction, transferred_bytes: None, bandwidth_bytes_per_s }
                })),
                ("LLC", [_, cache, way, what, ..]) => {
                    let Ok(cache) = cache.parse::<i32>() else { continue };
                    let row = row!(llc, LlcSample { cache_id: cache, direction: direction(way) });
                    match *what {
                        "Hit" => row.hit_ratio = Some(value / 100.0),
                        _ => row.throughput_bytes_per_s = Some(value * MB),
                    }
                }
                ("QoS", _) => {
                    let name = out.texts.intern(name.trim_start_matches("QoS "));
                    qos.push(QosSample { device_id, time_ns, die_id: None, name, bandwidth_bytes_per_s: value * MB });
                }
                ("Stars Soc Info", ["L2", ..]) => row!(soc, SocBandwidthSample {}).l2_buffer_level = value as i32,
                ("Stars Soc Info", ["Mata", ..]) => row!(soc, SocBandwidthSample {}).mata_level = value as i32,
                ("Acc PMU", _) => {
                    let row = row!(accelerators, AccPmuSample { accelerator_id: accelerator });
                    match name {
                        "read_bandwidth" => row.read_bandwidth_level = value as i64,
                        "write_bandwidth" => row.write_bandwidth_level = value as i64,
                        "read_ost" => row.read_outstanding_level = value as i64,
                        "write_ost" => row.write_outstanding_level = value as i64,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        fill(frequency, out);
        fill(hbm, out);
        fill(qos, out);
        memory.write(out);
        llc.write(out);
        soc.write(out);
        accelerators.write(out);
    }
}
