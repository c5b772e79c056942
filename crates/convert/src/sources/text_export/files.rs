//! Chooses among the files of repeated, sliced and older exports, so that nothing is read twice.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;
use npulake_format::exported::{FileName, Kind};

use crate::diagnostics::Account;
use crate::folder::name_of;
use crate::output::Output;
use crate::sources::text_file;

type Named = (PathBuf, FileName);

/// The files of one capture.
#[derive(Debug)]
pub(super) struct Files {
    /// By kind, scope and slice.
    chosen: Vec<File>,
    /// Those of earlier exports.
    superseded: Vec<PathBuf>,
}

#[derive(Debug)]
pub(super) struct File {
    pub path: PathBuf,
    pub name: FileName,
    is_sound: AtomicBool,
}

/// In a user's own folder, `a_trace_view.json` and `b_trace_view.json` are different captures.
/// Beside files that still have the vendor's names, such files are taken for copies.
pub(super) fn by_capture(mut named: Vec<Named>, is_one_capture: bool) -> Vec<Files> {
    named.sort_by(|a, b| a.0.cmp(&b.0));
    let mut groups: BTreeMap<String, Vec<Named>> = BTreeMap::new();
    let originals = named.iter().filter(|(_, name)| name.label.is_empty()).map(|(_, name)| name.kind).collect_vec();
    for (path, name) in named {
        if name.label.is_empty() || !originals.contains(&name.kind) {
            let label = if is_one_capture { String::new() } else { name.label.clone() };
            groups.entry(label).or_default().push((path, name));
        }
    }
    let has_records = |group: &Vec<Named>| group.iter().any(|(_, name)| name.kind != Kind::StepTraceTime);
    groups.into_values().filter(has_records).map(Files::choose).collect()
}

impl Files {
    fn choose(named: Vec<Named>) -> Self {
        // A file of the whole capture holds all that those of one device or iteration do.
        let whole = named.iter().filter(|(_, name)| name.scope.is_empty()).map(|(_, name)| name.kind).collect_vec();
        let mut sets: BTreeMap<_, Vec<Named>> = BTreeMap::new();
        let (mut chosen, mut superseded) = (Vec::new(), Vec::new());
        for (path, name) in named {
            match name.scope.is_empty() || !whole.contains(&name.kind) {
                true => sets.entry((name.kind, name.scope.clone())).or_default().push((path, name)),
                false => superseded.push(path),
            }
        }
        for mut set in sets.into_values() {
            set.sort_by_key(|(_, name)| name.slice);
            // torch_npu's files have no stamp, and say more than msprof's of the same kind.
            let stamp = |name: &FileName| name.exported_s.unwrap_or(u64::MAX);
            let first_slice = set[0].1.slice.unwrap_or(0);
            let firsts = set.iter().map(|(_, name)| name).filter(|name| name.slice.unwrap_or(0) == first_slice);
            let exports = firsts.map(|name| (stamp(name), name.slice.is_some())).sorted().rev().collect_vec();
            let mut latest_slice = None;
            for (path, name) in set {
                // The stamps of one export's slices can differ, so each goes with the nearest first slice.
                let alike = exports.iter().filter(|(_, is_sliced)| *is_sliced == name.slice.is_some());
                let export = alike.min_by_key(|(first, _)| first.abs_diff(stamp(&name)));
                if export == exports.first() && latest_slice.replace(name.slice) != Some(name.slice) {
                    chosen.push(File { path, name, is_sound: AtomicBool::new(false) });
                } else {
                    superseded.push(path);
                }
            }
        }
        Self { chosen, superseded }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.chosen.iter().map(|file| &file.path)
    }

    /// The files of the first of `kinds` that has any.
    pub fn of(&self, kinds: &[Kind]) -> impl Iterator<Item = &File> + Clone + use<'_> {
        let kind = kinds.iter().copied().find(|&kind| self.chosen.iter().any(|file| file.name.kind == kind));
        self.chosen.iter().filter(move |file| Some(file.name.kind) == kind)
    }

    /// Whether torch_npu wrote any of these kinds.
    pub fn has_torch_form(&self, kinds: &[Kind]) -> bool {
        self.chosen.iter().any(|file| kinds.contains(&file.name.kind) && file.name.exported_s.is_none())
    }

    pub fn is_any_sound(&self) -> bool {
        self.chosen.iter().any(|file| file.is_sound.load(Ordering::Relaxed))
    }

    /// Accounts for the files that were passed over, and for slices that are missing.
    pub fn report(&self, out: &Output) {
        for path in &self.superseded {
            out.ledger.open(name_of(path), 0).remark("was not read, as a later or fuller export lies beside it");
        }
        for set in self.chosen.chunk_by(|a, b| (a.name.kind, &a.name.scope) == (b.name.kind, &b.name.scope)) {
            if let Some((file, slice)) = set.iter().zip(0..).find(|(file, slice)| file.name.slice > Some(*slice)) {
                out.ledger.open(name_of(&file.path), 0).damage(format!("comes without slice {slice}"));
            }
        }
    }
}

impl File {
    /// Opens its account.
    pub fn account(&self, out: &Output) -> Account {
        out.ledger.open_file(&self.path)
    }

    /// Opens the file and its account.
    pub fn open(&self, out: &Output) -> Option<(impl Read + use<>, Account)> {
        let account = self.account(out);
        let text = text_file::open(&self.path).inspect_err(|error| account.damage(format!("cannot be read ({error})")));
        Some((text.ok()?, account))
    }

    /// Notes that it is what its name says.
    pub fn mark_sound(&self) {
        self.is_sound.store(true, Ordering::Relaxed);
    }

    /// The device in the name of an older export.
    pub fn device(&self) -> Option<u16> {
        (*self.name.scope.first()?).try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(names: &[&str], is_one_capture: bool) -> Vec<String> {
        let named = names.iter().map(|name| (name.into(), FileName::parse(name).unwrap())).collect();
        by_capture(named, is_one_capture)
            .iter()
            .map(|files| files.paths().map(|path| path.display()).join(" "))
            .collect()
    }

    #[test]
    fn the_latest_export_wins_with_all_its_slices() {
        let names = [
            "msprof_20260101100000.json",
            "msprof_slice_0_20260101110000.json",
            "msprof_slice_1_20260101110001.json",
            "msprof_slice_2_20260101110002.json",
            "msprof_slice_0_20260101120000.json",
            "msprof_slice_1_20260101115959.json",
        ];
        assert_eq!(chosen(&names, true), [names[4..].join(" ")]);
        assert_eq!(chosen(&[names[1], names[2], "msprof_20260101110001.json"], true).len(), 1);
        assert_eq!(chosen(&[names[1], names[2], "msprof_20260102000000.json"], true), ["msprof_20260102000000.json"]);
    }

    #[test]
    fn files_of_single_devices_are_read_unless_one_has_them_all() {
        assert_eq!(
            chosen(&["op_summary_1_1.csv", "op_summary_0_1.csv"], true),
            ["op_summary_0_1.csv op_summary_1_1.csv"]
        );
        assert_eq!(chosen(&["op_summary_0_1.csv", "op_summary.csv"], true), ["op_summary.csv"]);
    }

    #[test]
    fn renamed_files_are_other_captures_or_copies() {
        assert_eq!(chosen(&["a_trace_view.json", "b_trace_view.json", "a_kernel_details.csv"], false).len(), 2);
        assert_eq!(chosen(&["trace_view.json", "trace_view (copy).json"], false), ["trace_view.json"]);
    }
}
