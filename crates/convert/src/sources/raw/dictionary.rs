//! The names behind a capture's hashes and type numbers.

use foldhash::HashMap;
use npulake_format::host::{ApiRecord, Level, RUNTIME_TYPES, TaskTrack, dictionary};
use npulake_schemas::{Text, Texts};

use super::Directory;
use crate::output::Output;

#[derive(Debug, Default)]
pub(crate) struct Dictionary {
    hashes: HashMap<u64, Text>,
    types: HashMap<(Level, u32), Text>,
}

impl Dictionary {
    pub(super) fn read(host: &Directory, out: &Output) -> Self {
        let mut this = Self::default();
        // A process that dies leaves no dictionary. These numbers have never changed.
        let fixed = RUNTIME_TYPES.entries().map(|(kind, name)| ((Level::RUNTIME, kind), name));
        let fixed = fixed.chain([((Level::NODE, 5), "launch")]);
        this.types.extend(fixed.map(|(key, name)| (key, out.texts.intern(name))));

        let (hashes, types) = (host.stream(dictionary::HASHES), host.stream(dictionary::TYPES));
        hashes.lines(|line| match dictionary::hash_entry(line) {
            Some((hash, text)) => drop(this.hashes.insert(hash, out.texts.intern(text))),
            None => hashes.account.lose(1, "not of the form hash:text"),
        });
        types.lines(|line| match dictionary::type_entry(line) {
            Some((key, name)) => drop(this.types.insert(key, out.texts.intern(name))),
            None => types.account.lose(1, "not of the form level_type:name"),
        });

        let report_missing = |stem: &str| {
            out.ledger.open(format!("host/data/{stem}"), 0).damage("is missing, so names are numbers");
        };
        let calls = host.stream(ApiRecord::STREAM);
        if types.is_empty() && !calls.is_empty() {
            report_missing(dictionary::TYPES);
        }
        // The collector writes no such stream if nothing was hashed.
        let is_hashed = |call: &ApiRecord| (call.level == Level::NODE && call.item > u32::MAX.into()).then_some(());
        let names_kernel = |track: &TaskTrack| (track.kernel_name != 0).then_some(());
        let tracks = host.stream(TaskTrack::STREAM);
        if hashes.is_empty() && calls.records(is_hashed).len() + tracks.records(names_kernel).len() > 0 {
            report_missing(dictionary::HASHES);
        }
        this
    }

    /// The text of a hash: its number if the dictionary lacks it, and nothing for 0.
    #[inline]
    pub fn text(&self, hash: u64, texts: &Texts) -> Option<Text> {
        (hash != 0).then(|| self.known(hash).unwrap_or_else(|| texts.intern(&hash.to_string())))
    }

    /// The text of a hash, if the dictionary has it.
    #[inline]
    pub fn known(&self, hash: u64) -> Option<Text> {
        self.hashes.get(&hash).copied()
    }

    /// The name of a type, or else its number.
    #[inline]
    pub fn type_name(&self, level: Level, kind: u32, texts: &Texts) -> Text {
        self.types.get(&(level, kind)).copied().unwrap_or_else(|| texts.intern(&kind.to_string()))
    }
}
