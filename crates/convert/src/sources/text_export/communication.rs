//! `communication.json` and `communication_matrix.json`.

use std::collections::BTreeMap;
use std::io::Read;

use npulake_format::exported::{Kind, Scalar};
use npulake_schemas::CommOp;
use serde::Deserialize;

use super::files::{File, Files};
use super::work::Work;
use crate::diagnostics::Account;
use crate::output::Output;
use crate::sources::exported::{MatrixCell, millionfold, step_number};
use crate::sources::times::span;

/// By `step<n>`, then `p2p` or `collective`, then `<name>@<group hash>`.
type ByStep<T> = BTreeMap<String, BTreeMap<String, BTreeMap<String, T>>>;

#[derive(Deserialize)]
struct Operator<'a> {
    #[serde(rename = "Communication Time Info", borrow)]
    times: Option<Times<'a>>,
}

#[derive(Deserialize)]
struct Times<'a> {
    #[serde(rename = "Start Timestamp(us)", borrow)]
    start: Option<Scalar<'a>>,
    #[serde(rename = "Elapse Time(ms)")]
    elapsed_ms: Option<f64>,
}

#[derive(Deserialize)]
struct Link {
    #[serde(rename = "Transport Type")]
    transport: Option<String>,
    #[serde(rename = "Transit Size(MB)")]
    megabytes: Option<f64>,
    #[serde(rename = "Transit Time(ms)")]
    time_ms: Option<f64>,
}

/// An entry of either file.
struct Entry<'a, T> {
    step: Option<i64>,
    name: &'a str,
    group: &'a str,
    value: &'a T,
}

/// Gives the collectives their groups, and adds those that no other file has. Their starts are then
/// only as exact as an `f64`, to a quarter of a microsecond.
pub(super) fn read_operators(files: &Files, device: u16, work: &mut Work, out: &Output) {
    for file in files.of(&[Kind::Communication]) {
        let Some((json, account)) = load(file, out) else { continue };
        let steps: ByStep<Operator> = parse(file, &json, &account);
        let operator = |entry: Entry<Operator>| {
            let times = entry.value.times.as_ref()?;
            let start = times.start.and_then(Scalar::nanoseconds);
            let end = start.zip(times.elapsed_ms).and_then(|(start, ms)| start.checked_add(millionfold(ms)));
            let (start_ns, end_ns) = span(start, end, &account)?;
            let (name, group_id) = (out.texts.intern(entry.name), Some(out.texts.intern(entry.group)));
            Some(CommOp {
                device_id: device.into(),
                start_ns,
                end_ns,
                name,
                group_id,
                step_id: entry.step,
                ..CommOp::default()
            })
        };
        account.read(entries(&steps).count(), 0);
        work.merge_collectives(entries(&steps).filter_map(operator).collect());
    }
}

pub(super) fn read_links(files: &Files, device: u16, out: &Output) {
    for file in files.of(&[Kind::CommunicationMatrix]) {
        let Some((json, account)) = load(file, out) else { continue };
        let steps: ByStep<BTreeMap<String, Link>> = parse(file, &json, &account);
        let mut rows = Vec::new();
        for Entry { step, name, group, value: links } in entries(&steps) {
            for (ranks, link) in links {
                let (source, target) = ranks.split_once('-').unzip();
                let cell = MatrixCell {
                    step,
                    name,
                    group,
                    ranks: [source, target].map(|rank| rank?.parse().ok()),
                    transport: link.transport.as_deref(),
                    megabytes: link.megabytes,
                    time_ms: link.time_ms,
                };
                rows.extend(cell.into_total(device, &out.texts));
            }
        }
        account.read(rows.len(), 0);
        out.extend(rows);
    }
}

fn load(file: &File, out: &Output) -> Option<(String, Account)> {
    let ((mut input, account), mut json) = (file.open(out)?, String::new());
    input.read_to_string(&mut json).inspect_err(|error| account.damage(format!("cannot be read ({error})"))).ok()?;
    Some((json, account))
}

fn parse<'a, T: Deserialize<'a>>(file: &File, json: &'a str, account: &Account) -> ByStep<T> {
    let parsed = serde_json::from_str(json).inspect(|_| file.mark_sound());
    parsed
        .inspect_err(|error| account.damage(format!("is not the JSON that torch_npu writes ({error})")))
        .unwrap_or_default()
}

/// All but `Total Op Info`, which has no group.
fn entries<T>(steps: &ByStep<T>) -> impl Iterator<Item = Entry<'_, T>> {
    steps.iter().flat_map(|(step, kinds)| {
        let step = step_number(step);
        kinds.values().flatten().filter_map(move |(key, value)| {
            let (name, group) = key.split_once('@').filter(|(name, _)| !name.starts_with("Total"))?;
            Some(Entry { step, name, group, value })
        })
    })
}
