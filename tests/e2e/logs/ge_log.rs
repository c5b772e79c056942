use std::fs;

use super::{input, planted};
use crate::harness::{Scratch, case, edit, files_in};

/// A process's lines, a microsecond apart.
fn log(process: u32, messages: &[&str]) -> String {
    let line = |(at, message)| {
        format!("[INFO] GE({process},python3):2026-03-02-09:15:00.000.{at:03} [a.cc:1]7 Trace:{message}\n")
    };
    messages.iter().enumerate().map(line).collect()
}

const EVENTS: &str =
    "SELECT event, pool, size_bytes, allocated_bytes, reserved_bytes FROM memory_events ORDER BY event_id";

#[test]
fn the_rotated_files_are_one_capture_with_the_planted_numbers() {
    let (scratch, planted) = (Scratch::with(case("ge-memory-log")), planted("ge-memory-log"));
    let counts: Vec<_> = planted["events"].as_object().unwrap().iter().map(|(name, n)| format!("{name},{n}")).collect();
    assert_eq!(scratch.rows("SELECT event, count(*) FROM ge_memory_log GROUP BY 1 ORDER BY 1"), counts);
    assert_eq!(scratch.row("SELECT sources, process_id, start_ns FROM captures"), "ge_log,4100,1772442900000000000");

    let totals =
        ["peak_live_bytes", "final_live_bytes", "peak_pool_bytes"].map(|key| planted[key].to_string()).join(",");
    let of = |live, pool, order, table| {
        scratch.row(&format!("SELECT max({live}), last_value({live} ORDER BY {order}), max({pool}) FROM {table}"))
    };
    assert_eq!(of("live_bytes", "pool_bytes", "line_id", "ge_memory_log"), totals);
    assert_eq!(of("allocated_bytes", "reserved_bytes", "event_id", "memory_events"), totals);
}

#[test]
fn a_block_is_live_until_it_is_recycled_and_then_may_be_parked() {
    let scratch = Scratch::new();
    let lines = [
        "[KernelTrace][Split_0]Get rts stream 0xa0 from logical stream 0, rts stream_id: 5",
        "[MEM]Expand memory pool at stream 0xa0, address 0x100, size 80, block 0x1. allocator addr 0x2",
        "[KernelTrace][Alloc_a_1][MEM]Alloc memory at stream 0, block 0x7, address 0x100, size 64, tensor size 60",
        "[KernelTrace][a][MEM]Memory wandering from stream 0 to 1, address 0x100",
        "[KernelTrace][a][MEM]Free memory at stream 1, address 0x100, index 2",
        "[KernelTrace][a][MEM]Free memory at stream -1, address (nil)",
        "[KernelTrace][][MEM]Borrow-recycle memory at stream 1, address 0x100, birth stream 0",
        "[KernelTrace][Alloc_b_2][MEM]Alloc memory at stream 1, block 0x7, address 0x100, size 32",
        "[KernelTrace][AllocMemHost_c_3][MEM]Alloc memory at stream 0, block 0x8, address 0x900, size 5",
        "[KernelTrace][][MEM]Recycle memory at stream 0, address 0x100",
        "[MEM]Shrink memory pool at stream (nil), address 0x100",
    ];
    scratch.convert(input(&scratch, "plog-1_20260302091500000.log", log(1, &lines))).expect(0);
    let streams = "SELECT event, stream_id, stream_live_bytes, stream_pool_bytes, stream_parked_bytes \
                   FROM ge_memory_log WHERE NOT is_host ORDER BY line_id";
    let expected = [
        "stream_map,0,0,,0",
        "pool_expand,0,0,80,0",
        "alloc,0,64,80,0",
        "wander,0,64,80,0",
        "free,1,64,80,0",
        "borrow_recycle,1,0,80,64",
        "alloc,1,32,,0",
        "birth_recycle,0,0,,0",
        "pool_shrink,0,0,0,0",
    ];
    assert_eq!(scratch.rows(streams), expected);
    let events = ["alloc,GE,64,64,80", "free,GE,64,0,80", "alloc,GE,32,32,80", "alloc,HOST,5,5,", "free,GE,32,0,80"];
    assert_eq!(scratch.rows(EVENTS), events);
}

