//! GE's memory log: rotated plog files, or the same lines captured from stdout.

mod replay;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use npulake_format::ge_log::{Event, Line, Message, Prefix, process_of_file};
use npulake_schemas::{GeMemoryLine, TextCache};

use self::replay::Allocator;
use super::log_file;
use super::{Finder, Found, Profile, Source};
use crate::about::About;
use crate::diagnostics::{Decoded, LeftOut};
use crate::folder::{Folder, name_of};
use crate::output::Output;
use crate::sources::times::is_sound;
use crate::strays::{NO_TIME, forget_disordered_times, mend_times};

pub(super) const FINDER: Finder = Finder {
    looks_for: "GE's memory log: plog-<pid>_<time>.log files or captured stdout, with [MEM] lines (log level INFO)",
    find,
};

/// The log of one process.
#[derive(Debug)]
struct ProcessLog {
    process: i64,
    process_name: String,
    /// The oldest first.
    files: Vec<PathBuf>,
}

fn find(folder: &Folder) -> Vec<Found> {
    let mut found = Vec::new();
    let mut add = |home, (process, process_name), files| {
        found.push(Found { home, source: Box::new(ProcessLog { process, process_name, files }) });
    };
    let rotated = folder.files.iter().filter_map(|file| Some((process_of_file(name_of(file))?, file.clone())));
    for (process, files) in BTreeMap::from_iter(rotated.into_group_map()) {
        if let Some(first) = files.iter().find_map(|file| processes_in(file).next()) {
            add(folder.path.join(format!("plog-{process}")), first, files);
        }
    }

    // Memory lines come late, so only a file that starts with lines of CANN is searched for them.
    let is_from_cann = |block: &[u8]| log_file::lines_with(block, "):2").any(|line| Prefix::parse(line).is_some());
    for file in log_file::logs_with(folder, is_from_cann) {
        if process_of_file(name_of(file)).is_none() {
            for process in processes_in(file) {
                add(format!("{}#{}", file.display(), process.0).into(), process, vec![file.clone()]);
            }
        }
    }
    found
}

/// The id and name of each process that has memory lines in a file.
fn processes_in(file: &Path) -> impl Iterator<Item = (i64, String)> {
    let in_block = |block: Vec<u8>| {
        let lines = log_file::lines_with(&block, "[MEM]").filter_map(Line::parse);
        let mut known: Vec<(i64, String)> = Vec::new();
        for line in lines {
            if known.iter().all(|(id, _)| *id != line.process) && matches!(Message::parse(line.message), Some(Ok(_))) {
                known.push((line.process, String::from_utf8_lossy(line.process_name).into()));
            }
        }
        known
    };
    log_file::whole_lines(file, u64::MAX).flat_map(in_block).unique_by(|(process, _)| *process)
}

impl Source for ProcessLog {
    fn kind(&self) -> &'static str {
        "ge_log"
    }

    /// It has no start: rotation changes that, and the log must keep its id.
    fn about(&self) -> About {
        About { process_id: Some(self.process), process_name: Some(self.process_name.clone()), ..About::default() }
    }

    fn memory_percent(&self) -> u64 {
        400
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let (mut allocator, mut rows) = (Allocator::new(&out.texts), Vec::new());
        for file in &self.files {
            let (account, mut lines) = (out.ledger.open_file(file), Vec::new());
            let parse = |line: &[u8], texts: &mut TextCache| self.row(line, texts);
            log_file::read_lines(file, &account, &out.texts, parse, |line| {
                lines.push(line);
                Ok(())
            });
            forget_disordered_times(&mut lines, |(_, row)| &mut row.time_ns, |_, _| true);
            mend_times(&mut lines, |(_, row)| &mut row.time_ns, |time| is_sound(time, &account.strays), &account);
            rows.extend(lines.into_iter().map(|(event, row)| allocator.replay(event, row)));
            if let strays @ 1.. = allocator.take_strays() {
                account.remark(format!("{strays} lines are about blocks that the log does not allocate"));
            }
        }
        let times = rows.iter().map(|row| row.time_ns).minmax().into_option();
        (profile.about.start_ns, profile.about.end_ns) = times.unzip();
        profile.activity.memory_events.extend(allocator.into_events());
        out.extend(rows);
        Ok(())
    }
}

impl ProcessLog {
    /// What a line says by itself. The replay adds the rest.
    fn row(&self, text: &[u8], texts: &mut TextCache) -> Decoded<(Event, GeMemoryLine)> {
        let prefix = Prefix::parse(text).ok_or(LeftOut::UNRELATED)?;
        // Each process of a shared file passes over all its lines, so the others' must cost little.
        if prefix.process != self.process {
            return Err(LeftOut::Skipped("of other processes"));
        }
        let line = Line::after(prefix).ok_or(LeftOut::UNRELATED)?;
        let message = Message::parse(line.message).ok_or(LeftOut::UNRELATED)?;
        // What is left of a number looks like a number.
        if !text.ends_with(b"\n") {
            return Err(LeftOut::CUT_OFF);
        }
        let message = message.map_err(|_| LeftOut::GARBLED)?;
        if message.address == Some(0) {
            return Err(LeftOut::Skipped("about empty tensors"));
        }
        let row = GeMemoryLine {
            time_ns: line.local_us.and_then(|us| us.checked_mul(1000)).unwrap_or(NO_TIME),
            event: message.event.name(),
            process_id: line.process,
            thread_id: line.thread,
            kernel: (!message.kernel.is_empty()).then(|| texts.intern(message.kernel)),
            stream_id: message.stream.filter(|&stream| stream >= 0),
            target_stream_id: message.target_stream,
            runtime_stream: message.runtime_stream.filter(|&pointer| pointer != 0).map(u64::cast_signed),
            sync_event_id: message.event_id,
            address: message.address.map(u64::cast_signed),
            size_bytes: message.size,
            tensor_bytes: message.tensor_size(),
            is_host: message.event == Event::Alloc && message.is_on_host(),
            is_model_output: message.is_model_output(),
            is_release: match message.event {
                Event::BorrowRecycle | Event::BirthRecycle => true,
                // The dialect of 2023 names no stream, and has no recycle lines.
                Event::Free => message.stream.is_none(),
                _ => false,
            },
            ..GeMemoryLine::default()
        };
        Ok((message.event, row))
    }
}
