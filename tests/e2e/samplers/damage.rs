//! Damage to a sampler's stream costs only the damaged records, and is reported.

use super::{Variant, converted};
use crate::harness::{Scratch, edit};

/// Each binary stream, with a case that has it, its record size and its table.
const STREAMS: [(&str, &str, usize, &str); 11] = [
    ("stars_soc_profile.data", "chip5-stars-samples", 64, "acc_pmu"),
    ("qos.data", "chip5-stars-samples", 64, "qos"),
    ("ub.data", "chip15-stars-samples", 128, "ub"),
    ("hbm.data", "chip5-memory", 24, "hbm"),
    ("hbm.data", "chip15-memory-v2", 32, "hbm"),
    ("llc.data", "chip5-memory", 24, "llc"),
    ("llc.data", "chip15-memory-v2", 24, "llc"),
    ("ddr.data", "chip4-ddr", 20, "ddr"),
    ("pcie.data", "chip5-links", 96, "pcie"),
    ("npu_mem.data", "chip5-memory", 32, "npu_memory"),
    ("npu_module_mem.data", "chip5-memory", 24, "npu_module_memory"),
];

/// Damages each stream in turn. It must lose at most `records` records, and every cell that is
/// left must be right.
fn assert_costs_at_most(records: usize, damage: impl Fn(&mut Vec<u8>, usize)) {
    for (stem, name, size, table) in STREAMS {
        let variant = Variant::of(name);
        edit(&variant.slice(stem, 0), |bytes| damage(bytes, size));
        let (damaged, whole) = (variant.convert(3), converted(name));
        assert_eq!(
            damaged.row("SELECT stream FROM diagnostics WHERE status = 'damaged'"),
            format!("device_0/data/{stem}")
        );

        let [left, all] = [&damaged, &whole].map(|scratch| scratch.rows(&format!("SELECT * FROM {table}")));
        let agrees = |row: &str, right: &str| row.split(',').zip(right.split(',')).all(|(a, b)| a.is_empty() || a == b);
        for row in &left {
            assert!(all.iter().any(|right| agrees(row, right)), "{stem} of {name}: {row} is wrong");
        }
        let rows_per_record = if table == "qos" { 3 } else { 1 };
        assert!(all.len() - left.len() <= records * rows_per_record, "{stem} of {name}: {} rows are left", left.len());
    }
}

#[test]
fn an_overwritten_record_costs_itself() {
    assert_costs_at_most(1, |bytes, size| bytes[2 * size..3 * size].fill(0xA5));
}

#[test]
fn a_zeroed_record_costs_itself() {
    assert_costs_at_most(1, |bytes, size| bytes[2 * size..3 * size].fill(0));
}

#[test]
fn a_cut_tail_costs_the_last_record() {
    assert_costs_at_most(1, |bytes, _| bytes.truncate(bytes.len() - 5));
}

#[test]
fn lost_bytes_cost_the_records_beside_them() {
    assert_costs_at_most(3, |bytes, size| drop(bytes.drain(size..size + 7)));
}

#[test]
fn no_rate_is_taken_across_a_missing_slice() {
    let variant = Variant::of("chip5-memory");
    let (bytes, sample) = (variant.bytes("hbm.data"), 8 * 24);
    variant.write("hbm.data", &[(0, &bytes[..2 * sample]), (2, &bytes[3 * sample..])]);
    let sql =
        "SELECT count(transferred_bytes), count(bandwidth_bytes_per_s) FROM hbm GROUP BY time_ns ORDER BY time_ns";
    assert_eq!(variant.convert(3).rows(sql), ["8,0", "8,8", "8,0", "8,8"]);
}

fn report(scratch: &Scratch, stem: &str) -> String {
    scratch.row(&format!("SELECT records_decoded, reason FROM diagnostics WHERE stream LIKE '%/{stem}'"))
}

#[test]
fn an_unknown_type_is_counted_once() {
    let variant = Variant::of("chip5-stars-samples");
    edit(&variant.slice("stars_soc_profile.data", 0), |bytes| (bytes[0], bytes[64]) = (0x07, 0x1E));
    assert_eq!(
        report(&variant.convert(3), "stars_soc_profile.data"),
        "31,\"1 record of an unknown type, 1 record of a type that is not decoded, 2 records without a previous sample\""
    );
}

#[test]
fn a_garbled_line_costs_itself() {
    let variant = Variant::of("chip7-ddr");
    edit(&variant.slice("nic.data", 0), |bytes| bytes[130..140].fill(0xFF));
    let scratch = variant.convert(3);
    assert_eq!(report(&scratch, "nic.data"), "4,1 record that cannot be parsed");
    assert_eq!(scratch.row("SELECT count(*) FROM nic"), "4");
}

#[test]
fn random_bytes_never_stop_a_conversion_or_an_export() {
    let mut random = fastrand::Rng::with_seed(5);
    for (stem, name, ..) in STREAMS {
        let variant = Variant::of(name);
        edit(&variant.slice(stem, 0), |bytes| {
            bytes.iter_mut().for_each(|byte| *byte = if random.u8(..16) == 0 { random.u8(..) } else { *byte });
            bytes.pop();
        });
        variant.convert(3).run(["export", "msprof", "lake", "-o", "out"]).expect(0);
    }
}
