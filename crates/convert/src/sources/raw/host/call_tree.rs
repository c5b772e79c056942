//! Ties host records to the calls during which they were reported.

use foldhash::HashMap;
use npulake_format::host::{Header, Level};

use crate::activity::{Call, Id, Nesting};
use crate::sorting::sort_by_key;

/// The calls that can own a record, nested. Times are raw stamps.
pub(in crate::sources::raw) struct CallTree<'a> {
    pub calls: &'a [Call],
    nesting: Nesting<'a, Call>,
}

/// The calls around a record.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::sources::raw) struct Enclosing {
    /// The innermost, of any level.
    pub innermost: Option<Id<Call>>,
    pub model: Option<Id<Call>>,
    pub node: Option<Id<Call>>,
    /// Differs from `node` when HCCL launches its AI CPU kernel inside its own launch.
    pub outer_node: Option<Id<Call>>,
    pub communication: Option<Id<Call>>,
}

impl<'a> CallTree<'a> {
    /// Runtime calls own nothing. Of nested calls of one level only the outermost does, as it is
    /// what the user called; launches are the exception.
    pub fn new(calls: &'a [Call]) -> Self {
        let mut busy_until: HashMap<(u32, Level), i64> = HashMap::default();
        let nesting = Nesting::new(calls, |call| match call.level {
            _ if call.start == call.end => false,
            Level::NODE => true,
            Level::ACL | Level::MODEL | Level::COMMUNICATION => {
                let until = busy_until.entry((call.thread, call.level)).or_insert(i64::MIN);
                let is_outermost = call.start >= *until;
                *until = if is_outermost { call.end } else { *until };
                is_outermost
            }
            _ => false,
        });
        Self { calls, nesting }
    }

    pub fn around(&self, record: Header) -> Enclosing {
        let mut found = Enclosing::default();
        for (id, call) in self.nesting.around(record.thread, record.stamp as i64) {
            found.innermost.get_or_insert(id);
            match call.level {
                Level::MODEL => found.model = Some(id),
                Level::COMMUNICATION => found.communication = Some(id),
                Level::NODE => (found.node, found.outer_node) = (found.node.or(Some(id)), Some(id)),
                _ => {}
            }
        }
        found
    }
}

/// Records by the call that owns them.
pub(in crate::sources::raw) struct Attached<T>(Vec<(Id<Call>, T)>);

impl<T: Send> Attached<T> {
    pub fn new(mut records: Vec<(Id<Call>, T)>) -> Self {
        sort_by_key(&mut records, &|(call, _)| *call);
        Self(records)
    }

    /// A call's records, in the order of their stream.
    pub fn of(&self, call: Id<Call>) -> impl Iterator<Item = &T> {
        let first = self.0.partition_point(|(owner, _)| *owner < call);
        self.0[first..].iter().take_while(move |(owner, _)| *owner == call).map(|(_, record)| record)
    }
}
