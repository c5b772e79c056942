//! Runs the command as a user would, in a scratch directory.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

/// A path in `tests/`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A made-up case: a folder with `capture/`, and usually `expected/`.
pub fn case(name: &str) -> PathBuf {
    fixture("cases").join(name)
}

/// What was planted in a case.
pub fn planted(name: &str) -> Value {
    read_json(case(name).join("planted.json"))
}

/// A case's capture, converted completely.
#[track_caller]
pub fn converted(name: &str) -> Scratch {
    Scratch::with(case(name).join("capture"))
}

/// The sample in `data/`, converted.
pub fn sample() -> Scratch {
    Scratch::with(fixture("../data/sample"))
}

/// A scratch directory with a copy of a case's capture, to be changed.
pub fn copy_of(name: &str) -> (Scratch, PathBuf) {
    let scratch = Scratch::new();
    let capture = scratch.copy(case(name).join("capture"), "capture");
    (scratch, capture)
}

/// A path among the real profiles, which are other people's data and lie outside the repository.
pub fn real(path: &str) -> Option<PathBuf> {
    let root = env::var_os("NPULAKE_SHARED").map_or_else(|| fixture("../../shared"), PathBuf::from);
    available(&format!("the real profile {path}"), root.join(path).exists()).then(|| root.join(path))
}

/// Says that a test is skipped if it lacks something. With `NPULAKE_NO_SKIPS` set, it fails.
pub fn available(what: &str, is_there: bool) -> bool {
    if !is_there {
        assert!(env::var_os("NPULAKE_NO_SKIPS").is_none(), "{what} is missing");
        // Unlike `eprintln!`, this is not captured.
        let note = format!("SKIPPED {}: needs {what}\n", std::thread::current().name().unwrap());
        std::io::stderr().write_all(note.as_bytes()).unwrap();
    }
    is_there
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, message: &str) -> Self {
        assert!(
            self.stderr.contains(message) || self.stdout.contains(message),
            "no {message:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

/// A working directory, whose lake is `lake`.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A scratch directory with `input` converted, completely.
    #[track_caller]
    pub fn with(input: impl AsRef<Path>) -> Self {
        let scratch = Self::new();
        scratch.convert(input).expect(0);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies a directory to `name`, to be damaged.
    pub fn copy(&self, from: impl AsRef<Path>, name: &str) -> PathBuf {
        for file in files_in(from.as_ref()) {
            write(self.path(name).join(file.strip_prefix(&from).unwrap()), fs::read(file).unwrap());
        }
        self.path(name)
    }

    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_npulake-under-test"));
        command.args(args).current_dir(&self.0);
        command
    }

    #[track_caller]
    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        Ran::of(&mut self.command(args))
    }

    #[track_caller]
    pub fn convert(&self, input: impl AsRef<Path>) -> Ran {
        self.run(["convert", input.as_ref().to_str().unwrap(), "-o", "lake"])
    }

    /// A query's rows as lines of CSV, without the header.
    #[track_caller]
    pub fn rows(&self, sql: &str) -> Vec<String> {
        self.run(["sql", "lake", sql, "--format", "csv"]).expect(0).stdout.lines().skip(1).map(String::from).collect()
    }

    /// The only row of a query.
    #[track_caller]
    pub fn row(&self, sql: &str) -> String {
        let [row] = self.rows(sql).try_into().unwrap();
        row
    }

    /// Exports the lake, or one rank, and compares every cell with the vendor's export in
    /// `expected`. `options` go to `compare_export.py`.
    #[track_caller]
    pub fn assert_matches_vendor(&self, expected: impl AsRef<Path>, rank: Option<u32>, options: &[&str]) {
        let out = format!("out{}", rank.unwrap_or(0));
        let rank = rank.map(|rank| format!("--rank={rank}"));
        self.run(["export", "msprof", "lake", "-o", &out].into_iter().chain(rank.as_deref())).expect(0);

        let mut compare = Command::new("python3");
        let compared = compare
            .arg(fixture("tools/compare_export.py"))
            .arg(expected.as_ref())
            .arg(self.path(&out))
            .args(options)
            .output();
        if available("python3", compared.is_ok()) {
            let compared = compared.unwrap();
            let report = String::from_utf8([compared.stdout, compared.stderr].concat()).unwrap();
            assert!(compared.status.success(), "{}:\n{report}", expected.as_ref().display());
        }
    }
}

/// Converts a case, whole or not, and compares its export with the vendor's.
#[track_caller]
pub fn assert_case_matches_vendor(case: &Path, options: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    let ran = scratch.convert(case.join("capture"));
    assert!([0, 3].contains(&ran.code), "{}", ran.stderr);
    scratch.assert_matches_vendor(case.join("expected"), None, options);
    scratch
}

pub fn files_in(directory: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// The first file below `directory` whose path ends in `suffix`.
#[track_caller]
pub fn find(directory: &Path, suffix: &str) -> PathBuf {
    files_in(directory).into_iter().find(|file| file.to_str().unwrap().ends_with(suffix)).expect(suffix)
}

/// Changes a file's bytes.
pub fn edit(file: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

/// Writes a file, and the directories that lead to it.
pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Removes the files below `directory` whose path holds `part`.
pub fn remove_files(directory: &Path, part: &str) {
    let is_meant = |file: &PathBuf| file.strip_prefix(directory).unwrap().to_str().unwrap().contains(part);
    files_in(directory).into_iter().filter(is_meant).for_each(|file| fs::remove_file(file).unwrap());
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The events of a timeline.
pub fn events(timeline: &Path) -> Vec<Value> {
    serde_json::from_value(read_json(timeline)).unwrap()
}
