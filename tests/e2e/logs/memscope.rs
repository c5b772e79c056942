use rusqlite::Connection;

use super::input;
use crate::harness::{Scratch, case, files_in, real};

const T: i64 = 1_772_442_900_000_000_001;
const HEADER: &str =
    "ID,Event,Event Type,Name,Timestamp(ns),Process Id,Thread Id,Device Id,Ptr,Attr,Call Stack(Python),Call Stack(C)";
const EVENTS: &str = "SELECT device_id, pool, event, address, size_bytes, allocated_bytes, owner \
                      FROM memory_events ORDER BY event_id";

/// Rows of `Event,Event Type,Name`, device and attributes, a nanosecond apart but written last to first.
fn dump(rows: &[(&str, &str, &str)]) -> String {
    let row = |(&(what, device, attributes), id): (&(&str, &str, &str), i64)| {
        format!("{id},{what},{},1,2,{device},N/A,\"{{{attributes}}}\",,\n", T + id)
    };
    let rows: Vec<_> = rows.iter().zip(0..).map(row).collect();
    format!("{HEADER}\n{}", rows.into_iter().rev().collect::<String>())
}

fn converted(name: &str, contents: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.convert(input(&scratch, name, contents)).expect(0);
    scratch
}

#[test]
fn the_real_dumps_convert_and_their_sizes_add_up_to_their_totals() {
    let Some(dumps) = real("exported/memscope") else { return };
    let scratch = Scratch::with(dumps);
    // Three of the releases that name no device have no allocation either.
    let counts = "SELECT count(*), count(*) FILTER (WHERE device_id IS NULL AND NOT starts_with(pool, 'HOST')), \
                  min(time_ns) / 1000000000 FROM memory_events GROUP BY capture_id ORDER BY 1";
    assert_eq!(scratch.rows(counts), ["7,0,1779862932", "39,0,1764753083", "40,0,1764753365", "312,3,1746006014"]);
    let mismatches = "SELECT count(*), count(*) FILTER (WHERE change <> step) FROM (
        SELECT CASE event WHEN 'alloc' THEN size_bytes ELSE -size_bytes END AS change,
            allocated_bytes - lag(allocated_bytes) OVER (PARTITION BY capture_id ORDER BY event_id) AS step
        FROM memory_events WHERE pool = 'PTA' AND process_id > 3000000)";
    assert_eq!(scratch.row(mismatches), "66,0");
    let frames = "SELECT DISTINCT python_frame FROM memory_events WHERE python_frame IS NOT NULL";
    assert_eq!(scratch.row(frames), "/home/analyst/a.py(11): <module>");
    assert_eq!(scratch.rows("SELECT device_id, step_id FROM steps ORDER BY 1"), ["0,1", "1,1"]);
}

#[test]
fn a_release_takes_device_pool_and_owner_from_its_allocation() {
    let rows = [
        ("MALLOC,HAL,N/A", "0", "addr:16,size:100,owner:,MID:33"),
        ("MALLOC,PTA,N/A", "0", "addr:0x10,size:8,owner:PTA_WORKSPACE,total:100,used:8"),
        ("MALLOC,HAL,N/A", "host", "addr:512,size:5"),
        ("FREE,PTA,N/A", "0", "addr:0x10,size:-8,total:100,used:0"),
        ("FREE,HAL,N/A", "N/A", "addr:16,size:0,owner:,MID:-1"),
        ("MALLOC,PTA,N/A", "0", "addr:0x20,size:4,shadow:true"),
    ];
    let expected = [
        "0,HAL,alloc,16,100,100,CANN@APP",
        "0,WORKSPACE,alloc,16,8,8,PTA_WORKSPACE",
        ",HOST,alloc,512,5,5,",
        "0,WORKSPACE,free,16,8,0,PTA_WORKSPACE",
        "0,HAL,free,16,100,0,CANN@APP",
        "0,PTA,alloc,32,4,,",
    ];
    assert_eq!(converted("any name.csv", &dump(&rows)).rows(EVENTS), expected);
}

