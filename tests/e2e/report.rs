//! The HTML report, as headless Chromium draws it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use npulake_synth::{Faults, Job};
use serde_json::Value;

use crate::harness::{Ran, Scratch, available, case, edit, files_in};

/// Opens a tooltip on each plot, and sorts the kernels by name.
const USER: &str = "<script>
    for (const plot of document.querySelectorAll('.plot'))
        echarts.getInstanceByDom(plot).dispatchAction({ type: 'showTip', seriesIndex: 0, dataIndex: 0 });
    document.querySelector('#chart-kernels th')?.click();
</script>";

fn report(scratch: &Scratch, input: &str) -> String {
    scratch.run(["report", input, "-o", "report.html"]).expect(0).says("Wrote report.html");
    fs::read_to_string(scratch.path("report.html")).unwrap()
}

#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).expect(start).1.split_once(end).expect(end).0
}

fn rows(page: &str, chart: &str) -> Vec<Value> {
    let charts: Value = serde_json::from_str(between(page, "type=\"application/json\">", "</script>")).unwrap();
    charts[chart]["rows"].as_array().unwrap().clone()
}

/// The page's content once a user has tried it. Any message on the console fails the test.
fn drawn(scratch: &Scratch, page: &str) -> Option<String> {
    if !available("chromium", Command::new("chromium").arg("--version").output().is_ok()) {
        return None;
    }
    let file = scratch.path("tried.html");
    fs::write(&file, [page, USER].concat()).unwrap();
    let is_root = file.metadata().unwrap().uid() == 0;
    let ran = Ran::of(
        Command::new("chromium")
            .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
            .args(["--disable-background-networking", "--disable-component-update", "--window-size=1280,900"])
            .args(["--enable-logging=stderr", "--virtual-time-budget=2000", "--dump-dom"])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", scratch.path("browser").display()))
            .arg(file),
    )
    .expect(0);
    assert!(!ran.stderr.contains("CONSOLE"), "{}", ran.stderr);
    Some(between(&ran.stdout, "<header>", "</main>").into())
}

#[track_caller]
fn assert_shows(content: &str, chart: &str, texts: &[&str]) {
    let card = between(content, &format!("id=\"chart-{chart}\""), "<details>");
    for text in texts {
        assert!(card.contains(text), "no {text:?} in {chart}: {card}");
    }
}

#[test]
fn the_training_job_s_faults_are_drawn() {
    let scratch = Scratch::with(case("training-job").join("capture"));
    let page = report(&scratch, "lake");
    assert!(page.contains("content=\"default-src 'none';"));
    let memory = rows(&page, "memory");
    assert!(memory.len() > 100 && memory.is_sorted_by_key(|row| row["time_ns"].as_i64()));
    let peak = memory.iter().filter_map(|row| row["highest_bytes"].as_i64()).max().unwrap();
    assert_eq!(peak.to_string(), scratch.row("SELECT max(peak_live_bytes) FROM memory_peaks"));
    let Some(content) = drawn(&scratch, &page) else { return };

    assert_shows(&content, "findings", &["Rank 2 computes 35% longer", "ROCE link between ranks 1 and 3"]);
    assert_shows(&content, "ranks", &["<svg", ">Rank 3</text>", ">Exposed communication</text>", "<b>Rank 0</b>"]);
    assert_shows(&content, "steps", &[">Step 13</text>"]);
    assert_shows(&content, "overlap", &[">Hidden communication</text>"]);
    assert_shows(&content, "idle", &["data.py(52): __next__"]);
    assert_shows(&content, "stragglers", &[">13</text>", " ms</text>"]);
    assert_shows(&content, "links", &[">From rank</text>", " GiB/s</text>"]);
    assert_shows(&content, "memory", &[">Peak ", "reserved"]);
    assert_shows(&content, "leaks", &["monitor.py(38): record_activation", "6 MiB"]);
    assert_shows(&content, "samplers", &["Device memory in use", "--sys-io-profiling=on"]);
    assert_shows(&content, "captures", &[">complete<"]);
    assert!(between(&content, "id=\"chart-links\"", "</article>").contains("FROM slow_links"));

    let first = between(between(&content, "id=\"chart-kernels\"", "</table>"), "<td", "</td>");
    assert!(first.ends_with(&scratch.row("SELECT min(name) FROM kernels")), "{first}");
}

#[test]
fn names_stay_text() {
    const NAME: &[u8; 17] = b"record_activation";
    const HOSTILE: &[u8; 17] = b"</script><img x>&";
    let scratch = Scratch::new();
    for file in files_in(&scratch.copy(case("training-job").join("capture"), "in")) {
        edit(&file, |bytes| {
            while let Some(at) = bytes.windows(NAME.len()).position(|it| it == NAME) {
                bytes[at..at + NAME.len()].copy_from_slice(HOSTILE);
            }
        });
    }
    // Link types and pools are the names that reach tooltips and legends.
    let page = ["\"link_type\":\"", "\"label\":\""]
        .iter()
        .fold(report(&scratch, "in"), |page, key| page.replace(key, &format!("{key}\\u003cimg y>")));
    let Some(content) = drawn(&scratch, &page) else { return };

    assert!(!content.contains("<img"));
    for chart in ["findings", "leaks"] {
        assert_shows(&content, chart, &["&lt;/script&gt;&lt;img x&gt;&amp;"]);
    }
    for chart in ["links", "memory"] {
        assert_shows(&content, chart, &["<span>&lt;img y&gt;"]);
    }
}

#[test]
fn a_large_job_is_bucketed_without_losing_its_straggler() {
    let scratch = Scratch::new();
    let faults = Faults { slow_rank: Some(41), ..Faults::default() };
    Job { ranks: 66, steps: 66, layers: 1, level: 0, torch: true, faults, ..Job::default() }
        .write(&scratch.path("in"))
        .unwrap();
    let page = report(&scratch, "in");

    assert!(page.len() < 2 << 20);
    assert_eq!(["ranks", "steps", "stragglers"].map(|chart| rows(&page, chart).len()), [64, 64, 32 * 50]);
    assert!(rows(&page, "ranks").iter().any(|bar| bar["label"] == "Rank 41"));
    assert_eq!(rows(&page, "stragglers").iter().filter(|cell| cell["rank_id"] == 41).count(), 50);

    let Some(content) = drawn(&scratch, &page) else { return };
    assert_shows(&content, "links", &["--task-time=l1"]);
    assert_shows(
        &content,
        "samplers",
        &["No <code>hbm</code> or <code>npu_memory</code> data", "--sys-hardware-mem=on"],
    );
}

#[test]
fn a_report_is_about_one_run() {
    let scratch = Scratch::new();
    Job::default().write(&scratch.path("in")).unwrap();
    for run in ["before", "after"] {
        scratch.run(["convert", "in", "-o", "lake", "--run", run]).expect(0);
    }
    scratch.run(["report", "lake", "-o", "report.html"]).expect(1).says("choose it with --run: after, before");
    scratch.run(["report", "lake", "-o", "report.html", "--run", "after"]).expect(0);
    let page = fs::read_to_string(scratch.path("report.html")).unwrap();
    assert_eq!(rows(&page, "overview")[0]["run_name"], "after");
}
