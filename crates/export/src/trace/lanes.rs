//! The slices of one Perfetto track must nest. Those that only overlap go to further tracks: lanes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, Write};

use super::packets::Packets;
use super::proto::{Message, event};
use super::rooms::{Rooms, UNBOUNDED};

pub struct Slice {
    /// What [`Lanes::add_track`] returned.
    pub track: usize,
    pub start_ns: i64,
    pub end_ns: i64,
    /// Its name, arguments and flows.
    pub fields: Message,
}

/// Turns slices, in the order of their starts, into events in the order of time.
#[derive(Default)]
pub struct Lanes {
    tracks: Vec<Track>,
    /// Slices that start at one instant. The longest must begin first.
    waiting: Vec<Slice>,
    /// The end, track and lane of each open slice.
    ends: BinaryHeap<Reverse<(i64, usize, usize)>>,
}

struct Track {
    folder: u64,
    name: String,
    lanes: Vec<Lane>,
    rooms: Rooms,
}

struct Lane {
    uuid: u64,
    /// The ends of the open slices, innermost last.
    open: Vec<i64>,
}

impl Lanes {
    pub fn add_track(&mut self, folder: u64, name: &str) -> usize {
        self.tracks.push(Track { folder, name: name.into(), lanes: Vec::new(), rooms: Rooms::default() });
        self.tracks.len() - 1
    }

    /// Writes what starts before the next slice. This comes before that slice interns its texts.
    pub fn advance(&mut self, start_ns: i64, packets: &mut Packets<impl Write>) -> io::Result<()> {
        if self.waiting.first().is_some_and(|slice| slice.start_ns != start_ns) {
            self.begin_waiting(packets)?;
            packets.limit_interned()?;
        }
        Ok(())
    }

    pub fn push(&mut self, slice: Slice) {
        self.waiting.push(slice);
    }

    pub fn finish(mut self, packets: &mut Packets<impl Write>) -> io::Result<()> {
        self.begin_waiting(packets)?;
        self.end_until(i64::MAX, packets)
    }

    fn begin_waiting(&mut self, packets: &mut Packets<impl Write>) -> io::Result<()> {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.sort_by_key(|slice| Reverse(slice.end_ns));
        waiting.drain(..).try_for_each(|slice| self.begin(slice, packets))?;
        self.waiting = waiting;
        Ok(())
    }

    fn begin(&mut self, slice: Slice, packets: &mut Packets<impl Write>) -> io::Result<()> {
        self.end_until(slice.start_ns, packets)?;
        let Track { folder, name, lanes, rooms } = &mut self.tracks[slice.track];
        let index = rooms.first_until(slice.end_ns);
        if index == lanes.len() {
            lanes.push(Lane { uuid: packets.slice_track(*folder, name)?, open: Vec::new() });
        }
        let lane = &mut lanes[index];
        if slice.end_ns <= slice.start_ns {
            return packets.event(slice.start_ns, lane.uuid, event::TYPE_INSTANT, &slice.fields.0);
        }
        lane.open.push(slice.end_ns);
        rooms.set(index, slice.end_ns);
        self.ends.push(Reverse((slice.end_ns, slice.track, index)));
        packets.event(slice.start_ns, lane.uuid, event::TYPE_SLICE_BEGIN, &slice.fields.0)
    }

    fn end_until(&mut self, time_ns: i64, packets: &mut Packets<impl Write>) -> io::Result<()> {
        while let Some(&Reverse((end_ns, track, index))) = self.ends.peek()
            && end_ns <= time_ns
        {
            self.ends.pop();
            let Track { lanes, rooms, .. } = &mut self.tracks[track];
            let lane = &mut lanes[index];
            lane.open.pop();
            rooms.set(index, lane.open.last().copied().unwrap_or(UNBOUNDED));
            packets.event(end_ns, lane.uuid, event::TYPE_SLICE_END, &[])?;
        }
        Ok(())
    }
}