#[test]
fn the_first_layout_has_columns_instead_of_attributes() {
    let text = "Record Index,Timestamp(us),Event,Event Type,Process Id,Thread Id,Device Id,Kernel Index,Flag,Addr,\
                Size(byte),Total Allocated(byte),Total Reserved(byte)
                1,1746006014361575,malloc,N/A,1,2,0,0,7,4096,100,N/A,N/A
                2,1746006014361576,pytorch,malloc,1,2,0,0,N/A,4096,8,8,100
                3,1746006014361577,kernelLaunch,N/A,1,2,0,1,N/A,N/A,N/A,N/A,N/A
                4,1746006014361578,pytorch,free,1,2,0,1,N/A,4096,-8,0,100";
    let scratch = converted("leaks_dump_1.csv", text);
    assert_eq!(scratch.rows(EVENTS), ["0,HAL,alloc,4096,100,100,", "0,PTA,alloc,4096,8,8,", "0,PTA,free,4096,8,0,"]);
    assert_eq!(scratch.row("SELECT event, time_ns FROM memscope_events"), "kernelLaunch,1746006014361577000");
}

#[test]
fn accesses_tell_early_allocations_and_late_releases() {
    let rows = [
        ("MALLOC,PTA,N/A", "0", "addr:100,size:10"),
        ("OP_LAUNCH,ATEN_START,empty", "0", ""),
        ("MALLOC,PTA,N/A", "0", "addr:200,size:20"),
        ("ACCESS,WRITE,empty", "0", "addr:200,size:20,type:PTA"),
        ("OP_LAUNCH,ATEN_END,empty", "0", ""),
        ("FREE,PTA,N/A", "0", "addr:200,size:20"),
        ("OP_LAUNCH,ATEN_START,add", "0", ""),
        ("ACCESS,READ,add", "0", "addr:104,size:4,type:PTA,shape:[1, 2],dtype:half"),
        ("ACCESS,READ,add", "0", "addr:110,size:4,type:PTA"),
        ("OP_LAUNCH,ATEN_END,add", "0", ""),
        ("ACCESS,READ,view", "0", "addr:100,size:4,type:PTA"),
        ("MALLOC,PTA,N/A", "0", "addr:300,size:30,inefficient_type:late_deallocation,temporary_idleness"),
        ("FREE,PTA,N/A", "0", "addr:100,size:10"),
    ];
    let scratch = converted("memscope_dump_1.csv", &dump(&rows));
    let uses = "SELECT address, name, access_count, longest_idle_turns, is_early, is_late, is_labelled_idle \
                FROM memory_block_uses ORDER BY 1";
    let expected = ["100,,2,1,true,true,false", "200,empty,1,,false,false,false", "300,,0,,false,true,true"];
    assert_eq!(scratch.rows(uses), expected);
    let accesses = "SELECT address, shape, block_id FROM memory_accesses WHERE name = 'add' ORDER BY 1";
    assert_eq!(scratch.rows(accesses), ["104,\"[1, 2]\",0", "110,,"]);
}

