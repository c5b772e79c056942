//! The Ub process: `ub`.

use itertools::Itertools;
use npulake_format::framing;
use npulake_format::samplers::UbRecord;
use npulake_schemas::UbSample;

use super::MIB;
use super::sampler::Sampler;
use crate::diagnostics::{Decoded, LeftOut};
use crate::output::Output;
use crate::sources::raw::{Device, Stream};

/// 4 TiB/s, which is more than all ports of a chip carry together.
const MAX_MIB_PER_S: u64 = 1 << 22;
/// A chip has a few dozen.
const MAX_PORTS: usize = 256;
const SIZE: usize = size_of::<UbRecord>();
/// The bytes at a record's start that hold its port.
const WORD: usize = 8;

pub(crate) fn write(device: &Device, out: &Output) {
    let sampler = Sampler::new(device, UbRecord::STREAM, device.elapsed);
    let bandwidth =
        |mib_per_s| (mib_per_s < MAX_MIB_PER_S).then_some(mib_per_s as f64 * MIB).ok_or(LeftOut::IMPOSSIBLE_VALUE);
    let known = |counter: u64| i64::try_from(counter).ok();
    let row = |it: &UbRecord| {
        Ok(UbSample {
            device_id: sampler.device_id,
            time_ns: sampler.time(it.time)?,
            port_id: it.port.into(),
            rx_bytes_per_s: bandwidth(it.udma_rx)?,
            rx_port_bandwidth: known(it.rx.bandwidth),
            rx_packets_per_s: known(it.rx.packet_rate),
            rx_bytes: known(it.rx.bytes),
            rx_packets: known(it.rx.packets),
            rx_errors: known(it.rx.errors),
            rx_drops: known(it.rx.drops),
            tx_bytes_per_s: bandwidth(it.udma_tx)?,
            tx_port_bandwidth: known(it.tx.bandwidth),
            tx_packets_per_s: known(it.tx.packet_rate),
            tx_bytes: known(it.tx.bytes),
            tx_packets: known(it.tx.packets),
            tx_errors: known(it.tx.errors),
            tx_drops: known(it.tx.drops),
        })
    };
    let stream = device.stream(UbRecord::STREAM);
    let is_shifted = stream.has_wrong_size || !stream.bytes().is_multiple_of(SIZE as u64);
    out.extend(if is_shifted { resynchronised(&sampler, stream, row) } else { sampler.records(row) });
}

/// Reads a stream that has lost or gained bytes. Its records have no mark, and every field is a number
/// that could be any other's. What does repeat is the first word of each port's records, in the order
/// of the ports. So a record is believed only if the next port's word comes right after it.
fn resynchronised(sampler: &Sampler, stream: &Stream, row: impl Fn(&UbRecord) -> Decoded<UbSample>) -> Vec<UbSample> {
    let [first, last] = stream.ends(2 * MAX_PORTS * SIZE);
    let forwards = rounds(&first.chunks_exact(SIZE).collect_vec());
    let mut backwards = rounds(&last.rchunks_exact(SIZE).collect_vec());
    backwards.iter_mut().for_each(|(_, words)| words.reverse());
    let (_, words) = backwards.into_iter().chain(forwards).max_by_key(|&(count, _)| count).unwrap_or_default();
    let size_of_record = |bytes: &[u8]| {
        let (record, rest) = bytes.split_at_checked(SIZE)?;
        let port = words.iter().position(|word| record.starts_with(word))?;
        words[(port + 1) % words.len()].iter().zip(rest).all(|(expected, found)| expected == found).then_some(SIZE)
    };
    let mut rows = Vec::new();
    stream.variable_records(SIZE + WORD, size_of_record, |bytes| rows.extend(framing::records(bytes).iter().map(&row)));
    sampler.keep(rows)
}

/// How many of the leading records repeat their first round over the ports, and that round's words.
fn rounds(records: &[&[u8]]) -> Option<(usize, Vec<[u8; WORD]>)> {
    let words: Vec<_> = records.iter().filter_map(|record| record.first_chunk().copied()).collect();
    let ports = 1 + words.iter().skip(1).position(|word| *word == words[0])?;
    let time = |index: usize| framing::records::<UbRecord>(records[index]).first().map(|record| record.time);
    let repeats = (ports..words.len()).take_while(|&it| words[it] == words[it - ports] && time(it) != time(it - ports));
    // Idle counters are zero too.
    Some((repeats.count(), words[..ports].to_vec())).filter(|(count, words)| *count >= ports && words != &[[0; WORD]])
}
