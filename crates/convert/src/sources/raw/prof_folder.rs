//! Which files a `PROF_*` directory has, and what its metadata files say.

use std::ffi::OsString;
use std::fs::DirEntry;
use std::io;
use std::path::PathBuf;

use npulake_format::SliceName;
use npulake_format::metadata::{ClockReading, Json};

use super::wrapper;
use crate::folder::{Folder, entries_in, name_of};
use crate::small_file;

#[derive(Debug)]
pub(super) struct ProfFolder {
    pub path: PathBuf,
    /// The framework's directory that it lies in.
    pub wrapper: Option<PathBuf>,
    /// The host first, then the devices by number. None in the layout of before 2022.
    pub parts: Vec<Part>,
}

/// `host/` or `device_<n>/`.
#[derive(Debug)]
pub(super) struct Part {
    pub path: PathBuf,
    pub device: Option<u16>,
}

/// A part's metadata files, each read or with the reason why not.
pub(super) struct Metadata {
    pub info: Result<Json, String>,
    pub sample: Result<Json, String>,
    /// Unix and monotonic nanoseconds when the recording began.
    pub start: Result<(i64, u64), String>,
    pub end_ns: Result<i64, String>,
    pub host_reading: Result<ClockReading, String>,
    pub device_reading: Result<ClockReading, String>,
}

impl ProfFolder {
    pub fn recognise(folder: &Folder) -> Option<Self> {
        let part = |path: &PathBuf| match name_of(path) {
            "host" => Some(Part { path: path.clone(), device: None }),
            name => Some(Part { path: path.clone(), device: Some(name.strip_prefix("device_")?.parse().ok()?) }),
        };
        let mut parts: Vec<Part> = folder.folders.iter().filter_map(part).collect();
        parts.sort_by_key(|part| part.device);

        let is_current = parts.iter().any(|part| {
            part.file("info.json").exists()
                || part.path.join("data").is_dir() && name_of(&folder.path).starts_with("PROF_")
                || part.file("start_info").exists()
        });
        let is_old = name_of(&folder.path).starts_with("JOB")
            && folder.files.iter().any(|file| name_of(file).starts_with("info.json"));
        let wrapper = || wrapper::path_around(&folder.path).map(PathBuf::from);
        (is_current || is_old).then(|| Self { path: folder.path.clone(), wrapper: wrapper(), parts })
    }
}

impl Part {
    /// A metadata file. A device's have its number appended, all but `sample.json`.
    fn file(&self, name: &str) -> PathBuf {
        let numbered = self.device.filter(|_| name != "sample.json").map(|device| format!("{name}.{device}"));
        self.path.join(numbered.as_deref().unwrap_or(name))
    }

    /// The metadata and the slices, without what the vendor's parser leaves beside them.
    pub fn input_files(&self) -> impl Iterator<Item = (OsString, DirEntry)> {
        let slices = entries_in(&self.path.join("data"), |name| SliceName::parse(name).is_some());
        entries_in(&self.path, |name| !name.ends_with(".done")).into_iter().chain(slices)
    }

    pub fn metadata(&self) -> Metadata {
        Metadata {
            info: self.info(),
            sample: self.sample(),
            start: self.start(),
            end_ns: self.end_ns(),
            host_reading: self.reading("host_start.log"),
            device_reading: self.reading("dev_start.log"),
        }
    }

    pub fn info(&self) -> Result<Json, String> {
        self.json("info.json")
    }

    pub fn sample(&self) -> Result<Json, String> {
        self.json("sample.json")
    }

    pub fn start(&self) -> Result<(i64, u64), String> {
        let json = self.json("start_info")?;
        unix_ns(&json, "collectionTimeBegin").zip(json.number("clockMonotonicRaw")).ok_or("has no start time".into())
    }

    pub fn end_ns(&self) -> Result<i64, String> {
        unix_ns(&self.json("end_info")?, "collectionTimeEnd").ok_or("has no end time".into())
    }

    fn reading(&self, name: &str) -> Result<ClockReading, String> {
        ClockReading::parse(&String::from_utf8_lossy(&self.read(name)?)).ok_or("has no clock reading".into())
    }

    fn json(&self, name: &str) -> Result<Json, String> {
        Json::parse(&self.read(name)?).map_err(|error| format!("is not valid JSON ({error})"))
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        small_file::read(&self.file(name)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "is missing".into(),
            _ => format!("cannot be read ({error})"),
        })
    }
}

fn unix_ns(json: &Json, key: &str) -> Option<i64> {
    json.number::<i64>(key)?.checked_mul(1000).filter(|&ns| ns > 0)
}
