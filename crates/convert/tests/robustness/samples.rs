//! Copies of made-up captures of every kind, to be damaged.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use rusqlite::Connection;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::harness::{Tables, convert};

/// One rank of the generated job, with a raw capture and `FRAMEWORK/`.
pub const GENERATED: &str = "../data/sample/generated-0_0_20260101000000000_ascend_pt";

pub struct Sample(TempDir);

/// A path in the project's `tests/`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(path)
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { entries(path).iter().flat_map(|entry| files_in(entry)).collect() } else { vec![path.into()] }
}

impl Sample {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of a folder in `tests/`, with a database for each `.db.sql`.
    pub fn of(folder: impl AsRef<Path>) -> Self {
        let (sample, original) = (Self::empty(), fixture("").join(folder));
        for file in files_in(&original) {
            let (name, bytes) = (file.strip_prefix(&original).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
            match name.strip_suffix(".sql") {
                Some(name) => sample.execute(name, str::from_utf8(&bytes).unwrap()),
                None => drop(sample.write(name, bytes)),
            }
        }
        sample
    }

    /// Its files as `a.tar`, `a.tar.gz` or `a.zip`.
    pub fn packed(&self, name: &str) -> Self {
        let (mut tar, mut zip) = (tar::Builder::new(Vec::new()), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
        for file in self.files() {
            let inside = file.strip_prefix(self.path()).unwrap();
            tar.append_path_with_name(&file, inside).unwrap();
            zip.start_file(inside.to_str().unwrap(), SimpleFileOptions::default()).unwrap();
            zip.write_all(&fs::read(&file).unwrap()).unwrap();
        }
        let (tar, mut gzip) = (tar.into_inner().unwrap(), GzEncoder::new(Vec::new(), Compression::fast()));
        gzip.write_all(&tar).unwrap();
        let packed = Self::empty();
        match name {
            "a.zip" => packed.write(name, zip.finish().unwrap().into_inner()),
            "a.tar.gz" => packed.write(name, gzip.finish().unwrap()),
            _ => packed.write(name, tar),
        };
        packed
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn files(&self) -> Vec<PathBuf> {
        files_in(self.path())
    }

    /// The first file whose path has `part`, but for `.done` markers.
    #[track_caller]
    pub fn file(&self, part: &str) -> PathBuf {
        let is_wanted = |name: &str| name.contains(part) && name.ends_with(".done") == part.ends_with(".done");
        let inside = |file: &PathBuf| file.strip_prefix(self.path()).unwrap().to_str().unwrap().to_owned();
        self.files().into_iter().find(|file| is_wanted(&inside(file))).expect(part)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let file = self.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }

    /// Runs statements on a database, which need not exist.
    pub fn execute(&self, name: impl AsRef<Path>, statements: &str) {
        let database = Connection::open(self.path().join(name)).unwrap();
        database.execute_batch(&format!("PRAGMA synchronous = OFF; PRAGMA page_size = 512; {statements}")).unwrap();
    }

    #[track_caller]
    pub fn convert(&self) -> Tables {
        convert(self.path(), "the sample")
    }

    /// Converts it after `change` has had its way with a file, and puts the file back.
    #[track_caller]
    pub fn convert_with(&self, file: &Path, what: &str, change: impl FnOnce(&mut Vec<u8>)) -> Tables {
        let original = fs::read(file).unwrap();
        let mut bytes = original.clone();
        change(&mut bytes);
        fs::write(file, bytes).unwrap();
        let tables = convert(self.path(), what);
        fs::write(file, original).unwrap();
        tables
    }
}