#[test]
fn a_pool_s_peak_survives_a_shrink_before_the_next_allocation() {
    let scratch = Scratch::new();
    let lines = [
        "[MEM]Expand memory pool at stream 0xa0, address 0x100, size 80",
        "[MEM]Expand memory pool at stream 0xb0, address 0x200, size 20",
        "[MEM]Shrink memory pool at stream 0xa0, address 0x100",
        "[KernelTrace][A][MEM]Alloc memory at stream 1, block 0x7, address 0x200, size 8",
        "[KernelTrace][][MEM]Recycle memory at stream 1, address 0x200",
    ];
    scratch.convert(input(&scratch, "log", log(1, &lines))).expect(0);
    assert_eq!(scratch.rows(EVENTS), ["alloc,GE,8,8,100", "free,GE,8,0,20"]);
}

#[test]
fn in_the_dialect_of_2023_a_free_line_ends_a_block() {
    let scratch = Scratch::new();
    let lines = [
        "[KernelTrace][A_1][MEM]Alloc memory block 0x7, address 0x100, size = 64",
        "[KernelTrace][A_2][MEM]Alloc memory block 0x8, address = 0x200, size = 8, as model out memory",
        "[KernelTrace][F_3][MEM]Free memory, address 0x100",
    ];
    let preamble = "A named file is searched far beyond its start.\n".repeat(30_000);
    scratch.convert(input(&scratch, "old.txt", preamble + &log(1, &lines))).expect(0);
    assert_eq!(scratch.rows(EVENTS), ["alloc,GE,64,64,", "alloc,GE,8,72,", "free,GE,64,8,"]);
}

#[test]
fn captured_stdout_gives_a_capture_per_process_and_other_logs_give_none() {
    let scratch = Scratch::new();
    input(&scratch, "train.log", "epoch 1 [MEM] 3 GB\n");
    input(&scratch, "plog-9_20260302091500000.log", log(9, &["[MEM]Create allocator", "[KernelTrace][k]"]));
    scratch.convert(scratch.path("in")).expect(1).says("no capture");

    let alloc = |size| format!("[KernelTrace][A][MEM]Alloc memory at stream 0, block 0x7, address 0x100, size {size}");
    let stdout = format!("\u{feff}{}loss 0.5\n 10%|#  |{}", log(1, &[&alloc(64)]), log(2, &[&alloc(8)]));
    input(&scratch, "nohup", stdout.replace('\n', "\r\n"));
    scratch.convert(scratch.path("in")).expect(0).says("Converted 2 captures");
    assert_eq!(scratch.rows("SELECT process_id, allocated_bytes FROM memory_events ORDER BY 1"), ["1,64", "2,8"]);
}

#[test]
fn a_log_that_lost_its_start_and_half_its_last_line_keeps_the_rest() {
    let scratch = Scratch::new();
    let [first, last] = files_in(&scratch.copy(case("ge-memory-log/capture"), "in")).try_into().unwrap();
    fs::remove_file(first).unwrap();
    scratch.convert(scratch.path("in")).expect(0);
    assert!(scratch.row("SELECT reason FROM diagnostics").contains("blocks that the log does not allocate"));
    assert_eq!(scratch.row("SELECT min(allocated_bytes) >= 0 AND min(reserved_bytes) >= 0 FROM memory_events"), "true");

    let cut = log(4100, &["[KernelTrace][A][MEM]Alloc memory at stream 0, block 0x7, address 0x1, size 65"]);
    edit(&last, |bytes| bytes.extend(cut.trim_end().bytes()));
    scratch.convert(scratch.path("in")).expect(3).says("1 record cut off");
    assert_eq!(scratch.row("SELECT count(*) FROM ge_memory_log WHERE address = 1"), "0");
}
