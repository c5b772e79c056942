//! Markers. msMonitor writes them whole; the samples print each end by itself, and without an id.

use std::collections::VecDeque;

use foldhash::HashMap;
use npulake_format::mspti::{Edge, Record, Side};
use npulake_schemas::{DeviceMarker, Marker, Text, Texts};

use super::collector::Place;
use crate::diagnostics::{Decoded, LeftOut};

#[derive(Default)]
pub(super) struct Markers {
    host: Vec<Marker>,
    device: Vec<DeviceMarker>,
    /// The ranges that have begun on each lane, the innermost last.
    open: HashMap<Lane, Vec<(i64, Record<Text>)>>,
    /// The ids of the host markers whose device side has not begun, the oldest first.
    awaited: VecDeque<i64>,
    next_id: i64,
}

#[derive(PartialEq, Eq, Hash)]
enum Lane {
    /// Ranges on a stream need not nest with the others.
    Thread {
        id: Option<u32>,
        is_on_stream: bool,
    },
    Stream {
        device: Option<u32>,
        id: Option<u32>,
    },
}

impl Markers {
    pub fn add(&mut self, record: &Record<Text>, place: Place) -> Decoded<()> {
        let Some(Edge { opens, closes, is_on_stream }) = record.edge else { return self.push(record, place) };
        let is_device = record.source_kind == Some(Side::Device);
        let lane = match is_device {
            true => Lane::Stream { device: record.device_id, id: record.stream_id },
            false => Lane::Thread { id: record.thread_id, is_on_stream },
        };
        let open = self.open.entry(lane).or_default();
        if opens {
            // The device reaches markers in the order in which the host set them.
            let id = if is_device { self.awaited.pop_front() } else { Some(self.next_id) };
            self.next_id += i64::from(!is_device);
            self.awaited.extend(id.filter(|_| is_on_stream && !is_device));
            open.push((place.start_ns, Record { id, ..record.clone() }));
        }
        if !closes {
            return Ok(());
        }
        let begun = open.pop_if(|(start_ns, _)| *start_ns <= place.end_ns);
        let (start_ns, first) = begun.ok_or(LeftOut::Skipped("that end a range without a start"))?;
        self.push(&first, Place { start_ns, duration_ns: place.end_ns - start_ns, ..place })
    }

    /// Gives up the ranges that have not ended, and returns their number.
    pub fn abandon_open(&mut self) -> usize {
        self.open.drain().map(|(_, ranges)| ranges.len()).sum()
    }

    fn push(&mut self, record: &Record<Text>, place: Place) -> Decoded<()> {
        let Place { start_ns, end_ns, duration_ns, device, stream_id } = place;
        let [name, domain] = [record.name, record.domain].map(|text| text.filter(|&text| text != Text::default()));
        match record.source_kind {
            Some(Side::Device) => self.device.push(DeviceMarker {
                device_id: device?.into(),
                marker_id: record.id,
                start_ns,
                end_ns,
                duration_ns,
                stream_id,
                name,
                domain,
                ..DeviceMarker::default()
            }),
            _ => self.host.push(Marker {
                marker_id: record.id,
                start_ns,
                end_ns,
                duration_ns,
                process_id: record.process_id.map(i64::from),
                thread_id: record.thread_id.map(i64::from),
                name: name.unwrap_or_default(),
                domain,
                ..Marker::default()
            }),
        }
        Ok(())
    }

    /// The host's side and the device's.
    pub fn finish(mut self, texts: &Texts) -> (Vec<Marker>, Vec<DeviceMarker>) {
        let [mark, range] = ["marker", "start/end"].map(|kind| Some(texts.intern(kind)));
        self.host.iter_mut().for_each(|marker| marker.kind = if marker.duration_ns == 0 { mark } else { range });
        (self.host, self.device)
    }
}
