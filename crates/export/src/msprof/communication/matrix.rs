//! `communication_matrix.json`: for each kind of operator, group and link, the fastest, the middle
//! and the slowest runs, and their total.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::operator::{Medium, Operator, Traffic, millis};

/// An operator's kind is the leftmost of these in its name. So a `reduceScatter` is a `reduce`.
const KINDS: [&str; 10] = [
    "send",
    "reduce",
    "invalid",
    "broadcast",
    "allreduce",
    "receive",
    "allgather",
    "scatter",
    "alltoall",
    "batchsendrecv",
];

/// What one operator moved over one link.
struct Crossing<'a> {
    op: &'a Operator,
    medium: Medium,
    traffic: Traffic,
}

pub(super) fn entries(ops: Vec<&Operator>) -> Value {
    let mut links: BTreeMap<_, Vec<Crossing>> = BTreeMap::new();
    for op in ops {
        let kind = kind(&op.name);
        for (link, transfer) in op.transfers.iter().filter_map(|transfer| Some((transfer.link?, transfer))) {
            let crossings = links.entry((kind, &op.group, link)).or_default();
            match crossings.last_mut().filter(|last| std::ptr::eq(last.op, op)) {
                Some(last) => (last.medium, last.traffic) = (transfer.medium, last.traffic + transfer.traffic),
                None => crossings.push(Crossing { op, medium: transfer.medium, traffic: transfer.traffic }),
            }
        }
    }

    let mut entries = json!({});
    for ((kind, group, (local, remote)), mut all) in links {
        all.sort_by(|a, b| b.traffic.gigabytes_per_s().total_cmp(&a.traffic.gigabytes_per_s()));
        let mut add =
            |place: &str, entry| entries[format!("{kind}-{place}@{group}")][format!("{local}-{remote}")] = entry;
        let ends = [("top1", &all[0]), ("middle", &all[all.len() / 2])];
        for (place, crossing) in
            ends.into_iter().chain(["bottom1", "bottom2", "bottom3"].into_iter().zip(all.iter().rev()))
        {
            let mut entry = describe(crossing.medium, crossing.traffic);
            entry["Op Name"] = crossing.op.name.as_str().into();
            add(place, entry);
        }
        add("total", describe(all[0].medium, all.iter().map(|crossing| crossing.traffic).sum()));
    }
    entries
}

fn kind(name: &str) -> &str {
    let lower = name.to_lowercase();
    let leftmost = KINDS.into_iter().filter_map(|kind| Some((lower.find(kind)?, kind))).min();
    leftmost.map_or_else(|| name.split_once("__").map_or(name, |(bare, _)| bare), |(_, kind)| kind)
}

fn describe(medium: Medium, traffic: Traffic) -> Value {
    let transport = match medium {
        Medium::Rdma => "RDMA",
        Medium::Hccs => "HCCS",
        Medium::Pcie => "PCIE",
        Medium::Sio => "SIO",
        Medium::Local => "LOCAL",
        Medium::Other => "Unknown transport type",
    };
    json!({
        "Transport Type": transport,
        "Transit Size(MB)": traffic.megabytes(),
        "Transit Time(ms)": millis(traffic.nanos),
        "Bandwidth(GB/s)": traffic.gigabytes_per_s(),
    })
}
