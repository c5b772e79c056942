//! msMonitor's spreadsheets and TensorBoard files, which are recognised only to say what to use instead.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::folder::{Folder, name_of};
use crate::sources::Found;
use crate::sources::refused::refused;

const SPREADSHEET: &str = "is a spreadsheet of msMonitor, which npulake does not read: its times are rounded. \
                           Record with `dyno npu-monitor --log-file DIR`, and convert the .db or .jsonl files";
const TENSORBOARD: &str = "is a TensorBoard file of msMonitor, which npulake does not read. Convert dynolog's \
                           log, or record with `dyno npu-monitor --log-file DIR` and convert the .db or .jsonl files";

/// The header comes first among a workbook's strings.
const SEARCHED_BYTES: u64 = 4 << 10;

pub(super) fn find(folder: &Folder) -> impl Iterator<Item = Found> {
    folder.files.iter().filter_map(|file| {
        let advice = match name_of(file) {
            "tfevents.pb" => TENSORBOARD,
            name if name.ends_with(".xlsx") && (name.starts_with("msmonitor") || has_our_header(file)?) => SPREADSHEET,
            _ => return None,
        };
        Some(refused("msmonitor", file, format!("{} {advice}", name_of(file))))
    })
}

fn has_our_header(workbook: &Path) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(File::open(workbook).ok()?).ok()?;
    let mut strings = Vec::new();
    archive.by_name("xl/sharedStrings.xml").ok()?.take(SEARCHED_BYTES).read_to_end(&mut strings).ok()?;
    Some([">Start(us)<", ">End(us)<"].iter().all(|title| memchr::memmem::find(&strings, title.as_bytes()).is_some()))
}
