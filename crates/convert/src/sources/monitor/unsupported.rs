//! msMonitor's spreadsheets and TensorBoard files, which are recognised only to say what to use instead.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::about::About;
use crate::discover::{Folder, name_of};
use crate::output::Output;
use crate::sources::{Found, Profile, Source};

const SPREADSHEET: &str = "is a spreadsheet of msMonitor, which npulake does not read: its times are rounded. \
                           Record with `dyno npu-monitor --log-file DIR`, and convert the .db or .jsonl files";
const TENSORBOARD: &str = "is a TensorBoard file of msMonitor, which npulake does not read. Convert dynolog's \
                           log, or record with `dyno npu-monitor --log-file DIR` and convert the .db or .jsonl files";

/// The header comes first among a workbook's strings.
const SEARCHED_BYTES: u64 = 4 << 10;

#[derive(Debug)]
struct Unsupported {
    file: PathBuf,
    advice: &'static str,
}

pub(super) fn find(folder: &Folder) -> impl Iterator<Item = Found> {
    folder.files.iter().filter_map(|file| {
        let advice = match name_of(file) {
            "tfevents.pb" => TENSORBOARD,
            name if name.ends_with(".xlsx") && (name.starts_with("msmonitor") || has_our_header(file)?) => SPREADSHEET,
            _ => return None,
        };
        Some(Found { home: file.clone(), source: Box::new(Unsupported { file: file.clone(), advice }) })
    })
}

fn has_our_header(workbook: &Path) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(File::open(workbook).ok()?).ok()?;
    let mut strings = Vec::new();
    archive.by_name("xl/sharedStrings.xml").ok()?.take(SEARCHED_BYTES).read_to_end(&mut strings).ok()?;
    Some([">Start(us)<", ">End(us)<"].iter().all(|title| memchr::memmem::find(&strings, title.as_bytes()).is_some()))
}

impl Source for Unsupported {
    fn kind(&self) -> &'static str {
        "msmonitor"
    }

    fn about(&self) -> About {
        About::default()
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.file.clone()]
    }

    fn read(&self, _: &mut Profile, _: &Output) -> Result<(), String> {
        Err(format!("{} {}", name_of(&self.file), self.advice))
    }
}
