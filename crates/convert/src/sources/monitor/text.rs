//! The forms that have one record on a line.

use std::path::Path;

use npulake_format::Str;
use npulake_format::mspti::{Kind, REPORT_PREFIX, Record, Report};
use npulake_schemas::{MonitorReport, Text, TextCache};

use super::collector::Collector;
use crate::diagnostics::{Decoded, LeftOut};
use crate::output::Output;
use crate::sources::log_file;

const NO_JSON_RECORD: LeftOut = LeftOut::Lost("that cannot be parsed as one of msMonitor's JSON objects on one line");

pub(super) enum Line {
    Record(Record<Text>),
    Report(MonitorReport),
}

type Parser = fn(&[u8], &mut TextCache) -> Decoded<Line>;

pub(super) fn has_activity(block: &[u8]) -> bool {
    let is_timed = |record: Record<Str>| record.kind != Kind::Other && record.end_ns.is_some();
    log_file::lines_with(block, REPORT_PREFIX).any(|line| matches!(Report::parse(line), Some(Ok(_))))
        || log_file::lines_with(block, "\"startNs\"").take(1).filter_map(Record::from_json).any(is_timed)
        || log_file::lines_with(block, "Id: ").filter_map(Record::from_sample).any(is_timed)
}

pub(super) fn read(file: &Path, parser: Parser, collector: &mut Collector, out: &Output) {
    let account = out.ledger.open_file(file);
    log_file::read_lines(file, &account, &out.texts, parser, |line| match line {
        Line::Record(record) => collector.add(&record),
        Line::Report(report) => collector.add_report(report),
    });
    collector.settle_markers(&account);
}

pub(super) fn json_line(line: &[u8], texts: &mut TextCache) -> Decoded<Line> {
    Ok(interned(Record::from_json(line).ok_or_else(|| unreadable(line, NO_JSON_RECORD))?, texts))
}

pub(super) fn log_line(line: &[u8], texts: &mut TextCache) -> Decoded<Line> {
    if let Some(record) = Record::from_sample(line) {
        // What is left of a number looks like a number.
        return if line.ends_with(b"\n") { Ok(interned(record, texts)) } else { Err(LeftOut::CUT_OFF) };
    }
    let report = Report::parse(line).ok_or(LeftOut::UNRELATED)?.map_err(|_| unreadable(line, LeftOut::GARBLED))?;
    Ok(Line::Report(MonitorReport {
        device_id: u16::try_from(report.device_id).ok().map(i32::from),
        time_ns: report.timestamp,
        kind: texts.intern(report.kind),
        duration_ns: report.duration,
        name: report.name.map(|Str(name)| texts.intern(&*name)),
        domain: report.domain.map(|Str(domain)| texts.intern(&*domain)),
    }))
}

fn interned(record: Record<Str>, texts: &mut TextCache) -> Line {
    Line::Record(record.map(|Str(text)| texts.intern(&*text)))
}

fn unreadable(line: &[u8], why: LeftOut) -> LeftOut {
    if line.ends_with(b"\n") { why } else { LeftOut::CUT_OFF }
}
