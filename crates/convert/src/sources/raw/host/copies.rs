//! `memcpy_info` to the size and direction of each copy task.

use foldhash::HashMap;
use npulake_format::host::{COPY_DIRECTIONS, COPY_TASK, CopyInfo};
use npulake_schemas::Texts;

use super::Launch;
use crate::activity::{Id, MemoryCopy};
use crate::codes::Codes;
use crate::sources::raw::Directory;

/// By launch. A large copy is cut into tasks, each of which moves as much as it may of what is left.
pub(super) fn read_copies(host: &Directory, launches: &[Launch], texts: &Texts) -> Vec<(Id<Launch>, MemoryCopy)> {
    let keyed = |info: &CopyInfo| Some(((info.header.thread, info.header.stamp), *info));
    let mut unfinished: HashMap<_, _> = host.stream(CopyInfo::STREAM).records(keyed).into_iter().collect();
    let copy_type = texts.intern(COPY_TASK);
    let (directions, other) = (Codes::new(COPY_DIRECTIONS, texts), texts.intern("other"));

    let mut tasks: Vec<_> = Id::enumerate(launches).filter(|(_, launch)| launch.runtime_type == copy_type).collect();
    tasks.sort_by_key(|(_, launch)| (launch.stamp, launch.batch, launch.key));
    let copies = tasks.into_iter().filter_map(|(id, launch)| {
        let info = unfinished.get_mut(&(launch.thread, launch.stamp))?;
        let bytes = info.bytes.min(info.bytes_per_task);
        info.bytes -= bytes;
        let direction = directions.get(info.direction).unwrap_or(other);
        Some((id, MemoryCopy { bytes: bytes.try_into().ok(), direction: Some(direction) }))
    });
    let mut copies: Vec<_> = copies.collect();
    copies.sort_by_key(|&(id, _)| id);
    copies
}
