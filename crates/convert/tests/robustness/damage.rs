//! Whatever is done to a file, the conversion ends, in bounded memory, and accounts for every byte.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use itertools::izip;

use crate::harness::{Tables, convert};
use crate::samples::{GENERATED, Sample, entries, fixture};

#[derive(Debug)]
enum Damage {
    Cut(usize),
    /// Each place with the bits to flip.
    Flip(Vec<(usize, u8)>),
    Fill(Range<usize>, u8),
    Duplicate(Range<usize>),
    Remove(Range<usize>),
}

impl Damage {
    /// One of each kind, for a file of `size` bytes.
    fn of_each_kind(size: usize, random: &mut Rng) -> [Self; 6] {
        let mut part = || {
            let (start, longest) = (random.usize(..size), 1 << random.u8(..12));
            start..size.min(start + random.usize(1..=longest))
        };
        let [zeroed, filled, duplicated, removed] = [part(), part(), part(), part()];
        let flips = (0..random.usize(1..32)).map(|_| (random.usize(..size), 1 << random.u8(..8))).collect();
        [
            Self::Cut(random.usize(..size)),
            Self::Flip(flips),
            Self::Fill(zeroed, 0),
            Self::Fill(filled, 0xFF),
            Self::Duplicate(duplicated),
            Self::Remove(removed),
        ]
    }

    fn apply(&self, bytes: &mut Vec<u8>) {
        match self {
            Self::Cut(size) => bytes.truncate(*size),
            Self::Flip(flips) => flips.iter().for_each(|&(at, bits)| bytes[at] ^= bits),
            Self::Fill(part, byte) => bytes[part.clone()].fill(*byte),
            Self::Duplicate(part) => drop(bytes.splice(part.end..part.end, bytes[part.clone()].to_vec())),
            Self::Remove(part) => drop(bytes.drain(part.clone())),
        }
    }
}

/// Each stream's bytes, records and unreadable bytes.
fn accounts(tables: &Tables) -> BTreeMap<&str, (i64, i64, i64)> {
    let column = |name| tables.numbers(&format!("diagnostics.{name}"));
    let [bytes, decoded, left_out, unreadable] =
        ["read_bytes", "records_decoded", "records_left_out", "unreadable_bytes"].map(column);
    let rows = izip!(tables.texts("diagnostics.stream"), bytes, decoded, left_out, unreadable);
    rows.map(|(stream, bytes, decoded, left_out, unreadable)| (stream, (bytes, decoded + left_out, unreadable)))
        .collect()
}

/// `whole` is the conversion before the damage, which tells the size of each stream's records.
fn assert_accounts_for_every_byte(damaged: &Tables, whole: &Tables, what: &str) {
    assert_eq!(damaged.sum("diagnostics.read_bytes"), damaged.sum("captures.input_bytes"), "{what}");
    let is_read = damaged.texts("captures.status").iter().all(|&status| status != "failed");
    let (before, after) = (accounts(whole), accounts(damaged));
    for (stream, &(bytes, records, unreadable)) in &after {
        assert!((0..=bytes).contains(&unreadable), "{what}: {stream}");
        let Some(&(whole_bytes, whole_records @ 1.., 0)) = before.get(stream) else { continue };
        let has_fixed_records = ["api_event", ".compact", "stars_soc", "hwts", "ffts", "hbm", "npu_m", "tracer_func"];
        if is_read && records > 0 && !stream.ends_with(".csv") && has_fixed_records.iter().any(|it| stream.contains(it))
        {
            assert_eq!(records * (whole_bytes / whole_records) + unreadable, bytes, "{what}: {stream}");
        }
    }
}

/// The slices' bytes are in their own streams' rows, and not among the capture's other files.
fn assert_streams_have_their_slices(damaged: &Tables, sample: &Sample, what: &str) {
    let is_slice =
        |file: &&std::path::PathBuf| file.extension().is_some_and(|it| it.to_str().unwrap().starts_with("slice_"));
    let on_disk: u64 = sample.files().iter().filter(is_slice).map(|file| file.metadata().unwrap().len()).sum();
    let counted = accounts(damaged).into_iter().filter(|(stream, _)| stream.contains("/data/"));
    assert_eq!(counted.map(|(_, (bytes, ..))| bytes as u64).sum::<u64>(), on_disk, "{what}");
}

