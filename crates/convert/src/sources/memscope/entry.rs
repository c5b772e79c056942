//! A dump's rows, with their texts interned.

use npulake_format::memscope::{Device, Event, Flaw, Row, WORKSPACE_OWNER, present, time_ns};
use npulake_format::samplers::MODULES;
use npulake_format::{Str, whole_number};
use npulake_schemas::{Text, TextCache};

use crate::activity::{PythonCall, PythonKind};
use crate::diagnostics::{Decoded, LeftOut};
use crate::sources::times::is_sound;
use crate::strays::Strays;

/// A [`Row`], which says what most fields mean.
pub(super) struct Entry {
    pub time: i64,
    pub id: Option<i64>,
    pub event: Event,
    pub event_type: Text,
    pub name: Option<Text>,
    pub process: Option<u32>,
    pub thread: Option<u32>,
    pub device: Device,
    pub address: Option<i64>,
    pub size: Option<i64>,
    pub details: Details,
}

pub(super) enum Details {
    Block(BlockDetails),
    Access { pool: Text, dtype: Option<Text>, shape: Option<Text> },
    Other { event_name: Text, attributes: Option<Text> },
}

pub(super) struct BlockDetails {
    pub allocated: Option<i64>,
    pub reserved: Option<i64>,
    pub stream: Option<i64>,
    pub owner: Option<Text>,
    pub python_frame: Option<Text>,
    pub is_workspace: bool,
    /// It was made up when tracing resumed, so its time says nothing.
    pub is_shadow: bool,
    pub is_labelled_early: bool,
    pub is_labelled_late: bool,
    pub is_labelled_idle: bool,
}

impl Entry {
    pub fn parse(cells: [&str; 14], texts: &mut TextCache) -> Decoded<Self> {
        let row = Row::parse(cells).map_err(left_out)?;
        let mut intern = |text: &str| (!text.is_empty()).then(|| texts.intern(text));
        let attributes = &row.attributes;
        let details = match row.event {
            Event::Malloc if row.size.is_none() => return Err(LeftOut::Lost("of allocations without a size")),
            Event::Malloc | Event::Free => {
                let (owner, labels) = (text(&attributes.owner), text(&attributes.inefficiencies));
                let module = || MODULES.get(text(&attributes.module).parse().ok()?);
                Details::Block(BlockDetails {
                    allocated: row.allocated,
                    reserved: row.reserved,
                    stream: text(&attributes.stream).parse().ok(),
                    owner: intern(owner).or_else(|| intern(&["CANN", module()?].join("@"))),
                    python_frame: row.python_frame().and_then(&mut intern),
                    is_workspace: owner.starts_with(WORKSPACE_OWNER),
                    is_shadow: text(&attributes.shadow) == "true",
                    is_labelled_early: labels.contains("early_allocation"),
                    is_labelled_late: labels.contains("late_deallocation"),
                    is_labelled_idle: labels.contains("temporary_idleness"),
                })
            }
            Event::Access => Details::Access {
                pool: intern(text(&attributes.pool)).or_else(|| intern("PTA")).unwrap_or_default(),
                dtype: intern(text(&attributes.dtype)),
                shape: intern(text(&attributes.shape)),
            },
            _ => Details::Other {
                event_name: intern(row.event_name).ok_or(LeftOut::GARBLED)?,
                attributes: intern(row.attribute_text),
            },
        };
        Ok(Self {
            time: row.time_ns,
            id: row.id,
            event: row.event,
            event_type: intern(row.event_type).unwrap_or_default(),
            name: intern(row.name),
            process: row.process,
            thread: row.thread,
            device: row.device,
            address: row.address.map(u64::cast_signed),
            size: row.size,
            details,
        })
    }

    pub fn device_id(&self) -> Option<i32> {
        if let Device::Npu(id) = self.device { Some(id) } else { None }
    }

    pub fn process_id(&self) -> Option<i64> {
        self.process.map(i64::from)
    }

    pub fn thread_id(&self) -> Option<i64> {
        self.thread.map(i64::from)
    }
}

pub(super) fn python_call(cells: [&str; 5], strays: &Strays, texts: &mut TextCache) -> Decoded<PythonCall> {
    let [name, start, end, thread, process] = cells.map(present);
    if start.is_empty() || end.is_empty() {
        return Err(LeftOut::Skipped("of calls that reach beyond the trace"));
    }
    let time = |cell| {
        let time = time_ns(cell).map_err(left_out)?;
        is_sound(time, strays).then_some(time).ok_or(LeftOut::IMPOSSIBLE_TIME)
    };
    let (start, end) = (time(start)?, time(end)?);
    if end < start {
        return Err(LeftOut::IMPOSSIBLE_TIME);
    }
    let kind = PythonKind::of_name(name);
    let (process, thread) = (whole_number(process).unwrap_or(0), whole_number(thread).unwrap_or(0));
    Ok(PythonCall { start, end, process, thread, kind, name: texts.intern(name), ..PythonCall::default() })
}

fn text<'a>(attribute: &'a Option<Str>) -> &'a str {
    attribute.as_ref().map_or("", |Str(text)| text)
}

fn left_out(flaw: Flaw) -> LeftOut {
    match flaw {
        Flaw::RoundedTime => LeftOut::Lost("whose timestamp a spreadsheet has rounded (convert the original file)"),
        Flaw::Time => LeftOut::Lost("whose timestamp is not plain digits"),
        Flaw::Attributes => LeftOut::Lost("whose Attr is not of the form {key:value,key:value}"),
    }
}
