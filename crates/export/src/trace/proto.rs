//! Protobuf's wire format, and the fields that we use of Perfetto's `perfetto_trace.proto`.

pub mod trace {
    pub const PACKET: u32 = 1;
}

pub mod packet {
    pub const CLOCK_SNAPSHOT: u32 = 6;
    pub const TIMESTAMP: u32 = 8;
    pub const TRUSTED_PACKET_SEQUENCE_ID: u32 = 10;
    pub const TRACK_EVENT: u32 = 11;
    pub const INTERNED_DATA: u32 = 12;
    pub const SEQUENCE_FLAGS: u32 = 13;
    pub const COMPRESSED_PACKETS: u32 = 50;
    pub const TIMESTAMP_CLOCK_ID: u32 = 58;
    pub const TRACE_PACKET_DEFAULTS: u32 = 59;
    pub const TRACK_DESCRIPTOR: u32 = 60;

    pub const SEQ_INCREMENTAL_STATE_CLEARED: u64 = 1;
    pub const SEQ_NEEDS_INCREMENTAL_STATE: u64 = 2;
}

pub mod defaults {
    pub const TIMESTAMP_CLOCK_ID: u32 = 58;
}

pub mod snapshot {
    pub const CLOCKS: u32 = 1;
}

pub mod clock {
    pub const CLOCK_ID: u32 = 1;
    pub const TIMESTAMP: u32 = 2;
    pub const IS_INCREMENTAL: u32 = 3;

    /// The clock that Perfetto shows.
    pub const BOOTTIME: u64 = 6;
    /// The first id that a sequence may define for itself.
    pub const OWN: u64 = 64;
}

pub mod track {
    pub const UUID: u32 = 1;
    pub const NAME: u32 = 2;
    pub const PARENT_UUID: u32 = 5;
    pub const COUNTER: u32 = 8;
    pub const CHILD_ORDERING: u32 = 11;
    pub const SIBLING_ORDER_RANK: u32 = 12;

    pub const LEXICOGRAPHIC: u64 = 1;
    pub const EXPLICIT: u64 = 3;
}

pub mod counter {
    pub const UNIT: u32 = 3;

    pub const UNIT_UNSPECIFIED: u64 = 0;
    pub const UNIT_SIZE_BYTES: u64 = 3;
}

pub mod event {
    pub const DEBUG_ANNOTATIONS: u32 = 4;
    pub const TYPE: u32 = 9;
    pub const NAME_IID: u32 = 10;
    pub const TRACK_UUID: u32 = 11;
    pub const COUNTER_VALUE: u32 = 30;
    pub const DOUBLE_COUNTER_VALUE: u32 = 44;
    pub const FLOW_IDS: u32 = 47;

    pub const TYPE_SLICE_BEGIN: u64 = 1;
    pub const TYPE_SLICE_END: u64 = 2;
    pub const TYPE_INSTANT: u64 = 3;
    pub const TYPE_COUNTER: u64 = 4;
}

pub mod annotation {
    pub const NAME_IID: u32 = 1;
    pub const INT_VALUE: u32 = 4;
    pub const DOUBLE_VALUE: u32 = 5;
    pub const STRING_VALUE_IID: u32 = 17;
}

pub mod interned {
    pub const EVENT_NAMES: u32 = 2;
    pub const DEBUG_ANNOTATION_NAMES: u32 = 3;
    pub const DEBUG_ANNOTATION_STRING_VALUES: u32 = 29;

    /// The fields of an entry in any of those.
    pub const IID: u32 = 1;
    pub const TEXT: u32 = 2;
}

const VARINT: u64 = 0;
const FIXED64: u64 = 1;
const LENGTH_DELIMITED: u64 = 2;

/// Encoded fields.
#[derive(Debug, Default)]
pub struct Message(pub Vec<u8>);

impl Message {
    pub fn varint(&mut self, field: u32, value: u64) -> &mut Self {
        self.tag(field, VARINT).push(value)
    }

    pub fn fixed64(&mut self, field: u32, value: u64) -> &mut Self {
        self.tag(field, FIXED64).append(&value.to_le_bytes())
    }

    pub fn bytes(&mut self, field: u32, bytes: &[u8]) -> &mut Self {
        self.tag(field, LENGTH_DELIMITED).push(bytes.len() as u64).append(bytes)
    }

    /// A nested message, written in place.
    pub fn message(&mut self, field: u32, fill: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let start = self.tag(field, LENGTH_DELIMITED).0.len();
        let end = fill(self).0.len();
        let length_size = self.push((end - start) as u64).0.len() - end;
        self.0[start..].rotate_right(length_size);
        self
    }

    /// Adds fields that are already encoded.
    pub fn append(&mut self, fields: &[u8]) -> &mut Self {
        self.0.extend_from_slice(fields);
        self
    }

    fn tag(&mut self, field: u32, wire_type: u64) -> &mut Self {
        self.push(u64::from(field) << 3 | wire_type)
    }

    fn push(&mut self, mut value: u64) -> &mut Self {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
        self
    }
}
