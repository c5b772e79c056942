//! The stream of packets: tracks, interned texts, times as differences, and compression.

use std::collections::HashMap;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::proto::{Message, clock, counter, defaults, event, interned, packet, snapshot, trace, track};

/// Packets are compressed in pieces of this size. Perfetto asks for less than 512 KiB.
const PIECE_BYTES: usize = 256 << 10;
/// Higher levels take twice the time to save a few percent.
const COMPRESSION: Compression = Compression::new(3);
/// A sequence that has interned this much is replaced, so that unique names do not pile up.
const MAX_INTERNED_BYTES: usize = 4 << 20;

pub struct Packets<W> {
    out: W,
    piece: Message,
    last_id: u64,
    capture: Capture,
    sequence: Sequence,
}

#[derive(Default)]
struct Capture {
    title: String,
    /// Its track, once it has anything to show.
    uuid: Option<u64>,
    offset_ns: i64,
}

/// Packets that share interned texts and a clock.
#[derive(Default)]
struct Sequence {
    id: u64,
    time_ns: i64,
    texts: HashMap<u32, HashMap<Box<str>, u64>>,
    text_bytes: usize,
    /// The texts that the next event must bring along.
    new_texts: Message,
}

/// The groups of tracks within a capture.
#[derive(Default)]
pub struct Folders {
    /// The place of those that are made next.
    pub sort_index: u64,
    uuids: HashMap<String, u64>,
}

impl<W: Write> Packets<W> {
    pub fn new(out: W) -> Self {
        Self { out, piece: Message::default(), last_id: 0, capture: Capture::default(), sequence: Sequence::default() }
    }

    /// A number that nothing else in the trace has.
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// What follows belongs to a capture whose clock is `offset_ns` ahead.
    pub fn start_capture(&mut self, title: String, offset_ns: i64) {
        self.capture = Capture { title, uuid: None, offset_ns };
    }

    /// Forgets the interned texts, and lets time begin again.
    pub fn start_sequence(&mut self) -> io::Result<()> {
        self.sequence = Sequence { id: self.sequence.id + 1, ..Sequence::default() };
        self.packet(|it| {
            it.varint(packet::SEQUENCE_FLAGS, packet::SEQ_INCREMENTAL_STATE_CLEARED);
            it.message(packet::TRACE_PACKET_DEFAULTS, |it| it.varint(defaults::TIMESTAMP_CLOCK_ID, clock::OWN));
            it.message(packet::CLOCK_SNAPSHOT, |it| {
                [clock::BOOTTIME, clock::OWN].into_iter().fold(it, |it, id| {
                    it.message(snapshot::CLOCKS, |it| {
                        it.varint(clock::CLOCK_ID, id).varint(clock::TIMESTAMP, 0);
                        it.varint(clock::IS_INCREMENTAL, (id == clock::OWN).into())
                    })
                })
            })
        })
    }

    /// To be called when no event that has interned something waits to be written.
    pub fn limit_interned(&mut self) -> io::Result<()> {
        if self.sequence.text_bytes > MAX_INTERNED_BYTES { self.start_sequence() } else { Ok(()) }
    }

    /// The id of a text in one of the tables of [`interned`].
    pub fn intern(&mut self, table: u32, text: &str) -> u64 {
        let Sequence { texts, text_bytes, new_texts, .. } = &mut self.sequence;
        let ids = texts.entry(table).or_default();
        ids.get(text).copied().unwrap_or_else(|| {
            let id = ids.len() as u64 + 1;
            ids.insert(text.into(), id);
            *text_bytes += text.len();
            new_texts.message(table, |it| it.varint(interned::IID, id).bytes(interned::TEXT, text.as_bytes()));
            id
        })
    }

