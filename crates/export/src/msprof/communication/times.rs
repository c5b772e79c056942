//! `communication.json`: each operator's times, and its traffic by medium.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::operator::{Medium, Operator, Times, Traffic, millis, ratio};

const TIMES: &str = "Communication Time Info";
const BANDWIDTHS: &str = "Communication Bandwidth Info";

/// Each bucket's name, the media that it sums, the one whose sizes it lists, and the bytes above
/// which a transfer is large.
const BUCKETS: [(&str, &[Medium], Medium, f64); 5] = [
    ("RDMA", &[Medium::Rdma], Medium::Rdma, 0.5e6),
    ("HCCS", &[Medium::Hccs], Medium::Hccs, 32e6),
    ("PCIE", &[Medium::Pcie], Medium::Pcie, 32e6),
    ("SDMA", &[Medium::Hccs, Medium::Pcie, Medium::Sio, Medium::Other], Medium::Other, f64::INFINITY),
    ("SIO", &[Medium::Sio], Medium::Sio, 32e6),
];

/// The entries of some operators and of their total, made one at a time as they are written.
pub(super) struct Entries<'a>(pub Vec<&'a Operator>);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let own = self.0.iter().map(|op| {
            let mut entry = json!({TIMES: times(&[op]), BANDWIDTHS: bandwidths(&[op], true)});
            entry[TIMES]["Start Timestamp(us)"] = (op.start_ns as f64 / 1e3).into();
            (format!("{}@{}", op.name, op.group), entry)
        });
        let total = || ("Total Op Info".into(), json!({TIMES: times(&self.0), BANDWIDTHS: bandwidths(&self.0, false)}));
        serializer.collect_map(own.chain((!self.0.is_empty()).then(total)))
    }
}

fn times(ops: &[&Operator]) -> Value {
    let total = |part: fn(&Times) -> f64| ops.iter().map(|op| part(&op.times)).sum::<f64>();
    let (transit, wait, synchronization) =
        (total(|it| it.transit), total(|it| it.wait), total(|it| it.synchronization));
    json!({
        "Elapse Time(ms)": millis(total(|it| it.elapsed)),
        "Transit Time(ms)": millis(transit),
        "Wait Time(ms)": millis(wait),
        "Synchronization Time(ms)": millis(synchronization),
        "Idle Time(ms)": millis(total(Times::idle)),
        "Wait Time Ratio": ratio(wait, wait + transit),
        "Synchronization Time Ratio": ratio(synchronization, synchronization + transit),
    })
}

fn bandwidths(ops: &[&Operator], with_ratios: bool) -> Value {
    let transfers = || ops.iter().flat_map(|op| &op.transfers);
    let bucket = |(name, summed, listed, large_bytes): (&'static str, &[Medium], Medium, f64)| {
        let traffic: Traffic = transfers().filter(|it| summed.contains(&it.medium)).map(|it| it.traffic).sum();
        let (mut sizes, mut all, mut large) = (BTreeMap::<String, (u64, f64)>::new(), 0.0, 0.0);
        for transfer in transfers().filter(|it| it.medium == listed) {
            let (count, time_ms) = sizes.entry(transfer.traffic.megabytes().to_string()).or_default();
            (*count, *time_ms) = (*count + 1, *time_ms + millis(transfer.traffic.nanos));
            (all, large) = (all + 1.0, large + f64::from(transfer.traffic.bytes > large_bytes));
        }
        let mut entry = json!({
            "Transit Size(MB)": traffic.megabytes(),
            "Transit Time(ms)": millis(traffic.nanos),
            "Size Distribution": sizes,
        });
        if with_ratios {
            entry["Bandwidth(GB/s)"] = traffic.gigabytes_per_s().into();
            entry["Large Packet Ratio"] = ratio(large, all).into();
        }
        (name, entry)
    };
    BUCKETS.into_iter().map(bucket).collect()
}