#[test]
fn the_folders_of_a_process_are_one_capture_with_steps_and_python_calls() {
    let scratch = Scratch::new();
    let leak = |address| format!("addr:{address},size:8");
    let leaks = [1, 2, 3].map(leak);
    let steps = ["SYSTEM,STEP,1", "SYSTEM,STEP,2", "SYSTEM,STEP,3"];
    let rows = |pool, device| [0, 1, 2].map(|at| [(pool, device, &*leaks[at]), (steps[at], "N/A", "")]).concat();
    let folder = "msmemscope_1_20260302_ascend";
    input(&scratch, &format!("{folder}/device_0/dump/memscope_dump_1.csv"), dump(&rows("MALLOC,PTA,N/A", "0")));
    input(&scratch, &format!("{folder}/device_cpu/dump/memscope_dump_1.csv"), dump(&rows("MALLOC,HOST,N/A", "cpu")));
    let trace = format!(
        "FuncInfo,StartTime(ns),EndTime(ns),Thread Id,Process Id\na.py(1): f,{},{},2,1\nb.py(1): g,N/A,{T},2,1\n",
        T - 1,
        T + 9
    );
    input(&scratch, &format!("{folder}/device_0/dump/python_trace_2_1.csv"), trace);
    scratch.convert(scratch.path("in")).expect(0).says("Converted 1 capture");
    assert_eq!(scratch.rows("SELECT step_id, end_ns - start_ns FROM steps ORDER BY 1"), ["1,1", "2,2", "3,2"]);
    let leaks = scratch.rows("SELECT pool, name, bytes_per_step FROM memory_leaks ORDER BY 1");
    assert_eq!(leaks, ["HOST,a.py(1): f,8", "PTA,a.py(1): f,8"]);
}

#[test]
fn a_dump_from_a_spreadsheet_reads_the_same_or_says_what_was_rounded() {
    let text = dump(&[("MALLOC,PTA,N/A", "0", "size:8"), ("FREE,PTA,N/A", "0", "size:8")]);
    let saved = format!("\u{feff}My dump\n\n{}\n;;;\n", text.replace(',', ";").replace(HEADER, &HEADER.to_lowercase()));
    let expected = converted("a.csv", &text).rows(EVENTS);
    assert_eq!(converted("A.CSV", &saved.replace('\n', "\r\n")).rows(EVENTS), expected);

    let scratch = Scratch::new();
    let convert = |text: &str| scratch.convert(input(&scratch, "leaks_dump_1.csv", text));
    convert(&text.replace(&T.to_string(), "1.77244E+18")).expect(3).says("1 record whose timestamp a spreadsheet");
    convert(&format!("{text}9,FREE,PTA,N/A,17724")).expect(3).says("1 record with too few cells");
    assert_eq!(scratch.rows(EVENTS), expected);
    let rounded = format!("1,MALLOC,PTA,N/A,{}0000,1,2,0,16,{{size:8}},,\n", T / 10_000).repeat(10);
    convert(&format!("{HEADER}\n{rounded}")).expect(3).says("rounded to 15 digits");
    let scratch = Scratch::new();
    scratch.convert(input(&scratch, "leaks_dump_1.csv", "a,b\n")).says("leaks_dump_1.csv has no column");
}

#[test]
fn an_export_reads_back_to_the_same_events_and_calls() {
    let columns = "time_ns, device_id, pool, event, address, size_bytes, allocated_bytes, reserved_bytes, stream_id, \
                   process_id, thread_id, name, python_frame, freed_ns";
    let events = format!("SELECT {columns} FROM memory_events ORDER BY process_id, event_id");
    let calls = "SELECT * EXCEPT (capture_id, rank_id, python_call_id, parent_call_id) FROM python_calls \
                 WHERE kind <> 'gc' ORDER BY process_id, python_call_id";
    for name in ["training-job", "ge-memory-log"] {
        let original = Scratch::with(case(name).join("capture"));
        original.run(["export", "memscope", "lake", "-o", "out"]).expect(0).says("leaks_dump_0.db");
        let read_back = Scratch::with(original.path("out"));
        assert!(original.rows(&events).len() > 200);
        assert_eq!(read_back.rows(&events), original.rows(&events));
        assert_eq!(read_back.rows(calls), original.rows(calls));

        let database = Connection::open(&files_in(&original.path("out"))[0]).unwrap();
        let form = "SELECT typeof(\"Device Id\"), json_type(Attr, '$.size'), Attr ->> 'size' < '0', Attr ->> 'addr' = Ptr \
                    FROM leaks_dump WHERE Event = 'FREE'";
        let form: (String, String, bool, bool) = database.query_row(form, [], |row| row.try_into()).unwrap();
        assert_eq!(form, ("text".into(), "text".into(), true, true));
    }
}
