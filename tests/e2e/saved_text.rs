//! Text that an editor, a shell or a spreadsheet has saved again gives the same tables, or a message
//! that says where and why not.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::harness::{Scratch, case, edit, files_in, find, sample};

type Cells = Vec<Vec<String>>;
/// A name, and what it makes of a file.
type Variant<T> = (&'static str, fn(T) -> Vec<u8>);

const KERNELS: &str =
    "Step Id,Name,Accelerator Core,Start Time(us),Duration(us),Input Shapes,aic_total_cycles,aic_mac_ratio
7,矩阵乘,AI_CORE,1736412474730296.625\t,1234.5,\"\"\"2,3;3\"\"\",900,0.25
7,Add,AI_CORE,1736412474740296.625\t,2.5,N/A,80,0.5
";
const BLOCKS: &str = "Name,Size(KB),Allocation Time(us),Release Time(us),Stream Ptr,Device Type
aten::empty,1024.5,1736412474730296.625\t,1736412474730297.625\t,187651234567890,NPU:6
aten::add,2.0,1736412474730298.625\t,,187651234567890,NPU:6
";
const SAMPLES: &str = "Device_id,event,ddr(KB),hbm(KB),timestamp(us)\n3,APP,0,4096,100.5\n3,Device,0,8192,101.5\n";
const TOTALS: &str = "Component,Timestamp(us),Total Allocated(MB),Device Type\nPTA,100,3.5,NPU:6\nPTA,300,2,NPU:6\n";
const TASKS: &str = "Device_id,kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us)
2,N/A,MEMCPY_ASYNC,46,1,5.28,100.3\n2,Add,AI_CORE,46,2,1.5,110.3\n";
const DUMP: &str = "ID,Event,Event Type,Name,Timestamp(ns),Process Id,Thread Id,Device Id,Ptr,Attr
1,MALLOC,PTA,N/A,1772442900000000001,5,6,3,16,\"{addr:16,size:8}\"
2,FREE,PTA,N/A,1772442900000000002,5,6,3,16,\"{addr:16,size:8}\"
";

const OF_ANY_TEXT: [Variant<String>; 4] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("UTF-16", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("blank lines", |text| format!("\n{}\n", text.replace('\n', "\n\n")).into()),
];

const OF_A_SHEET: [Variant<Cells>; 9] = [
    ("decimal commas", |rows| csv(numbers(rows, |it| it.replace('.', ",")), b';')),
    ("tabs and decimal commas", |rows| csv(numbers(rows, |it| it.replace('.', ",")), b'\t')),
    ("pandas' floats", |rows| {
        csv(numbers(rows, |it| if it.contains('.') { it.into() } else { format!("{it}.0") }), b',')
    }),
    ("title and empty rows", |rows| [b"sep=;\nRank 0; \"slow\"\n\n", &csv(rows, b';')[..], b";;;\n"].concat()),
    ("header in words", |rows| csv(header(rows, |it| it.to_uppercase().replace('_', " ").replace('(', " (")), b',')),
    ("wide brackets", |rows| csv(header(rows, |it| it.replace('(', "（").replace(')', "）")), b',')),
    ("columns reversed", |rows| csv(rows.into_iter().map(|row| row.into_iter().rev().collect()).collect(), b',')),
    ("a column of notes", |rows| csv(rows.into_iter().map(|row| [row, vec!["see 2".into()]].concat()).collect(), b',')),
    ("two files joined", |rows| csv([0, 1, 0, 2].map(|row| rows[row].clone()).into(), b',')),
];

fn csv(rows: Cells, separator: u8) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

fn numbers(mut rows: Cells, change: fn(&str) -> String) -> Cells {
    rows.iter_mut().flatten().filter(|cell| cell.parse::<f64>().is_ok()).for_each(|cell| *cell = change(cell));
    rows
}

fn header(mut rows: Cells, change: fn(&str) -> String) -> Cells {
    rows[0].iter_mut().for_each(|cell| *cell = change(cell));
    rows
}

/// Converts `in`, and returns the bytes of the tables that hold its data.
#[track_caller]
fn tables(scratch: &Scratch) -> Vec<Vec<u8>> {
    _ = fs::remove_dir_all(scratch.path("lake"));
    scratch.convert("in").expect(0);
    let is_data = |file: &Path| {
        !["_npulake", "captures", "diagnostics"].iter().any(|it| file.starts_with(scratch.path("lake").join(it)))
    };
    files_in(&scratch.path("lake")).iter().filter(|file| is_data(file)).map(|file| fs::read(file).unwrap()).collect()
}

fn write(scratch: &Scratch, name: &str, contents: impl AsRef<[u8]>) {
    crate::harness::write(scratch.path("in").join(name), contents);
}

#[track_caller]
fn assert_reads_the_same(name: &str, text: &str, more: impl IntoIterator<Item = (&'static str, Vec<u8>)>) {
    let scratch = Scratch::new();
    write(&scratch, name, text);
    let expected = tables(&scratch);
    assert!(!expected.is_empty(), "{name}");
    for (variant, bytes) in OF_ANY_TEXT.map(|(variant, save)| (variant, save(text.into()))).into_iter().chain(more) {
        write(&scratch, name, bytes);
        assert!(tables(&scratch) == expected, "{name}: {variant}");
    }
}

#[test]
fn every_sheet_reads_the_same_in_every_form() {
    let sheets = [
        ("kernel_details.csv", KERNELS),
        ("operator_memory.csv", BLOCKS),
        ("npu_mem.csv", SAMPLES),
        ("memory_record.csv", TOTALS),
        ("task_time.csv", TASKS),
        ("any dump.csv", DUMP),
    ];
    for (name, text) in sheets {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        let rows: Cells = reader.into_deserialize().map(Result::unwrap).collect();
        assert_reads_the_same(name, text, OF_A_SHEET.map(|(variant, save)| (variant, save(rows.clone()))));
    }
}

#[test]
fn logs_and_json_read_the_same_in_every_form() {
    for (folder, name) in [
        ("ge-memory-log", "plog-4100_20260302091500000.log"),
        ("msmonitor-jsonl", "msmonitor_5200_20260302091500000_3.jsonl"),
    ] {
        let text = fs::read_to_string(find(&case(folder), name)).unwrap();
        let start: String = text.split_inclusive('\n').take(60).collect();
        assert_reads_the_same(name, &start, []);
        assert_reads_the_same("copy.txt", &start, []);
    }
    assert_reads_the_same("msprof.json", &fs::read_to_string(find(&case("host-usage"), "msprof.json")).unwrap(), []);
    let operator = r#"{"Communication Time Info": {"Start Timestamp(us)": 150.5, "Elapse Time(ms)": 0.25}}"#;
    let json = format!("{{\"step2\": {{\"collective\":\n{{\"hcom_allReduce__615_0_1@5\": {operator}}}}}}}\n");
    assert_reads_the_same("communication.json", &json, []);
}

#[test]
fn a_raw_capture_s_text_survives_an_editor() {
    for name in ["host-usage", "chip5-links"] {
        let scratch = Scratch::new();
        let capture = scratch.copy(case(name).join("capture"), "in");
        let expected = tables(&scratch);
        for file in files_in(&capture) {
            match fs::read_to_string(&file) {
                _ if file.extension().is_some_and(|it| it == "done") => fs::remove_file(file).unwrap(),
                Ok(text) if !text.contains('\0') => {
                    fs::write(file, format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"))).unwrap()
                }
                _ => {}
            }
        }
        assert!(tables(&scratch) == expected, "{name}");
    }
}

#[test]
fn a_process_name_that_was_cut_inside_a_character_costs_nothing_else() {
    let scratch = Scratch::new();
    let capture = scratch.copy(case("host-usage").join("capture"), "in");
    edit(&find(&capture, "host/info.json"), |json| {
        drop(json.splice(json.len() - 1.., *b",\"pid_name\":\"a\xe8\xae\"}"))
    });
    scratch.convert("in").expect(0);
    assert_eq!(scratch.row("SELECT process_name FROM captures"), "a\u{fffd}");
}

#[test]
fn a_file_that_was_renamed_in_another_encoding_is_found() {
    let scratch = Scratch::new();
    crate::harness::write(scratch.path("in").join(OsStr::from_bytes(b"\xc2\xfd_kernel_details.csv")), KERNELS);
    scratch.convert("in").expect(0).says("kernels 2");
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    let swap = |text: &str, old: &str, new: &str| text.replacen(old, new, 1).into_bytes();
    let gbk = KERNELS.split("矩阵乘").map(str::as_bytes).collect::<Vec<_>>().join(&b"\xbe\xd8\xd5\xf3"[..]);
    let mixed = "Device_id;event;ddr(KB);hbm(KB);timestamp(us)\n3;APP;0;0,5;100\n3;APP;0;8.192;101\n";
    let line = r#"{"kind":"API","name":"a","startNs":1772442900000000000,"endNs":1772442900000000005}"#;
    let files = [
        (
            "kernel_details.csv",
            swap(KERNELS, "1234.5", "\"1,234.5\""),
            "line 2 has `1,234.5` under `Duration(us)`, which is no plain",
        ),
        ("kernel_details.csv", swap(KERNELS, "0.5\n", "#DIV/0!\n"), "line 3 has `#DIV/0!` under `aic_mac_ratio`"),
        (
            "kernel_details.csv",
            swap(KERNELS, "7,Add", "1.007,Add"),
            "line 3 has `1.007` under `Step Id`, which is no whole",
        ),
        (
            "kernel_details.csv",
            format!("{KERNELS}\nTotal,,,,1237,,,\n").into(),
            "1 record with an impossible time, starting at line 5",
        ),
        (
            "kernel_details.csv",
            swap(KERNELS, "Duration", "Dauer"),
            "has no column `Duration(us)` or `Task Duration(us)`",
        ),
        ("kernel_details.csv", gbk, "line 2 is not UTF-8"),
        ("operator_memory.csv", swap(BLOCKS, "187651234567890", "1.87651E+14"), "a spreadsheet has dropped digits"),
        ("operator_memory.csv", swap(BLOCKS, "2.0", "２"), "line 3 has `２` under `Size(KB)`"),
        ("npu_mem.csv", swap(SAMPLES, "8192", ""), "1 record without an event or a size, starting at line 3"),
        ("npu_mem.csv", mixed.into(), "line 3 has `8.192` under `hbm(KB)`, whose numbers mix"),
        ("memory_record.csv", swap(TOTALS, "Component", "Part"), "has no column `Component`"),
        ("leaks_dump_1.csv", swap(DUMP, "1772442900000000002", "1.77244E+18"), "original file), starting at line 3"),
        ("msmonitor_1_2_3.jsonl", format!("{line}\n\n# a note\n{line}\n").into(), "on one line, starting at line 3"),
        ("a log.txt", format!("{}{{\n", format!("{line}\n").repeat(20_000)).into(), "starting at line 20001"),
    ];
    for (name, bytes, message) in files {
        let scratch = Scratch::new();
        write(&scratch, name, bytes);
        scratch.convert("in").expect(3).says(name).says(message);
    }
}

#[test]
fn a_script_reads_the_same_from_a_file_and_a_pipe() {
    let scratch = sample();
    for (variant, save) in OF_ANY_TEXT {
        write(&scratch, "q.sql", save("-- 卡数\nSELECT count(*) AS \"卡\"\nFROM captures;\n".into()));
        let from_file = scratch.run(["sql", "lake", "--format=csv", "-f", "in/q.sql"]).expect(0).stdout;
        let piped = scratch
            .command(["sql", "lake", "--format=csv"])
            .stdin(fs::File::open(scratch.path("in/q.sql")).unwrap())
            .output();
        assert_eq!([from_file.as_bytes(), &piped.unwrap().stdout], ["卡\n4\n".as_bytes(); 2], "{variant}");
    }
    write(&scratch, "q.sql", b"SELECT '\xbf\xa8'");
    scratch.run(["sql", "lake", "-f", "in/q.sql"]).expect(1).says("q.sql").says("UTF-8");
}
