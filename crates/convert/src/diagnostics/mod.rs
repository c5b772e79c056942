//! Accounts for every input byte: what was decoded, and what was left out and why.

mod left_out;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use npulake_schemas::Diagnostic;
use parking_lot::Mutex;

pub(crate) use self::left_out::{Decoded, LeftOut, Tally};
use crate::folder::size_of_file;
use crate::strays::Strays;

/// How many streams the one-line summary names.
const STREAMS_IN_SUMMARY: usize = 3;

/// The accounts of one capture.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    /// The times that an earlier reading of the capture showed to be corrupt.
    pub strays: Strays,
    accounts: Mutex<BTreeMap<String, Account>>,
}

/// The account of one stream or file. Clones share it; the default belongs to no ledger.
#[derive(Debug, Clone, Default)]
pub(crate) struct Account {
    /// Its ledger's.
    pub strays: Strays,
    entries: Arc<Mutex<Entries>>,
}

#[derive(Debug, Default)]
struct Entries {
    bytes: u64,
    /// `None` until something has read the stream.
    records: Option<u64>,
    unreadable_bytes: u64,
    /// The records left out, for each reason.
    notes: BTreeMap<(Severity, Reason), u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Severity {
    Loss,
    /// Where in a text file the first record was lost.
    Place,
    Harmless,
}

type Reason = Cow<'static, str>;

/// A closed ledger.
pub(crate) struct Statement {
    pub rows: Vec<Diagnostic>,
    pub problem: Option<String>,
    pub not_decoded: Vec<String>,
}

impl Ledger {
    /// The account of `stream`, with `bytes` more to account for.
    pub fn open(&self, stream: impl Into<String>, bytes: u64) -> Account {
        let mut accounts = self.accounts.lock();
        let account = accounts
            .entry(stream.into())
            .or_insert_with(|| Account { strays: self.strays.clone(), ..Account::default() });
        account.entries.lock().bytes += bytes;
        account.clone()
    }

    /// The bytes of all accounts.
    pub fn bytes(&self) -> u64 {
        self.accounts.lock().values().map(|it| it.entries.lock().bytes).sum()
    }

    /// The account of a whole file, under its name.
    pub fn open_file(&self, path: &Path) -> Account {
        self.open(path.file_name().unwrap_or_default().to_string_lossy(), size_of_file(path))
    }

    pub fn close(&self) -> Statement {
        let (mut rows, mut losses, mut not_decoded) = (Vec::new(), Vec::new(), Vec::new());
        for (stream, account) in self.accounts.lock().iter() {
            let entries = account.entries.lock();
            let loss = entries.describe(|severity| severity != Severity::Harmless);
            let status = match &loss {
                Some(_) => "damaged",
                None if entries.records.is_none() && entries.bytes > 0 => "not decoded",
                None => "ok",
            };
            losses.extend(loss.map(|loss| format!("{stream}: {loss}")));
            not_decoded.extend((status == "not decoded").then(|| stream.clone()));
            let left_out: u64 = entries.notes.values().sum();
            let undecoded = (status == "not decoded").then(|| "this stream is not decoded".to_owned());
            rows.push(Diagnostic {
                stream: stream.clone(),
                status,
                read_bytes: entries.bytes as i64,
                records_decoded: entries.records.unwrap_or(0).saturating_sub(left_out) as i64,
                records_left_out: left_out as i64,
                unreadable_bytes: entries.unreadable_bytes as i64,
                reason: entries.describe(|_| true).or(undecoded),
            });
        }
        let more = losses.len().saturating_sub(STREAMS_IN_SUMMARY);
        losses.truncate(STREAMS_IN_SUMMARY);
        losses.extend((more > 0).then(|| format!("and {more} more")));
        Statement { rows, problem: (!losses.is_empty()).then(|| losses.join("; ")), not_decoded }
    }
}

impl Account {
    /// Records that the stream was read and holds `records`, and bytes that are no record. Only
    /// the first call counts, and returns true: several stages may read one stream.
    pub fn read(&self, records: usize, unreadable_bytes: u64) -> bool {
        let mut entries = self.entries.lock();
        let is_first = entries.records.is_none();
        if is_first {
            (entries.records, entries.unreadable_bytes) = (Some(records as u64), unreadable_bytes);
            if unreadable_bytes > 0 {
                entries
                    .notes
                    .insert((Severity::Loss, format!("{unreadable_bytes} bytes are not a whole record").into()), 0);
            }
        }
        is_first
    }

    /// Counts records whose data is lost, which makes the capture partial. The reason completes
    /// "3 records ...", as in "with an impossible time".
    pub fn lose(&self, records: usize, reason: impl Into<Reason>) {
        if records > 0 {
            self.note(Severity::Loss, records, reason.into());
        }
    }

    /// Counts records that a healthy capture has too, and that make no row.
    pub fn skip(&self, records: usize, reason: impl Into<Reason>) {
        if records > 0 {
            self.note(Severity::Harmless, records, reason.into());
        }
    }

    /// Reports a loss that cannot be counted in records, which makes the capture partial.
    pub fn damage(&self, what: impl Into<Reason>) {
        self.note(Severity::Loss, 0, what.into());
    }

    /// Reports something odd that costs no data.
    pub fn remark(&self, what: impl Into<Reason>) {
        self.note(Severity::Harmless, 0, what.into());
    }

    /// Hears of a record that made no row. If it is the first that is lost, its line is noted.
    pub fn locate(&self, line: impl FnOnce() -> u64) {
        let notes = &mut self.entries.lock().notes;
        let has_lost = notes.iter().any(|((severity, _), &records)| *severity == Severity::Loss && records > 0);
        if has_lost && notes.keys().all(|(severity, _)| *severity != Severity::Place) {
            notes.insert((Severity::Place, format!("starting at line {}", line()).into()), 0);
        }
    }

    /// Whether anything is known to be lost, so far.
    pub fn is_damaged(&self) -> bool {
        self.entries.lock().notes.keys().any(|(severity, _)| *severity == Severity::Loss)
    }

    fn note(&self, severity: Severity, records: usize, reason: Reason) {
        *self.entries.lock().notes.entry((severity, reason)).or_default() += records as u64;
    }
}

impl Entries {
    fn describe(&self, wanted: impl Fn(Severity) -> bool) -> Option<String> {
        let notes = self.notes.iter().filter(|((severity, _), _)| wanted(*severity));
        let mut lines = notes.map(|((_, reason), records)| match records {
            0 => reason.to_string(),
            1 => format!("1 record {reason}"),
            _ => format!("{records} records {reason}"),
        });
        Some(lines.join(", ")).filter(|text| !text.is_empty())
    }
}
