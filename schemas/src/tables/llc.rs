use crate::row::table;

table! {
    /// The traffic and hit ratio of each last-level cache.
    pub struct LlcSample in "llc" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// The end of the sampled interval.
        time_ns: i64,
        /// The cache.
        cache_id: i32,
        /// `read` or `write`.
        direction: &'static str,
        /// The accesses in the interval.
        accesses: Option<i64>,
        /// How many of them hit.
        hits: Option<i64>,
        /// Hits per access; null without accesses.
        hit_ratio: Option<f64>,
        /// The throughput, on the vendor's scale: 4096 bytes per counted event, but 64 on the 310.
        /// Null if the interval is unknown.
        throughput_bytes_per_s: Option<f64>,
    }
}