    /// The folder of that name in the current capture.
    pub fn folder(&mut self, folders: &mut Folders, name: &str) -> io::Result<u64> {
        if let Some(&uuid) = folders.uuids.get(name) {
            return Ok(uuid);
        }
        let parent = match self.capture.uuid {
            Some(uuid) => uuid,
            None => self.track(&self.capture.title.clone(), |it| it.varint(track::CHILD_ORDERING, track::EXPLICIT))?,
        };
        self.capture.uuid = Some(parent);
        let uuid = self.track(name, |it| {
            it.varint(track::PARENT_UUID, parent).varint(track::SIBLING_ORDER_RANK, folders.sort_index);
            it.varint(track::CHILD_ORDERING, track::LEXICOGRAPHIC)
        })?;
        folders.uuids.insert(name.into(), uuid);
        Ok(uuid)
    }

    /// A new track for slices. Perfetto shows a folder's tracks of one name as one.
    pub fn slice_track(&mut self, folder: u64, name: &str) -> io::Result<u64> {
        self.track(name, |it| it.varint(track::PARENT_UUID, folder))
    }

    pub fn counter_track(&mut self, folder: u64, name: &str) -> io::Result<u64> {
        let unit = if name.ends_with("_bytes") { counter::UNIT_SIZE_BYTES } else { counter::UNIT_UNSPECIFIED };
        self.track(name, |it| {
            it.varint(track::PARENT_UUID, folder).message(track::COUNTER, |it| it.varint(counter::UNIT, unit))
        })
    }

    /// Writes an event at a time on the capture's own clock.
    pub fn event(&mut self, time_ns: i64, track: u64, kind: u64, fields: &[u8]) -> io::Result<()> {
        let time_ns = time_ns.saturating_sub(self.capture.offset_ns).max(0);
        let elapsed_ns = time_ns - self.sequence.time_ns;
        self.sequence.time_ns = self.sequence.time_ns.max(time_ns);
        let new_texts = std::mem::take(&mut self.sequence.new_texts).0;
        self.packet(|it| {
            match u64::try_from(elapsed_ns) {
                Ok(elapsed_ns) => it.varint(packet::TIMESTAMP, elapsed_ns),
                // A difference cannot be negative.
                _ => it.varint(packet::TIMESTAMP, time_ns as u64).varint(packet::TIMESTAMP_CLOCK_ID, clock::BOOTTIME),
            };
            if !new_texts.is_empty() {
                it.bytes(packet::INTERNED_DATA, &new_texts);
            }
            it.varint(packet::SEQUENCE_FLAGS, packet::SEQ_NEEDS_INCREMENTAL_STATE);
            it.message(packet::TRACK_EVENT, |it| {
                it.varint(event::TYPE, kind).varint(event::TRACK_UUID, track).append(fields)
            })
        })
    }

    /// Compresses and writes the packets so far.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.piece.0.is_empty() {
            return Ok(());
        }
        let mut encoder = ZlibEncoder::new(Vec::new(), COMPRESSION);
        encoder.write_all(&self.piece.0)?;
        let compressed = encoder.finish()?;
        self.piece.0.clear();
        let mut outer = Message::default();
        self.out.write_all(&outer.message(trace::PACKET, |it| it.bytes(packet::COMPRESSED_PACKETS, &compressed)).0)
    }

    fn track(&mut self, name: &str, more: impl FnOnce(&mut Message) -> &mut Message) -> io::Result<u64> {
        let uuid = self.new_id();
        self.packet(|it| {
            it.message(packet::TRACK_DESCRIPTOR, |it| {
                more(it.varint(track::UUID, uuid).bytes(track::NAME, name.as_bytes()))
            })
        })?;
        Ok(uuid)
    }

    fn packet(&mut self, fill: impl FnOnce(&mut Message) -> &mut Message) -> io::Result<()> {
        let sequence = self.sequence.id;
        self.piece.message(trace::PACKET, |it| fill(it).varint(packet::TRUSTED_PACKET_SEQUENCE_ID, sequence));
        if self.piece.0.len() >= PIECE_BYTES { self.flush() } else { Ok(()) }
    }
}
