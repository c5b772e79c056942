//! `api_event.data`.

use super::{Level, MAGIC};
use crate::layout::layout;
use crate::{Names, Record};

/// The families of ACL calls, by the upper half of their type.
pub const ACL_FAMILIES: Names = Names(&[
    (1, "ACL_OP ACL_MODEL ACL_RTS ACL_OTHERS ACL_NN ACL_ASCENDC HOST_HCCL"),
    (9, "ACL_DVPP ACL_GRAPH ACL_ATB"),
]);

layout! {
    /// A finished call, or an event: one end of a call. Calls are written when they end.
    pub struct ApiRecord: 40 {
        /// [`MAGIC`].
        0 => magic: u16,
        /// The layer that was called.
        2 => level: Level,
        /// The function: with the level, a key of `type_info_dic`.
        4 => kind: u32,
        /// The calling OS thread.
        8 => thread: u32,
        /// For an event, the model's run number.
        12 => request: u32,
        /// The stamp of the call's begin, or of the event; 0 if profiling started inside the call.
        16 => begin: u64,
        /// The stamp of the call's end.
        24 => end: u64,
        /// The model id at the model level, else a hash or 0.
        32 => item: u64,
    }
}

impl ApiRecord {
    /// The stream's stem.
    pub const STREAM: &str = "api_event.data";

    /// Whether this is an event. Nothing tells a begin from an end but their order.
    pub fn is_event(&self) -> bool {
        self.end == u64::MAX
    }
}

impl Record for ApiRecord {
    fn is_framed(&self) -> bool {
        self.magic == MAGIC
    }
}