/// Damages each kind of file among some samples in every way, `rounds` times.
fn check(samples: impl IntoIterator<Item = (String, Sample)>, rounds: usize) {
    let mut random = Rng::with_seed(env::var("PROPTEST_RNG_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let samples: Vec<_> = samples.into_iter().map(|(name, sample)| (sample.convert(), name, sample)).collect();
    let mut kinds: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (whole, name, sample) in &samples {
        assert!(whole.len("captures.status") > 0, "{name} is no capture");
        assert_accounts_for_every_byte(whole, whole, name);
        for file in sample.files().into_iter().filter(|file| file.metadata().unwrap().len() > 0) {
            kinds.entry(kind_of(&file)).or_default().push((file, whole, name, sample));
        }
    }
    for files in kinds.values().cycle().take(rounds * kinds.len()) {
        let (file, whole, name, sample) = &files[random.usize(..files.len())];
        let (original, label) = (fs::read(file).unwrap(), format!("{name}: {:?}", file.file_name().unwrap()));
        for damage in Damage::of_each_kind(original.len(), &mut random) {
            let what = format!("{label} after {damage:?}");
            assert_accounts_for_every_byte(
                &sample.convert_with(file, &what, |bytes| damage.apply(bytes)),
                whole,
                &what,
            );
        }

        let what = format!("{label} removed");
        fs::remove_file(file).unwrap();
        let damaged = convert(sample.path(), &what);
        assert_accounts_for_every_byte(&damaged, whole, &what);
        if damaged.texts("captures.sources").iter().any(|sources| sources.contains("raw")) {
            assert_streams_have_their_slices(&damaged, sample, &what);
        }
        fs::write(file, original).unwrap();
    }
}

/// A file's name without what varies between captures.
fn kind_of(file: &Path) -> String {
    let name = file.file_name().unwrap().to_str().unwrap();
    let name = if name.ends_with(".done") { "done" } else { name.trim_start_matches("un") };
    name.replace(|it: char| it.is_ascii_digit() || it == '.', "")
}

fn named(folder: impl AsRef<Path>) -> (String, Sample) {
    (folder.as_ref().display().to_string(), Sample::of(folder))
}

#[test]
fn raw_captures_and_logs() {
    // The training job is large, and has no kind of file that the generated rank lacks.
    let cases = entries(&fixture("cases")).into_iter().filter(|case| case.is_dir() && !case.ends_with("training-job"));
    check(cases.map(|case| named(case.join("capture"))).chain([named(GENERATED)]), 1);
}

#[test]
fn databases_dumps_and_text_exports() {
    let exports =
        ["chip5-communication", "graph-step-trace", "mstx"].map(|case| fixture(&format!("cases/{case}/expected")));
    check(entries(&fixture("samples")).into_iter().filter(|it| it.is_dir()).chain(exports).map(named), 2);
}

#[test]
fn ub_records_are_found_again_after_a_loss_of_whole_fields() {
    let sample = Sample::of("cases/chip15-stars-samples/capture");
    let rows = |tables: &Tables| -> Vec<_> {
        let [time, first, last] =
            ["time_ns", "rx_port_bandwidth", "tx_drops"].map(|it| tables.numbers(&format!("ub.{it}")));
        izip!(time, first, last).collect()
    };
    let all = rows(&sample.convert());
    for (at, lost) in [(0, 8), (136, 16), (300, 64), (520, 120), (700, 128), (1100, 8), (1200, 24), (140, 7), (1275, 5)]
    {
        let left = rows(&sample.convert_with(&sample.file("ub.data"), "ub", |bytes| drop(bytes.drain(at..at + lost))));
        assert!(left.iter().all(|row| all.contains(row)) && left.len() + 2 >= all.len(), "{at}: {left:?}");
    }
}

#[test]
fn archives() {
    let sample = Sample::of("samples/torch-text");
    check(["a.tar", "a.tar.gz", "a.zip"].map(|name| (name.into(), sample.packed(name))), 3);
}
