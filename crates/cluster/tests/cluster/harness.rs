//! A scheduler and two executors, as processes on loopback.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

pub const CAPTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/training-job/capture");
pub const KEY: &str = "key-of-the-test";
pub const SECRET: &str = "secret-of-the-test";

/// A process that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

pub struct Cluster {
    pub url: String,
    pub executors: Vec<Process>,
    pub scheduler: Option<Process>,
    /// Every port of the three.
    pub ports: Vec<u16>,
    /// Where they look for S3.
    pub s3_port: u16,
    directory: TempDir,
}

impl Cluster {
    /// Also converts the training job to `lake`.
    pub fn start() -> Self {
        let [s3_port, scheduler_port, ports @ ..] = free_ports::<6>();
        let directory = TempDir::new().unwrap();
        let mut this = Self {
            url: String::new(),
            executors: Vec::new(),
            scheduler: None,
            ports: ports.into(),
            s3_port,
            directory,
        };
        this.ports.push(scheduler_port);

        let mut scheduler = this.server(["scheduler", &format!("--port={scheduler_port}"), "--executor-timeout=20"]);
        let output = BufReader::new(scheduler.0.stdout.take().unwrap());
        this.scheduler = Some(scheduler);
        this.url = output.lines().next().unwrap().unwrap();
        for ports in ports.chunks(2) {
            let (port, control) = (format!("--port={}", ports[0]), format!("--control-port={}", ports[1]));
            let executor = this.server(["executor", &this.url, &port, &control, "--cores=2", "--work-dir=."]);
            this.executors.push(executor);
            // This port opens once the executor has registered.
            wait_until("an executor listens", || TcpStream::connect(("127.0.0.1", ports[0])).is_ok());
        }
        this.url += "?partitions=3";
        this.run(&["convert", CAPTURES, "-o", "lake"]);
        this
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// A program that knows of no S3 but the test's.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.directory).env_clear().stdout(Stdio::piped());
        command.env("AWS_ENDPOINT_URL", format!("http://127.0.0.1:{}", self.s3_port));
        command.envs([("AWS_ACCESS_KEY_ID", KEY), ("AWS_SECRET_ACCESS_KEY", SECRET), ("AWS_REGION", "us-east-1")]);
        command
    }

    fn server<const N: usize>(&self, args: [&str; N]) -> Process {
        Process(self.command(env!("CARGO_BIN_EXE_npulake-cluster")).args(args).spawn().unwrap())
    }

    pub fn npulake(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_npulake"));
        command.args(args).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        result(self.npulake(args).output().unwrap()).unwrap()
    }

    /// What a command prints as CSV, without the cluster and with it.
    #[track_caller]
    pub fn both(&self, args: &[&str]) -> (String, Result<String, String>) {
        let args = [args, &["--format=csv"]].concat();
        (self.run(&args), result(self.npulake(&args).args(["--cluster", &self.url]).output().unwrap()))
    }

    #[track_caller]
    pub fn assert_same(&self, lake: &str, sql: &str) {
        let (local, remote) = self.both(&["sql", lake, sql]);
        assert!(local.lines().count() > 1, "no rows from {sql}");
        assert_eq!(remote, Ok(local), "{sql}");
    }
}

/// The standard output, or the standard error of a failure.
pub fn result(output: Output) -> Result<String, String> {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

pub fn free_ports<const N: usize>() -> [u16; N] {
    [(); N].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap().port())
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let mut tries = (0..12_000).inspect(|_| sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| is_so()), "gave up waiting until {what}");
}
