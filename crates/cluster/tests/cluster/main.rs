//! The command against real servers. Ballista's standalone mode would hide a missing registration.

mod harness;

use std::fs;
use std::io::{Write, stderr};
use std::process::{Command, Stdio};

use harness::{CAPTURES, Cluster, KEY, Process, SECRET, free_ports, result, wait_until};

const BUSY: &str = "SELECT rank_id, count(*) AS n, micros(sum(duration_ns)) AS us FROM kernels GROUP BY 1 ORDER BY 1";

/// Sorts the lines, since rows that tie have no order, and rounds, since a sum of floats depends on its order.
fn comparable(csv: &str) -> Vec<String> {
    let round = |cell: &str| match cell.parse::<f64>() {
        Ok(number) if cell.contains('.') => format!("{:.8e}", (number * 1e9).round()),
        _ => cell.into(),
    };
    let mut lines = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(',').map(round)).join(",")));
    lines.sort();
    lines
}

#[test]
fn every_view_gives_the_local_result() {
    let cluster = Cluster::start();
    let list = cluster.run(&["analyze", "lake", "--list", "--format=csv"]);
    let views = Vec::from_iter(list.lines().skip(1).map(|line| line.split(',').next().unwrap()));
    assert!(views.contains(&"findings"));
    let differences = views.iter().filter_map(|view| {
        let (local, remote) = cluster.both(&["analyze", "lake", view]);
        let is_same = remote.as_deref().map(comparable) == Ok(comparable(&local));
        (!is_same).then(|| format!("{view}:\n{local:.600}\n{:.600}\n", remote.unwrap_or_else(|error| error)))
    });
    let differences = String::from_iter(differences);
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn other_statements_give_the_local_result() {
    let cluster = Cluster::start();
    for sql in [
        BUSY,
        "SELECT count(*) FROM tasks",
        "SELECT rank_id, name, start_ns FROM kernels ORDER BY 3, 1, 2",
        "SELECT 1 AS one",
        "WITH RECURSIVE r AS (SELECT min(rank_id) AS n FROM tasks UNION ALL SELECT n + 1 FROM r WHERE n < 3)
         SELECT sum(n) FROM r",
        "SELECT count(*) FILTER (WHERE duration_ns > (SELECT avg(duration_ns) FROM tasks)) FROM kernels",
        "SELECT count(*) FROM captures c FULL JOIN tasks t ON t.rank_id > c.rank_id",
        "SELECT table_name FROM information_schema.tables ORDER BY 1",
        "CREATE TABLE few AS SELECT DISTINCT rank_id FROM tasks WHERE rank_id < 2;
         SELECT count(*) FROM few JOIN tasks USING (rank_id)",
        "SELECT count(*), count(t.rank_id) FROM captures c LEFT JOIN tasks t ON t.rank_id > c.rank_id",
        "SELECT count(*) FROM tasks WHERE rank_id NOT IN (SELECT rank_id FROM captures WHERE rank_id > 1)",
    ] {
        cluster.assert_same("lake", sql);
    }
    cluster.run(&["compact", "lake", "-o", "compacted"]);
    cluster.assert_same("compacted", BUSY);
    assert_eq!(cluster.run(&["analyze", "lake", "--cluster", &cluster.url]), cluster.run(&["analyze", "lake"]));
}

#[test]
fn the_files_of_other_ranks_are_not_sent() {
    let cluster = Cluster::start();
    let id = cluster.run(&["sql", "lake", "SELECT capture_id FROM captures WHERE rank_id = 1", "--format=csv"]);
    for run in fs::read_dir(cluster.path("lake/tasks")).unwrap() {
        for file in fs::read_dir(run.unwrap().path()).unwrap().map(Result::unwrap) {
            if !file.file_name().to_str().unwrap().starts_with(id.lines().last().unwrap()) {
                fs::write(file.path(), vec![0; file.metadata().unwrap().len() as usize]).unwrap();
            }
        }
    }
    cluster.assert_same("lake", "SELECT sum(duration_ns) FROM tasks WHERE rank_id = 1");
    let all = ["sql", "lake", "SELECT sum(duration_ns) FROM tasks", "--cluster", &cluster.url];
    assert!(result(cluster.npulake(&all).output().unwrap()).unwrap_err().contains("failed on the cluster"));
}

#[test]
fn killing_servers_gives_the_right_answer_or_a_clear_error() {
    let mut cluster = Cluster::start();
    let failure = format!("the query failed on the cluster at {}", cluster.url.split_once('?').unwrap().0);
    let expected = cluster.run(&["analyze", "lake", "--format=csv"]);
    let mut query = cluster.npulake(&["analyze", "lake", "--format=csv", "--cluster", &cluster.url]).spawn().unwrap();
    let has_results = |entry: &fs::DirEntry| {
        entry.file_name().to_str().unwrap().starts_with(".tmp") && fs::read_dir(entry.path()).unwrap().count() > 1
    };
    let at_work = || fs::read_dir(cluster.path("")).unwrap().flatten().filter(has_results).count();
    wait_until("both executors hold results", || at_work() == 2 || query.try_wait().unwrap().is_some());
    assert!(query.try_wait().unwrap().is_none(), "the query ended too soon");
    cluster.executors.pop();
    match result(query.wait_with_output().unwrap()) {
        Ok(rows) => assert_eq!(comparable(&rows), comparable(&expected)),
        Err(message) => assert!(message.contains(&failure), "{message}"),
    }
    cluster.assert_same("lake", BUSY);

    cluster.scheduler = None;
    assert!(cluster.both(&["sql", "lake", BUSY]).1.unwrap_err().contains(&failure));
}

#[test]
#[cfg(target_os = "linux")]
fn every_listener_is_on_loopback() {
    let cluster = Cluster::start();
    cluster.assert_same("lake", BUSY);
    let servers = cluster.executors.iter().chain(&cluster.scheduler);
    let files = servers.flat_map(|server| fs::read_dir(format!("/proc/{}/fd", server.0.id())).unwrap().flatten());
    let files = Vec::from_iter(files.flat_map(|file| fs::read_link(file.path())));
    let sockets = String::from_iter(["/proc/net/tcp", "/proc/net/tcp6"].iter().flat_map(fs::read_to_string));
    let listeners = sockets.lines().filter_map(|line| match Vec::from_iter(line.split_whitespace())[..] {
        [_, address, _, "0A", _, _, _, _, _, inode, ..] if files.contains(&format!("socket:[{inode}]").into()) => {
            Some(address.to_owned())
        }
        _ => None,
    });
    let loopback = u32::from_ne_bytes([127, 0, 0, 1]);
    let expected = cluster.ports.iter().map(|port| format!("{loopback:08X}:{port:04X}"));
    assert_eq!(std::collections::BTreeSet::from_iter(listeners), expected.collect());
}

#[test]
fn executors_read_a_lake_in_s3() {
    if Command::new("weed").arg("version").output().is_err() {
        assert!(std::env::var_os("NPULAKE_NO_SKIPS").is_none(), "SeaweedFS (weed) is missing");
        return writeln!(stderr(), "SKIPPED executors_read_a_lake_in_s3: needs SeaweedFS (weed)").unwrap();
    }
    let cluster = Cluster::start();
    let credentials = format!(r#"[{{"accessKey": "{KEY}", "secretKey": "{SECRET}"}}]"#);
    let users =
        format!(r#"{{"identities": [{{"name": "test", "actions": ["Admin"], "credentials": {credentials}}}]}}"#);
    fs::write(cluster.path("s3.json"), users).unwrap();
    let parts = ["s3", "master", "volume", "filer"].map(|part| [format!("{part}.port"), format!("{part}.port.grpc")]);
    let ports = parts.concat().into_iter().zip([cluster.s3_port].into_iter().chain(free_ports::<7>()));
    let mut weed = Command::new("weed");
    weed.args("server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.config=s3.json -s3.port.iceberg=0".split(' '))
        .args("-master.telemetry=false -master.volumeSizeLimitMB=64 -volume.max=32 -master.raftHashicorp".split(' '))
        .args(ports.map(|(name, port)| format!("-{name}={port}")));
    let _weed =
        Process(weed.current_dir(cluster.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());

    let convert = ["convert", CAPTURES, "-o", "s3://profiles/team a/lake"];
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(120);
    while let Err(message) = result(cluster.npulake(&convert).output().unwrap()) {
        assert!(std::time::Instant::now() < deadline, "{message}");
    }
    cluster.assert_same(convert[3], BUSY);
}
