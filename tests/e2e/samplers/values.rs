//! The right values where the vendor's are wrong, and what its cases do not hold.

use std::fs;

use npulake_format::IntoBytes;
use npulake_format::device::StarsHeader;
use npulake_format::samplers::{DdrRecord, HbmRecord, NpuMemoryRecord, PcieRecord, Spread, StarsQosRecord};

use super::{DEVICE_START_NS, Variant, converted, events, exported, lines};
use crate::harness::{files_in, find};

#[test]
fn hccs_keeps_its_last_interval_and_no_frequency_is_invented() {
    let scratch = converted("chip5-links");
    let last =
        scratch.row("SELECT round(tx_bytes_per_s), round(rx_bytes_per_s) FROM hccs ORDER BY time_ns DESC LIMIT 1");
    let [tx, rx] =
        [1_007_514_543.0 - 997_172_876.0, 756_529_440_908.0 - 756_149_932_253.0_f64].map(|bytes| bytes / 0.016_707_508);
    assert_eq!(last, format!("{:?},{:?}", tx.round(), rx.round()));
    assert_eq!(scratch.row("SELECT count(*) FROM core_frequency"), "0");
}

#[test]
fn the_link_summaries_cover_every_interval_and_slice() {
    let variant = Variant::of("chip5-links");
    let heading = "time_stamp(s):time_stamp(ns) send_amount receive_amount";
    let hccs = [
        format!("\u{feff}{heading}\r\n51235:0 0 0\r\n51236:0 1048576 0\r\n"),
        format!("{heading}\n\n51237:0 4194304 0\n"),
    ];
    variant.write("hccs.data", &[(0, hccs[0].as_bytes()), (1, hccs[1].as_bytes())]);
    let ports: [(u32, &[u8]); 2] = [
        (0, b"51235:0 8 10 262144 100 0 1 2 30 524288 100 0 0 0 1\n"),
        (1, b"51236:0 8 20 262144 300 0 3 6 50 524288 500 0 1 2 1\n"),
    ];
    variant.write("nic.data", &ports);
    variant.write("roce.data", &ports);

    let scratch = variant.convert(0);
    let hccs = exported(&scratch, "hccs.csv");
    assert_eq!(lines(&hccs)[0], "0,Tx (MB/s),3.0,1.0,2.0");
    for name in ["nic.csv", "roce.csv"] {
        let summary = "0,1767323046113357.174\t,8.0,25.0,15.0,1.0,2.0,50.0,40.0,0.25,0.5,1";
        assert_eq!(lines(&hccs.with_file_name(name)), [summary]);
    }
}

#[test]
fn pcie_rates_do_not_wrap_and_an_unmeasured_minimum_is_null() {
    let variant = Variant::of("chip5-links");
    let spread = |min, max, avg| Spread { min, max, avg, ..Spread::default() };
    let (tx_posted, rx_posted) = (spread(1, 6000, 5000), spread(0xF_FFFF, 0, 0));
    let record = PcieRecord { time: 51_234_600_000_000, tx_posted, rx_posted, ..PcieRecord::default() };
    variant.write("pcie.data", &[(0, record.as_bytes())]);
    let row = variant.convert(0).row("SELECT tx_posted_avg_bytes_per_s, rx_posted_min_bytes_per_s FROM pcie");
    assert_eq!(row, "5000000000.0,");
}

#[test]
fn hbm_rates_are_by_unit_however_many_there_are() {
    let variant = Variant::of("chip5-memory");
    let sample = |(time, unit)| HbmRecord { time, unit, accesses: 1000, ..HbmRecord::default() };
    let records = [(1000, 0), (1000, 7), (3000, 0), (3000, 0), (5000, 7)].map(sample);
    variant.write("hbm.data", &[(0, records.as_bytes())]);
    let rows = variant.convert(0).rows("SELECT unit_id, bandwidth_bytes_per_s FROM hbm ORDER BY time_ns, unit_id");
    assert_eq!(rows, ["0,", "7,", "0,16000000.0", "7,8000000.0"]);
}

