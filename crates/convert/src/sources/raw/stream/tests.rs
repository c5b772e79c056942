use npulake_format::IntoBytes;
use npulake_format::device::{L2CacheRecord, StarsHeader, StarsLog};
use proptest::prelude::*;

use super::*;

fn logs(count: u64) -> Vec<u8> {
    let log = |tick| StarsLog { header: StarsHeader::new(0, 0, 0), tick, ..StarsLog::default() };
    (0..count).map(log).collect::<Vec<_>>().as_bytes().to_vec()
}

/// Reads a stream of `(suffix, bytes)` files, and returns the result with what was lost.
fn read<T>(files: &[(&str, &[u8])], read: impl Fn(&Stream) -> T) -> (T, Option<String>) {
    let data = tempfile::tempdir().unwrap();
    for (suffix, bytes) in files {
        fs::write(data.path().join(format!("s.data.0.slice_{suffix}")), bytes).unwrap();
    }
    let ledger = Ledger::default();
    let result = read(Streams::list(data.path(), "d", &ledger).get("s.data"));
    (result, ledger.close().problem)
}

fn ticks(stream: &Stream) -> Vec<u64> {
    stream.records(|log: &StarsLog| Some(log.tick))
}

#[test]
fn a_cut_slice_without_a_marker_splices_no_record() {
    let bytes = logs(8);
    let (ticks, problem) = read(&[("0", &bytes[..4 * 64 - 10]), ("1", &bytes[4 * 64..])], ticks);
    assert_eq!(ticks, [0, 1, 2, 4, 5, 6, 7]);
    assert_eq!(problem.unwrap(), "d/s.data: 54 bytes are not a whole record");
}

#[test]
fn a_marker_keeps_records_without_magic_aligned() {
    let records: Vec<_> = (0..4).map(|task| L2CacheRecord { task, ..Default::default() }).collect();
    let bytes = records.as_bytes();
    let files = [("0", &bytes[..90]), ("0.done", b"filesize:100\n"), ("1", &bytes[100..])];
    let (tasks, problem) = read(&files, |stream| stream.records(|record: &L2CacheRecord| Some(record.task)));
    assert_eq!(tasks, [0, 2, 3]);
    assert!(problem.unwrap().contains("slice 0 has 90 bytes but its .done file says 100"));
}

#[test]
fn missing_slices_are_named_even_at_the_end() {
    let bytes = logs(9);
    let (ticks, problem) = read(&[("9", &bytes[40..200]), ("11", &bytes[300..]), ("12.done", b"filesize:64")], ticks);
    assert_eq!(ticks, [1, 2, 5, 6, 7, 8]);
    let problem = problem.unwrap();
    assert!(["slices 0 to 8 are", "slice 10 is", "slice 12 is"].iter().all(|it| problem.contains(it)), "{problem}");
}

#[test]
fn lines_straddle_slices_and_half_a_line_is_left_out() {
    let collect = |stream: &Stream| {
        let mut lines = Vec::new();
        stream.lines(|line| lines.push(line.to_owned()));
        lines
    };
    let (lines, problem) = read(&[("0", b"one\r\n\ntw"), ("1", b"o\nthr")], collect);
    assert_eq!(lines, ["one", "two"]);
    assert!(problem.is_some());
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]
    #[test]
    fn slices_may_be_cut_anywhere(mut cuts in prop::collection::vec(0..=12 * 64usize, 0..12)) {
        let bytes = logs(12);
        cuts.extend([0, bytes.len()]);
        cuts.sort();
        let names: Vec<String> = (0..cuts.len()).map(|number| number.to_string()).collect();
        let files: Vec<_> = names.iter().zip(cuts.windows(2)).map(|(name, cut)| (name.as_str(), &bytes[cut[0]..cut[1]])).collect();
        prop_assert_eq!(read(&files, ticks), (Vec::from_iter(0..12), None));
    }
}
