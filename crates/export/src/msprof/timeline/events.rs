//! Rows to trace events.

use std::collections::HashSet;
use std::io::{self, Write};

use datafusion::arrow::array::RecordBatch;

use super::tracks::Tracks;
use crate::Result;
use crate::cells::{Cell, Column, push_integer, push_micros};
use crate::script::Script;

const FIELDS: [&str; 14] = [
    "process",
    "label",
    "sort_index",
    "device_id",
    "tid",
    "track",
    "name",
    "cat",
    "start_ns",
    "time_ns",
    "duration_ns",
    "flow",
    "flow_id",
    "nth",
];

/// Each event on a line of its own, followed by a comma.
pub(super) fn render(batch: &RecordBatch, script: Script, tracks: &Tracks) -> Result<Vec<u8>> {
    let fields = FIELDS
        .iter()
        .map(|name| batch.column_by_name(name).map(Column::new).transpose())
        .collect::<Result<Vec<_>>>()?;
    let mut args = Vec::new();
    for (field, array) in
        batch.schema().fields().iter().zip(batch.columns()).filter(|(it, _)| !FIELDS.contains(&it.name().as_str()))
    {
        args.push((format!("{}:", serde_json::Value::from(field.name().as_str())), Column::new(array)?));
    }
    let default_process = script.header("process").unwrap_or(script.name);
    let default_index = script.sort_index().into();

    let mut out = Vec::with_capacity(256 * batch.num_rows());
    let (mut current, mut named) = (None, HashSet::new());
    for row in 0..batch.num_rows() {
        let [process, label, sort_index, device, tid, track, name, cat, start, time, duration, flow, flow_id, nth] =
            std::array::from_fn(|field| fields[field].as_ref().map_or(Cell::Null, |column| column.get(row)));

        let owner = (process.text().unwrap_or(default_process), label.text(), device.integer());
        let sort_index = sort_index.integer().unwrap_or(default_index);
        let pid = match current {
            Some((known, pid)) if known == owner => pid,
            _ => current.insert((owner, tracks.process(owner.0, owner.1, sort_index, owner.2))).1,
        };
        let tid = tid.integer().unwrap_or(0);
        if let Some(track) = track.text().filter(|_| named.insert((pid, tid))) {
            tracks.name_thread(pid, tid, track);
        }

        out.extend(br#"{"pid":"#);
        push_integer(&mut out, pid);
        out.extend(br#","tid":"#);
        push_integer(&mut out, tid);
        // As text, since a JSON reader's double would round a Unix time.
        out.extend(br#","ts":""#);
        push_micros(&mut out, start.integer().or(time.integer()).unwrap_or(0));
        out.push(b'"');
        if let Some(phase) = flow.text() {
            let cat = cat.text().unwrap_or("HostToDevice");
            let binding = if phase == "f" { r#","bp":"e""# } else { "" };
            write!(out, r#","ph":"{phase}","cat":"{cat}"{binding}"#)?;
            if let (Some(name), Some(id)) = (name.text(), flow_id.text()) {
                write!(out, r#","name":"{name}","id":"{id}""#)?;
            } else {
                let id = i128::from(flow_id.integer().unwrap_or(0)) << 32;
                write!(out, r#","name":"{cat}{id}","id":"{id}""#)?;
            }
            if !args.is_empty() {
                push_args(&mut out, &args, row, None)?;
            }
            out.extend(b"},\n");
            continue;
        }
        out.extend(br#","name":"#);
        push_value(&mut out, Cell::Text(name.text().unwrap_or("N/A")))?;
        if cat.text().is_some() {
            out.extend(br#","cat":"#);
            push_value(&mut out, cat)?;
        }
        match duration.integer() {
            Some(duration) => {
                out.extend(br#","ph":"X","dur":"#);
                push_micros(&mut out, duration);
            }
            None => out.extend(br#","ph":"C""#),
        }
        push_args(&mut out, &args, row, nth.integer())?;
        out.extend(b"},\n");
    }
    Ok(out)
}

fn push_args(out: &mut Vec<u8>, args: &[(String, Column)], row: usize, nth: Option<i64>) -> io::Result<()> {
    out.extend(br#","args":{"#);
    let present =
        args.iter().map(|(key, column)| (key, column.get(row))).filter(|(_, cell)| !matches!(cell, Cell::Null));
    for (index, (key, cell)) in present.enumerate() {
        out.extend((index > 0).then_some(b','));
        match nth {
            Some(nth) => out.extend(key.replace("{nth}", &nth.to_string()).as_bytes()),
            None => out.extend(key.as_bytes()),
        }
        push_value(out, cell)?;
    }
    out.push(b'}');
    Ok(())
}

fn push_value(out: &mut Vec<u8>, cell: Cell) -> io::Result<()> {
    match cell {
        Cell::Null => out.extend(b"null"),
        Cell::Integer(value) => push_integer(out, value),
        Cell::Micros(nanos) => push_micros(out, nanos),
        Cell::Float(value) => serde_json::to_writer(out, &value)?,
        Cell::Printed(number) if number.parse::<serde_json::Number>().is_ok() => out.extend(number.as_bytes()),
        Cell::Text(text) | Cell::Printed(text) => serde_json::to_writer(out, text)?,
    }
    Ok(())
}
