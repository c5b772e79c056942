//! `.tar`, `.tar.gz` and `.zip`.

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{KERNELS, write};
use crate::harness::{Scratch, case, files_in};

type Entries = Vec<(String, Vec<u8>)>;

/// A case's capture, below a folder of the case's name.
fn entries(name: &str) -> Entries {
    let root = case(name).join("capture");
    let entry = |file: std::path::PathBuf| {
        (format!("{name}/{}", file.strip_prefix(&root).unwrap().display()), fs::read(&file).unwrap())
    };
    files_in(&root).into_iter().map(entry).collect()
}

/// A header with any name at all, which the `tar` crate would not write.
fn header(name: &str, kind: EntryType, size: u64, link: &str) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().into()
}

fn tar(entries: &Entries) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in entries {
        let mut header = Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(entries: &Entries) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Converts `name` with a scratch folder of its own, which must be empty afterwards. Returns the
/// exit status and the messages.
fn convert(scratch: &Scratch, name: &str, archive: &[u8]) -> (i32, String) {
    write(scratch.path(name), archive);
    fs::create_dir_all(scratch.path("tmp")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_npulake-under-test"));
    let ran =
        command.args(["convert", name, "-o", "lake"]).current_dir(scratch.path("")).env("TMPDIR", scratch.path("tmp"));
    let ran = ran.output().unwrap();
    assert_eq!(fs::read_dir(scratch.path("tmp")).unwrap().count(), 0);
    (ran.status.code().unwrap(), String::from_utf8(ran.stderr).unwrap())
}

#[test]
fn every_packing_gives_the_captures_inside() {
    let plain = Scratch::with(case("910a-hwts").join("capture"));
    plain.convert(case("310p-hwts").join("capture")).expect(0);
    let (first, second) = (entries("910a-hwts"), entries("310p-hwts"));
    let both = [first.clone(), second.clone()].concat();
    let nested = vec![("a.tgz".into(), gzip(&tar(&first))), ("b.zip".into(), zip(&second))];
    let packings = [("a.tar.gz", gzip(&tar(&both))), ("a.ZIP", zip(&both)), ("nested.tar", tar(&nested))];
    for (name, archive) in packings {
        let scratch = Scratch::new();
        assert_eq!(convert(&scratch, name, &archive), (0, String::new()));
        assert_eq!(scratch.rows(KERNELS), plain.rows(KERNELS), "{name}");
        assert_eq!(scratch.row(&format!("SELECT count(*) FROM captures WHERE path LIKE '%/{name}/%/PROF_%'")), "2");
        scratch.convert(name).expect(0).says("2 unchanged");
    }
}

#[test]
fn a_packed_capture_replaces_its_unpacked_self() {
    let scratch = Scratch::with(case("910a-hwts").join("capture"));
    assert_eq!(convert(&scratch, "a.tgz", &gzip(&tar(&entries("910a-hwts")))).0, 0);
    assert_eq!(scratch.row("SELECT count(*) FROM captures"), "1");
}

#[test]
fn no_entry_is_written_outside_the_scratch_folder() {
    let scratch = Scratch::new();
    let outside = scratch.path("outside");
    fs::create_dir(&outside).unwrap();
    let outside = outside.to_str().unwrap();
    let strays = [
        header("../../../../outside/by-dots", EntryType::Regular, 0, ""),
        header(&format!("{outside}/by-root"), EntryType::Regular, 0, ""),
        header("link", EntryType::Symlink, 0, outside),
        header("link/by-link", EntryType::Regular, 0, ""),
        tar(&entries("910a-hwts")),
    ];
    let zipped = [vec![("..\\..\\../../outside/by-zip".into(), Vec::new())], entries("310p-hwts")].concat();
    for (name, archive) in [("a.tar", strays.concat()), ("a.zip", zip(&zipped))] {
        let (code, message) = convert(&scratch, name, &archive);
        assert!(code == 3 && message.contains("`..` in their names"), "{message}");
    }
    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
    assert_eq!(scratch.row("SELECT count(DISTINCT capture_id) FROM kernels"), "2");
}

#[test]
fn an_archive_past_the_limit_is_refused_before_it_is_unpacked() {
    let (code, message) = convert(&Scratch::new(), "a.tgz", &gzip(&header("huge", EntryType::Regular, 1 << 40, "")));
    assert!(code == 3 && message.contains("past the limit of 256 MiB"), "{message}");
}

#[test]
fn a_cut_archive_gives_what_came_before_the_cut() {
    let noise = ("noise".into(), std::iter::repeat_with(|| fastrand::u8(..)).take(200_000).collect());
    let entries = [entries("910a-hwts"), vec![noise]].concat();
    for (name, archive) in [("a.tar", tar(&entries)), ("a.tgz", gzip(&tar(&entries))), ("a.zip", zip(&entries))] {
        let scratch = Scratch::new();
        let (code, message) = convert(&scratch, name, &archive[..archive.len() - 100_000]);
        assert!(code == 3 && message.contains("is cut short"), "{message}");
        assert_eq!(scratch.row("SELECT count(*) FROM kernels"), "24");
    }
}
