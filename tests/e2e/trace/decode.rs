//! Reads a trace as Perfetto does. The field numbers are those of its `perfetto_trace.proto`.

use std::collections::HashMap;
use std::io::Read;

use flate2::read::ZlibDecoder;

#[derive(Debug, Default)]
pub struct Slice {
    /// The capture, folder and track.
    pub path: Vec<String>,
    pub name: String,
    pub start_ns: i64,
    pub end_ns: i64,
    pub depth: usize,
    pub is_in_first_lane: bool,
    pub args: HashMap<String, String>,
}

#[derive(Default)]
pub struct Trace {
    pub slices: Vec<Slice>,
    /// Each counter's times and values.
    pub counters: HashMap<Vec<String>, Vec<(i64, f64)>>,
    /// From an earlier slice to a later one.
    pub flows: Vec<(usize, usize)>,
}

/// Each field's number, and its value as an integer or as bytes.
struct Message<'a>(Vec<(u64, u64, &'a [u8])>);

fn varint(bytes: &mut &[u8]) -> u64 {
    let length = bytes.iter().position(|byte| *byte < 0x80).unwrap() + 1;
    bytes.split_off(..length).unwrap().iter().rfold(0, |value, byte| value << 7 | u64::from(byte & 0x7f))
}

impl<'a> Message<'a> {
    fn new(mut bytes: &'a [u8]) -> Self {
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let tag = varint(&mut bytes);
            fields.push(match tag & 7 {
                0 => (tag >> 3, varint(&mut bytes), &[][..]),
                1 => (tag >> 3, u64::from_le_bytes(bytes.split_off(..8).unwrap().try_into().unwrap()), &[][..]),
                2 => {
                    let length = varint(&mut bytes) as usize;
                    (tag >> 3, 0, bytes.split_off(..length).unwrap())
                }
                other => panic!("wire type {other}"),
            });
        }
        Self(fields)
    }

    fn integers(&self, field: u64) -> impl Iterator<Item = u64> {
        self.0.iter().filter(move |it| it.0 == field).map(|it| it.1)
    }

    fn integer(&self, field: u64) -> Option<u64> {
        self.integers(field).next()
    }

    fn bytes(&self, field: u64) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter(move |it| it.0 == field).map(|it| it.2)
    }

    fn messages(&self, field: u64) -> impl Iterator<Item = Message<'a>> {
        self.bytes(field).map(Message::new)
    }

    fn text(&self, field: u64) -> String {
        String::from_utf8(self.bytes(field).next().unwrap().into()).unwrap()
    }
}

pub fn decode(file: &[u8]) -> Trace {
    let mut packets = Vec::new();
    for packet in Message::new(file).messages(1) {
        ZlibDecoder::new(packet.bytes(50).next().unwrap()).read_to_end(&mut packets).unwrap();
    }

    let mut trace = Trace::default();
    let (mut paths, mut first_lanes) = (HashMap::<u64, Vec<String>>::new(), HashMap::new());
    let (mut clocks, mut texts) = (HashMap::new(), HashMap::new());
    let (mut open, mut flows) = (HashMap::<u64, Vec<usize>>::new(), HashMap::<u64, Vec<usize>>::new());
    for packet in Message::new(&packets).messages(1) {
        let sequence = packet.integer(10).unwrap();
        for snapshot in packet.messages(6) {
            let own = snapshot.messages(1).find(|clock| clock.integer(3) == Some(1)).unwrap();
            clocks.insert(sequence, own.integer(2).unwrap() as i64);
        }
        for track in packet.messages(60) {
            let mut path = track.integer(5).map(|parent| paths[&parent].clone()).unwrap_or_default();
            path.push(track.text(2));
            first_lanes.entry(path.clone()).or_insert(track.integer(1).unwrap());
            assert!(paths.insert(track.integer(1).unwrap(), path).is_none());
        }
        for (table, _, entry) in packet.messages(12).flat_map(|interned| interned.0) {
            let entry = Message::new(entry);
            texts.insert((sequence, table, entry.integer(1).unwrap()), entry.text(2));
        }
        let Some(event) = packet.messages(11).next() else { continue };
        assert_eq!(packet.integer(58), None, "an event is out of order");
        let time_ns = clocks.get_mut(&sequence).unwrap();
        *time_ns += packet.integer(8).unwrap() as i64;
        let text = |table, id: Option<u64>| Some(texts[&(sequence, table, id?)].clone());
        let (track, kind) = (event.integer(11).unwrap(), event.integer(9).unwrap());
        let open = open.entry(track).or_default();
        match kind {
            1 | 3 => {
                let value =
                    |arg: &Message| text(29, arg.integer(17)).or(arg.integer(4).map(|it| (it as i64).to_string()));
                let index = trace.slices.len();
                trace.slices.push(Slice {
                    path: paths[&track].clone(),
                    name: text(2, event.integer(10)).unwrap(),
                    start_ns: *time_ns,
                    end_ns: *time_ns,
                    depth: open.len(),
                    is_in_first_lane: first_lanes[&paths[&track]] == track,
                    args: event
                        .messages(4)
                        .map(|arg| (text(3, arg.integer(1)).unwrap(), value(&arg).unwrap()))
                        .collect(),
                });
                open.extend((kind == 1).then_some(index));
                event.integers(47).for_each(|id| flows.entry(id).or_default().push(index));
            }
            2 => trace.slices[open.pop().unwrap()].end_ns = *time_ns,
            _ => {
                let value = event.integer(30).map(|it| it as i64 as f64).or(event.integer(44).map(f64::from_bits));
                trace.counters.entry(paths[&track].clone()).or_default().push((*time_ns, value.unwrap()));
            }
        }
    }
    assert!(open.values().all(Vec::is_empty));
    for mut ends in flows.into_values() {
        ends.sort_by_key(|&index| trace.slices[index].start_ns);
        trace.flows.extend(ends.windows(2).map(|pair| (pair[0], pair[1])));
    }
    trace
}
