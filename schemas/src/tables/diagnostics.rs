use crate::row::table;

table! {
    /// One row per input stream or file: what was read, and what was left out and why.
    pub struct Diagnostic in "diagnostics" {
        /// Its path within the capture, without the slice number; or a source's name, for its metadata and unused files.
        stream: String,
        /// `ok`, `damaged` (data is lost) or `not decoded` (npulake does not read this stream).
        status: &'static str,
        /// Its size.
        read_bytes: i64,
        /// The records, or lines, that were used.
        records_decoded: i64,
        /// The records, or lines, that were not.
        records_left_out: i64,
        /// The bytes that belong to no readable record.
        unreadable_bytes: i64,
        /// Why records were left out, and anything else that was odd.
        reason: Option<String>,
    }
}
