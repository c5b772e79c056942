//! The samples of the links between dies, chips and hosts.

use npulake_format::samplers::Spread;
use npulake_schemas::{HccsSample, NicSample, PcieSample, RoceSample, SioSample, UbSample};

use super::samples::{DEVICE, TIME};
use super::tables::Tables;
use crate::sources::sqlite::Value;

/// The minimum that PCIe reports when it has measured nothing, in bytes per microsecond or in nanoseconds.
const PCIE_UNMEASURED: f64 = Spread::UNMEASURED as f64;

/// `NIC` and `ROCE` have the same columns.
macro_rules! copy_ports {
    ($tables:expr, $table:literal, $row:ident) => {
        #[rustfmt::skip]
        let columns = [
            DEVICE, TIME, "funcId", "bandwidth",
            "rxPacketRate", "rxByteRate", "rxPackets", "rxBytes", "rxErrors", "rxDropped",
            "txPacketRate", "txByteRate", "txPackets", "txBytes", "txErrors", "txDropped",
        ];
        $tables.copy($table, columns, |[device, time, port, speed, values @ ..]| {
            let (rx, tx) = values.split_at(6);
            Some($row {
                device_id: device.integer()?,
                time_ns: time.integer()?,
                port_id: port.integer()?,
                // The vendor takes the megabits for mebibytes.
                link_mbit_per_s: speed.integer::<i64>()? >> 20,
                rx_packets_per_s: rx[0].real()?,
                rx_bytes_per_s: rx[1].real()?,
                rx_packets: rx[2].integer()?,
                rx_bytes: rx[3].integer()?,
                rx_errors: rx[4].integer()?,
                rx_drops: rx[5].integer()?,
                tx_packets_per_s: tx[0].real()?,
                tx_bytes_per_s: tx[1].real()?,
                tx_packets: tx[2].integer()?,
                tx_bytes: tx[3].integer()?,
                tx_errors: tx[4].integer()?,
                tx_drops: tx[5].integer()?,
            })
        });
    };
}

pub(super) fn read(tables: &Tables) {
    copy_ports!(tables, "NIC", NicSample);
    copy_ports!(tables, "ROCE", RoceSample);
    tables.copy("HCCS", [DEVICE, TIME, "txThroughput", "rxThroughput"], |[device, time, tx, rx]| {
        let (device_id, time_ns) = (device.integer()?, time.integer()?);
        Some(HccsSample { device_id, time_ns, tx_bytes_per_s: tx.real()?, rx_bytes_per_s: rx.real()? })
    });
    tables.copy("UB", [DEVICE, TIME, "portId", "txUdmaBind", "rxUdmaBind"], |[device, time, port, tx, rx]| {
        let (device_id, time_ns, port_id) = (device.integer()?, time.integer()?, port.integer()?);
        Some(UbSample {
            device_id,
            time_ns,
            port_id,
            tx_bytes_per_s: tx.real()?,
            rx_bytes_per_s: rx.real()?,
            ..UbSample::default()
        })
    });
    let columns = [DEVICE, TIME, "name", "rxReq", "rxRsp", "rxSnp", "rxDat", "txReq", "txRsp", "txSnp", "txDat"];
    tables.copy("SIO", columns, |[device, time, die, rates @ ..]| {
        Some(SioSample {
            device_id: device.integer()?,
            time_ns: time.integer()?,
            die_id: match tables.string(die) {
                "die 0" | "D-DIE0" => 0,
                "die 1" => 1,
                "U-DIE0" => 2,
                "U-DIE1" => 3,
                _ => return None,
            },
            rx_request_bytes_per_s: rates[0].real()?,
            rx_response_bytes_per_s: rates[1].real()?,
            rx_snoop_bytes_per_s: rates[2].real()?,
            rx_data_bytes_per_s: rates[3].real()?,
            tx_request_bytes_per_s: rates[4].real()?,
            tx_response_bytes_per_s: rates[5].real()?,
            tx_snoop_bytes_per_s: rates[6].real()?,
            tx_data_bytes_per_s: rates[7].real()?,
        })
    });
    #[rustfmt::skip]
    let columns = [
        DEVICE, TIME,
        "txPostMin", "txPostMax", "txPostAvg", "txNonpostMin", "txNonpostMax", "txNonpostAvg", "txCplMin", "txCplMax", "txCplAvg",
        "rxPostMin", "rxPostMax", "rxPostAvg", "rxNonpostMin", "rxNonpostMax", "rxNonpostAvg", "rxCplMin", "rxCplMax", "rxCplAvg",
        "txNonpostLatencyMin", "txNonpostLatencyMax", "txNonpostLatencyAvg",
    ];
    tables.copy("PCIE", columns, |[device, time, rates @ .., fastest, slowest, latency]| {
        let minimum = |rate: Value| rate.real().filter(|&rate| rate < PCIE_UNMEASURED * 1e6);
        Some(PcieSample {
            device_id: device.integer()?,
            time_ns: time.integer()?,
            tx_posted_min_bytes_per_s: minimum(rates[0]),
            tx_posted_max_bytes_per_s: rates[1].real()?,
            tx_posted_avg_bytes_per_s: rates[2].real()?,
            tx_non_posted_min_bytes_per_s: minimum(rates[3]),
            tx_non_posted_max_bytes_per_s: rates[4].real()?,
            tx_non_posted_avg_bytes_per_s: rates[5].real()?,
            tx_completion_min_bytes_per_s: minimum(rates[6]),
            tx_completion_max_bytes_per_s: rates[7].real()?,
            tx_completion_avg_bytes_per_s: rates[8].real()?,
            rx_posted_min_bytes_per_s: minimum(rates[9]),
            rx_posted_max_bytes_per_s: rates[10].real()?,
            rx_posted_avg_bytes_per_s: rates[11].real()?,
            rx_non_posted_min_bytes_per_s: minimum(rates[12]),
            rx_non_posted_max_bytes_per_s: rates[13].real()?,
            rx_non_posted_avg_bytes_per_s: rates[14].real()?,
            rx_completion_min_bytes_per_s: minimum(rates[15]),
            rx_completion_max_bytes_per_s: rates[16].real()?,
            rx_completion_avg_bytes_per_s: rates[17].real()?,
            tx_latency_min_ns: fastest.integer().filter(|&ns| ns as f64 != PCIE_UNMEASURED),
            tx_latency_max_ns: slowest.integer()?,
            tx_latency_avg_ns: latency.integer()?,
        })
    });
}
