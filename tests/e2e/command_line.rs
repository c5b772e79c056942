//! `sql`, `tables`, `analyze` and `export`, on the sample.

use std::fs::{self, File};

use datafusion::parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde_json::{Value, json};

use crate::harness::{Scratch, find, fixture, sample};

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_readme_s_command_analyses_the_raw_sample() {
    Scratch::new().run(["analyze", fixture("../data/sample").to_str().unwrap()]).expect(0).says("computing");
}

#[test]
fn sql_prints_exact_values_in_every_format() {
    let scratch = sample();
    let query = "SELECT 1767225600000000001 AS ns, '=1+1' || chr(27) AS text, NULL AS nothing";
    let print = |format: &str| scratch.run(["sql", "lake", query, "--format", format]).expect(0).stdout;
    assert_eq!(print("csv"), "ns,text,nothing\n1767225600000000001,'=1+1\u{1b},\n");
    assert_eq!(
        json(&print("json")),
        json!([{"ns": 1_767_225_600_000_000_001_i64, "text": "=1+1\u{1b}", "nothing": null}])
    );
    assert!(print("table").contains("1767225600000000001 │ =1+1\\u{1b}"));

    let nothing =
        |format: &str| scratch.run(["sql", "lake", "SELECT name FROM l2_cache", "--format", format]).expect(0).stdout;
    assert_eq!((nothing("csv"), nothing("json")), ("name\n".into(), "[]\n".into()));
}

#[test]
fn sql_runs_a_script_and_saves_its_last_result() {
    let scratch = sample();
    fs::write(
        scratch.path("q.sql"),
        "\u{feff}CREATE VIEW mine AS SELECT rank_id FROM captures;\r\nSELECT * FROM mine ORDER BY 1;\r\n",
    )
    .unwrap();
    for file in ["out/ranks.parquet", "ranks.CSV"] {
        scratch.run(["sql", "lake", "-f", "q.sql", "-o", file]).expect(0);
    }
    assert_eq!(fs::read_to_string(scratch.path("ranks.CSV")).unwrap(), "rank_id\n0\n1\n2\n3\n");
    let parquet =
        ParquetRecordBatchReaderBuilder::try_new(File::open(scratch.path("out/ranks.parquet")).unwrap()).unwrap();
    assert_eq!(parquet.metadata().file_metadata().num_rows(), 4);

    scratch.run(["sql", "lake", "SELECT 1 / (rank_id - rank_id) FROM captures", "-o", "failed.csv"]).expect(1);
    assert!(!scratch.path("failed.csv").exists());
}

#[test]
fn mistakes_get_a_suggestion() {
    let scratch = sample();
    scratch.run(["sql", "lake", "SELECT * FROM kernel"]).expect(1).says("did you mean kernels?");
    scratch.run(["analyze", "lake", "overlap_sumary"]).expect(1).says("did you mean overlap_summary?");
    scratch.run(["analyze", "lake", "--run", "defualt"]).expect(1).says("did you mean default?");
    scratch.run(["analyze", "lake", "--rank", "9"]).expect(1).says("no capture has rank 9");
    scratch.run(["tables", "nowhere"]).expect(1).says("nowhere");
    scratch.run(["convert", "lake"]).expect(2);
}

#[test]
fn tables_lists_rows_and_describes_columns() {
    let scratch = sample();
    scratch
        .run(["tables", "lake", "--format=csv"])
        .expect(0)
        .says("\ncaptures,table,4,")
        .says("\noverlap_summary,view,,");
    scratch.run(["tables", "lake", "kernels", "--format=csv"]).expect(0).says("\nstart_ns,BIGINT,When it began.");
    scratch
        .run(["tables", "lake", "overlap_summary", "--format=csv"])
        .expect(0)
        .says("\nfree_ns,BIGINT,Time with neither.");
}

#[test]
fn analyze_keeps_a_view_s_order_within_one_rank() {
    let rows =
        json(&sample().run(["analyze", "lake", "kernel_statistics", "--rank=2", "--format=json"]).expect(0).stdout);
    let rows = rows.as_array().unwrap();
    assert!(rows.len() > 1 && rows.iter().all(|row| row["rank_id"] == 2));
    assert!(rows.is_sorted_by_key(|row| -row["total_ns"].as_i64().unwrap()));
}

#[test]
fn the_timeline_has_the_vendor_s_tracks_args_and_arrows() {
    let scratch = sample();
    scratch.run(["export", "msprof", "lake", "-o", "out", "--rank=1"]).expect(0);
    let events = json(&fs::read_to_string(find(&scratch.path("out"), "msprof.json")).unwrap());
    let events = events.as_array().unwrap();
    let first = |wanted: &dyn Fn(&Value) -> bool| events.iter().find(|event| wanted(event)).unwrap();
    let about = |event: &Value, name: &str| {
        &first(&|it| it["name"] == name && it["pid"] == event["pid"] && (it["tid"] == event["tid"] || it["tid"] == 0))["args"]
    };

    let kernel = first(&|it| it["args"]["Task Type"] == "MIX_AIC");
    assert_eq!(kernel["pid"], 20_001 << 10 | 14 << 5 | 1);
    assert_eq!(about(kernel, "process_name")["name"], "Ascend Hardware");
    assert_eq!(about(kernel, "process_labels")["labels"], "NPU 1");
    assert_eq!(about(kernel, "thread_name")["name"], "Stream 2");
    assert_eq!((&kernel["args"]["Subtask Id"], &kernel["args"]["Model Id"]), (&json!(0), &json!(4_294_967_295_u32)));

    let head = first(&|it| it["ph"] == "f" && it["ts"] == kernel["ts"] && it["tid"] == kernel["tid"]);
    let tail = first(&|it| it["ph"] == "s" && it["id"] == head["id"]);
    let launch = first(&|it| it["name"] == "Node@launch" && it["ts"] == tail["ts"]);
    assert_eq!(launch["args"]["item_id"], kernel["name"]);
    assert_eq!(launch["args"]["connection_id"], kernel["args"]["connection_id"]);
    assert_eq!(about(launch, "process_labels")["labels"], "CPU");
}

#[test]
fn a_long_result_is_one_table_as_wide_as_its_widest_row() {
    let sql = "SELECT value AS n, CASE value WHEN 2000 THEN '矩阵乘' ELSE 'add' END AS op FROM range(2001) ORDER BY n";
    let text = sample().run(["sql", "lake", sql]).expect(0).stdout;
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[..4], ["┌──────┬────────┐", "│    n │ op     │", "╞══════╪════════╡", "│    0 │ add    │"]);
    assert_eq!(lines[2003..], ["│ 2000 │ 矩阵乘 │", "└──────┴────────┘"]);
}
