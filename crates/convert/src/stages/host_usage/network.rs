//! The Network Usage process: `host_network`.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use itertools::Itertools;
use npulake_format::host_usage::InterfaceCounters;
use npulake_schemas::{HostNetwork, Text, Texts};

use super::{Misfit, Sample, each_sample};
use crate::output::Output;
use crate::sources::raw::{Directory, Recording};

const BYTES_PER_MEGABIT: f64 = 125_000.0;

#[derive(Default)]
struct Interfaces {
    time_ns: i64,
    by_name: HashMap<Text, Interface>,
}

struct Interface {
    index: i32,
    received: u64,
    sent: u64,
}

impl Sample for Interfaces {
    fn new(time_ns: i64) -> Self {
        Self { time_ns, ..Self::default() }
    }
}

pub(in crate::stages) fn write(Recording { host, .. }: &Recording, out: &Output) {
    let stream = host.stream(InterfaceCounters::STREAM);
    let links = links(host, &out.texts);

    let mut names = out.texts.cache();
    let add = |sample: &mut Interfaces, line: &str| {
        if InterfaceCounters::is_heading(line) {
            stream.account.skip(1, "of headings");
            return Ok(());
        }
        let InterfaceCounters { name, received, sent } = InterfaceCounters::parse(line).ok_or(Misfit::Unreadable)?;
        let index = sample.by_name.len() as i32;
        let Entry::Vacant(entry) = sample.by_name.entry(names.intern(name)) else { return Err(Misfit::OfNextSample) };
        entry.insert(Interface { index, received, sent });
        Ok(())
    };

    let (mut rows, mut previous) = (Vec::new(), Interfaces::default());
    each_sample(host, stream, add, |sample: Interfaces| {
        let row = |(name, now): (&Text, &Interface)| {
            let before = previous.by_name.get(name)?;
            let duration_ns = Some(sample.time_ns - previous.time_ns).filter(|&ns| ns > 0)?;
            // A counter that fell was reset, so the interval's traffic is unknown.
            let rate = |now: u64, before| Some(now.checked_sub(before)? as f64 * 1e9 / duration_ns as f64);
            Some(HostNetwork {
                time_ns: previous.time_ns,
                duration_ns,
                interface_name: *name,
                interface_index: now.index,
                received_bytes_per_s: rate(now.received, before.received)?,
                sent_bytes_per_s: rate(now.sent, before.sent)?,
                link_bytes_per_s: links.get(name).copied(),
            })
        };
        rows.extend(sample.by_name.iter().filter_map(row).sorted_by_key(|row| row.interface_index));
        previous = sample;
    });
    out.write_unsorted(&rows);
}

/// The bytes per second of each interface that has a link.
fn links(host: &Directory, texts: &Texts) -> HashMap<Text, f64> {
    let cards = host.info.value("netCard").and_then(|cards| cards.as_array()).map_or(0, Vec::len);
    let link = |card| {
        let megabits = host.info.number(&format!("netCard/{card}/speed")).filter(|&speed: &f64| speed > 0.0)?;
        Some((texts.intern(host.info.text(&format!("netCard/{card}/netCardName"))?), megabits * BYTES_PER_MEGABIT))
    };
    (0..cards).filter_map(link).collect()
}
