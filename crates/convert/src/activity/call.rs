//! Calls into CANN.

use std::cmp::Reverse;

use npulake_format::host::Level;
use npulake_schemas::Text;

use super::{Id, Parents, span};
use crate::sorting::sort_by_key;

/// A row of `api_calls`, which says what the fields mean.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Call {
    pub start: i64,
    pub end: i64,
    pub thread: u32,
    pub level: Level,
    pub name: Text,
    pub family: Option<Text>,
    pub item: Option<Text>,
    pub parent: Option<Id<Call>>,
    pub depth: u8,
    /// It ended before the recording began, or an export left it out. It gets no row, but may have
    /// launched tasks that do.
    pub is_early: bool,
}

impl Call {
    pub fn new(start: i64, end: i64, thread: u32, level: Level, name: Text) -> Self {
        Self { start, end, thread, level, name, family: None, item: None, parent: None, depth: 0, is_early: false }
    }

    /// By start, a caller before what it calls.
    #[inline]
    pub fn order(&self) -> impl Ord + use<> {
        (self.start, Reverse(self.end), Reverse(self.level))
    }
}

span!(Call);

pub(crate) fn sort_calls(calls: &mut [Call]) {
    sort_by_key(calls, &Call::order);
}

/// Sets the parent and depth of sorted calls.
pub(crate) fn nest_calls(calls: &mut [Call]) {
    let mut parents = Parents::new();
    for index in 0..calls.len() {
        if let Some(parent) = parents.enter(&calls[index], Id::new(index)) {
            (calls[index].parent, calls[index].depth) = (Some(parent), calls[parent].depth.saturating_add(1));
        }
    }
}
