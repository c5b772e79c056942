//! `api_event.data` to calls.

use foldhash::HashMap;
use npulake_format::host::{ACL_FAMILIES, ApiRecord, Level};
use npulake_schemas::Texts;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::activity::{Call, sort_calls};
use crate::codes::Codes;
use crate::diagnostics::{Account, LeftOut};
use crate::sources::raw::stream::Piece;
use crate::sources::raw::{Directory, Recording};

/// Reads the calls, sorted. Their times are still raw stamps: descriptions lie one
/// tick inside their launch, and rounding to nanoseconds could move them out of it.
pub(in crate::sources::raw) fn read_calls(recording: &Recording, texts: &Texts) -> Vec<Call> {
    let stream = recording.host.stream(ApiRecord::STREAM);
    let families = Codes::new(ACL_FAMILIES, texts);
    let decoder = Decoder { recording, texts, families, account: &stream.account };

    let events = Mutex::new(Vec::new());
    let mut calls = stream.pieces(|piece: &Piece<ApiRecord>, calls| {
        for record in piece.records() {
            if record.is_event() {
                events.lock().push(*record);
            } else {
                calls.extend(decoder.call(record));
            }
        }
    });
    let events = events.into_inner();
    calls.extend(pair(events, &stream.account).iter().filter_map(|record| decoder.call(record)));

    sort_calls(&mut calls);
    calls
}

/// Converts the calls' stamps, and marks those that the recording's start leaves out.
pub(in crate::sources::raw) fn to_unix_time(calls: &mut [Call], host: &Directory, texts: &Texts) {
    calls.par_iter_mut().for_each(|call| {
        (call.start, call.end) = (host.stamps.ns(call.start as u64), host.stamps.ns(call.end as u64));
    });

    // A graph that was loaded earlier runs later, so the calls that loaded it stay.
    let model_load = texts.intern("ModelLoad");
    let mut loads = HashMap::default();
    let mut early = 0;
    for call in calls.iter_mut().take_while(|call| call.start < host.start_ns) {
        if call.name == model_load {
            loads.insert(call.thread, call.end);
        }
        call.is_early = call.end < host.start_ns && loads.get(&call.thread).is_none_or(|&end| end < call.end);
        early += usize::from(call.is_early);
    }
    host.stream(ApiRecord::STREAM).account.leave_out(early, LeftOut::TOO_EARLY);
}

struct Decoder<'a> {
    recording: &'a Recording,
    texts: &'a Texts,
    families: Codes<'a>,
    account: &'a Account,
}

impl Decoder<'_> {
    #[inline]
    fn call(&self, record: &ApiRecord) -> Option<Call> {
        let ApiRecord { level, kind, thread, begin, end, item, .. } = *record;
        let Recording { host, dictionary, .. } = self.recording;
        if begin == 0 {
            self.account.skip(1, "of a call in which profiling started");
            return None;
        }
        if end < begin || !host.is_plausible_span(host.stamps.ns(begin), host.stamps.ns(end)) {
            self.account.leave_out(1, LeftOut::IMPOSSIBLE_TIME);
            return None;
        }
        let type_name = dictionary.type_name(level, kind, self.texts);
        let call = Call::new(begin as i64, end as i64, thread, level, type_name);
        let hashed = || dictionary.text(item, self.texts);
        Some(match level {
            Level::ACL => Call { family: self.families.get(kind >> 16), item: hashed(), ..call },
            Level::MODEL => Call { item: Some(self.texts.intern(&item.to_string())), ..call },
            Level::COMMUNICATION => {
                Call { name: hashed().unwrap_or(type_name), family: Some(type_name), item: hashed(), ..call }
            }
            _ => Call { item: hashed(), ..call },
        })
    }
}

/// Makes a call of each two events with the same key.
fn pair(mut events: Vec<ApiRecord>, account: &Account) -> Vec<ApiRecord> {
    events.sort_by_key(|event| event.begin);
    let (mut open, mut calls) = (HashMap::default(), Vec::new());
    for event in events {
        let key = (event.level, event.kind, event.thread, event.request, event.item);
        match open.remove(&key) {
            Some(begin) => calls.push(ApiRecord { begin, end: event.begin, ..event }),
            None => drop(open.insert(key, event.begin)),
        }
    }
    account.skip(open.len(), "of a call with only one end inside the recording");
    calls
}