#[test]
fn times_go_on_after_32_bits_of_microseconds() {
    let variant = Variant::of("chip4-ddr");
    variant.set("end_info", "1767323045818901", "1767332046000000");
    let times: Vec<u32> = (1..=900_u64).map(|sample| (sample * 10_000_000) as u32).collect();
    let ddr = |&time| DdrRecord { time, accesses: 10, master: DdrRecord::ALL_MASTERS, ..DdrRecord::default() };
    let memory = |&short_time| NpuMemoryRecord { short_time, scope: 1, ..NpuMemoryRecord::default() };
    variant.write("ddr.data", &[(0, Vec::from_iter(times.iter().map(ddr)).as_bytes())]);
    variant.write("npu_mem.data", &[(0, Vec::from_iter(times.iter().map(memory)).as_bytes())]);

    let scratch = variant.convert(0);
    let last_ns = DEVICE_START_NS + 9_000_000_000_000;
    let ddr = scratch.row("SELECT bandwidth_bytes_per_s, count(*), max(time_ns) FROM ddr GROUP BY 1");
    assert_eq!(ddr, format!("32.0,900,{last_ns}"));
    assert_eq!(scratch.row("SELECT max(time_ns) FROM npu_memory"), last_ns.to_string());
}

#[test]
fn samples_count_in_the_task_log_too() {
    let variant = Variant::of("chip5-stars-samples");
    let samples = variant.bytes("stars_soc_profile.data");
    variant.write("stars_soc_profile.data", &[]);
    variant.write("stars_soc.data", &[(0, &samples)]);
    let (moved, usual) = (variant.convert(0), converted("chip5-stars-samples"));
    for table in ["acc_pmu", "soc_bandwidth", "chip_transfer", "sio"] {
        let sql = format!("SELECT * FROM {table}");
        assert_eq!(moved.rows(&sql), usual.rows(&sql));
    }
}

#[test]
fn the_310b_reports_qos_among_its_stars_samples() {
    let variant = Variant::of("chip5-stars-samples");
    variant.set("info.json", r#""platform_version":"5""#, r#""platform_version":"7""#);
    let header = StarsHeader::new(0x18, 0, 0);
    let mut record = StarsQosRecord { header, bandwidths: [1, 2, 3, 4, 5, 6, 7, 8], ..StarsQosRecord::default() };
    record.as_mut_bytes()[8..16].copy_from_slice(&variant.bytes("stars_soc_profile.data")[8..16]);
    variant.write("stars_soc_profile.data", &[(0, record.as_bytes())]);
    variant.write("qos.data", &[]);
    let rows = variant.convert(0).rows("SELECT name, die_id, bandwidth_bytes_per_s / 1048576 FROM qos");
    assert_eq!(rows, ["0:OTHERS,,1.0", "1:AIC_DAT,,2.0", "7:SDMA,,3.0"]);
}

#[test]
fn a_sample_from_before_the_recording_is_in_the_lake_but_not_on_the_timeline() {
    let variant = Variant::of("chip5-links");
    variant.write("hccs.data", &[(0, b"51232:0 0 0\n51233:0 1 1\n51235:0 2 2\n")]);
    let scratch = variant.convert(0);
    assert_eq!(scratch.row("SELECT count(*) FROM hccs"), "2");
    assert_eq!(events(&exported(&scratch, "msprof.json")).iter().filter(|event| event["name"] == "Tx").count(), 1);
}

#[test]
fn each_device_has_its_own_series_and_classes() {
    let variant = Variant::of("chip15-stars-samples");
    let first = find(&variant.capture, "device_0/sample.json").with_file_name("");
    let second = variant.scratch.copy(&first, first.with_file_name("device_3").to_str().unwrap());
    for file in files_in(&second) {
        let name = file.file_name().unwrap().to_str().unwrap().replace(".0", ".3");
        fs::rename(&file, file.with_file_name(name)).unwrap();
    }
    fs::write(second.join("sample.json"), r#"{"qosEvents": "9:ONLY"}"#).unwrap();

    let scratch = variant.convert(0);
    assert_eq!(scratch.rows("SELECT device_id, count(*) FROM sio GROUP BY 1 ORDER BY 1"), ["0,8", "3,8"]);
    let classes = scratch.rows("SELECT device_id, max(name), count(*) FROM qos GROUP BY 1 ORDER BY 1");
    assert_eq!(classes, ["0,7:SDMA,30", "3,9:ONLY,10"]);
}
