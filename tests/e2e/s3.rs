//! Lakes in a real S3 server on loopback: SeaweedFS, whose `weed` must be on the path.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use datafusion::object_store::aws::{AmazonS3, AmazonS3Builder};
use datafusion::object_store::{ObjectStore, ObjectStoreExt};
use futures::TryStreamExt;
use npulake_synth::Job;
use serde_json::json;
use tokio::runtime::Runtime;

use crate::harness::{Ran, Scratch, available};

const KEY: &str = "key-of-the-test";
const SECRET: &str = "secret-of-the-test";
const LAKE: &str = "s3://profiles/team a/lake";

/// A server with its data in a scratch directory, and clients that know only it.
pub struct Server<'a> {
    scratch: &'a Scratch,
    ports: [u16; 8],
    process: Option<Child>,
}

impl<'a> Server<'a> {
    pub fn start(scratch: &'a Scratch) -> Option<Self> {
        available("SeaweedFS (weed)", Command::new("weed").arg("version").output().is_ok()).then_some(())?;
        let identity =
            json!({"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]});
        fs::write(scratch.path("s3.json"), json!({"identities": [identity]}).to_string()).unwrap();
        fs::create_dir(scratch.path("s3")).unwrap();
        let ports =
            [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap().port());
        let mut server = Self { scratch, ports, process: None };
        server.launch();
        Some(server)
    }

    fn launch(&mut self) {
        let names = ["s3", "master", "volume", "filer"]
            .into_iter()
            .flat_map(|part| [format!("{part}.port"), format!("{part}.port.grpc")]);
        let mut weed = Command::new("weed");
        weed.args([
            "server",
            "-dir=s3",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-s3",
            "-s3.config=s3.json",
            "-s3.port.iceberg=0",
        ]);
        weed.args([
            "-master.telemetry=false",
            "-master.volumeSizeLimitMB=64",
            "-volume.max=32",
            "-master.raftHashicorp",
        ]);
        weed.args(names.zip(self.ports).map(|(name, port)| format!("-{name}={port}")));
        self.process =
            Some(weed.current_dir(self.scratch.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());

        let is_ready = || {
            TcpStream::connect(("127.0.0.1", self.ports[0])).is_ok()
                && self.run(["convert", "in", "-o", "s3://profiles/probe", "--shard=0/999", "--force"]).code == 0
        };
        assert!(
            (0..600).any(|_| is_ready() || {
                sleep(Duration::from_millis(200));
                false
            }),
            "the server did not start"
        );
    }

    fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().and_then(|()| process.wait()).unwrap();
        }
    }

    /// The variables that point a client here, and nowhere else.
    pub fn environment(&self) -> [(&'static str, String); 4] {
        let endpoint = format!("http://127.0.0.1:{}", self.ports[0]);
        [
            ("AWS_ENDPOINT_URL", endpoint),
            ("AWS_ACCESS_KEY_ID", KEY.into()),
            ("AWS_SECRET_ACCESS_KEY", SECRET.into()),
            ("AWS_REGION", "us-east-1".into()),
        ]
    }

    fn command<const N: usize>(&self, args: [&str; N]) -> Command {
        let mut command = self.scratch.command(args);
        command.env_clear().envs(self.environment());
        command
    }

    pub fn run<const N: usize>(&self, args: [&str; N]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// The keys of the objects below a prefix.
    pub fn keys(&self, prefix: &str) -> Vec<String> {
        let listed = Runtime::new().unwrap().block_on(self.client().list(Some(&prefix.into())).try_collect::<Vec<_>>());
        listed.unwrap().into_iter().map(|object| object.location.into()).collect()
    }

    /// Does to an object what `change` does to a file.
    pub fn change(&self, key: &str, change: impl FnOnce(&Path)) {
        let (client, key, file) = (self.client(), key.into(), self.scratch.path("object"));
        Runtime::new().unwrap().block_on(async {
            fs::write(&file, client.get(&key).await.unwrap().bytes().await.unwrap()).unwrap();
            change(&file);
            match fs::read(&file) {
                Ok(bytes) => drop(client.put(&key, bytes.into()).await.unwrap()),
                Err(_) => client.delete(&key).await.unwrap(),
            }
        });
    }

    fn client(&self) -> AmazonS3 {
        let builder = AmazonS3Builder::new().with_bucket_name("profiles").with_allow_http(true);
        let set = |builder: AmazonS3Builder, (name, value): (&str, _)| {
            builder.with_config(name.to_lowercase().parse().unwrap(), value)
        };
        self.environment().into_iter().fold(builder, set).build().unwrap()
    }

    fn kernels_by_rank(&self) -> Vec<String> {
        let counted =
            self.run(["sql", LAKE, "SELECT count(name) FROM kernels GROUP BY rank_id", "--format=csv"]).expect(0);
        counted.stdout.lines().skip(1).map(String::from).collect()
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

#[test]
fn every_command_takes_an_s3_lake_and_survives_losing_the_server() {
    let scratch = Scratch::new();
    Job { ranks: 4, steps: 1, ..Job::default() }.write(&scratch.path("in")).unwrap();
    Job { ranks: 40, steps: 2, ..Job::default() }.write(&scratch.path("more")).unwrap();
    let Some(mut server) = Server::start(&scratch) else { return };

    server.run(["convert", "in", "-o", LAKE]).expect(0).says("Converted 4 captures");
    server.run(["convert", "in", "-o", LAKE]).expect(0).says("4 unchanged");
    scratch.convert("in").expect(0);
    let view = |lake| server.run(["analyze", lake, "kernel_statistics", "--format=csv"]).expect(0).stdout;
    assert_eq!(view(LAKE), view("lake"));
    server.run(["compact", LAKE, "-o", "s3://profiles/compact"]).expect(0);
    assert_eq!(view("s3://profiles/compact"), view("lake"));
    server.run(["export", "msprof", LAKE, "-o", "out", "--rank=1"]).expect(0).says("op_summary.csv");
    server.run(["diff", LAKE, "default:0", "default:1"]).expect(0).says("computing");
    server.run(["remove", "s3://profiles/compact", "default"]).expect(0);
    server.run(["tables", "s3://profiles/compact", "--format=csv"]).expect(0).says("\nkernels,table,0,");

    for refused in [
        Ran::of(server.command(["tables", LAKE]).env("AWS_ACCESS_KEY_ID", "wrong-key")),
        server.run(["tables", "s3://wrong-key:x@profiles/lake"]),
    ] {
        assert!(
            refused.code == 1 && !refused.stderr.contains("wrong-key") && !refused.stderr.contains(SECRET),
            "{}",
            refused.stderr
        );
    }

    // The server goes away as soon as the larger job has replaced one capture.
    let mut writer = server
        .command(["convert", "more", "-o", LAKE, "--jobs=1"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_begun =
        || server.run(["sql", LAKE, "SELECT 'ranks: ' || (count(*) > 4) FROM captures"]).stdout.contains("ranks: true");
    while !has_begun() {
        assert!(writer.try_wait().unwrap().is_none());
    }
    server.stop();
    assert_eq!(writer.wait().unwrap().code(), Some(3));

    server.launch();
    let after = server.kernels_by_rank();
    assert!(
        (4..40).contains(&after.len()) && after.iter().all(|count| ["15", "30"].contains(&count.as_str())),
        "{after:?}"
    );
    server.run(["convert", "more", "-o", LAKE]).expect(0);
    assert_eq!(server.kernels_by_rank(), ["30"; 40]);
}
