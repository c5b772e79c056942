use crate::row::table;

table! {
    /// The traffic over PCIe, by kind of transaction. A minimum is null if nothing of its kind was
    /// measured in the interval.
    pub struct PcieSample in "pcie" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The lowest rate of posted requests sent.
        tx_posted_min_bytes_per_s: Option<f64>,
        /// The highest.
        tx_posted_max_bytes_per_s: f64,
        /// The average.
        tx_posted_avg_bytes_per_s: f64,
        /// The lowest rate of non-posted requests sent.
        tx_non_posted_min_bytes_per_s: Option<f64>,
        /// The highest.
        tx_non_posted_max_bytes_per_s: f64,
        /// The average.
        tx_non_posted_avg_bytes_per_s: f64,
        /// The lowest rate of completions sent.
        tx_completion_min_bytes_per_s: Option<f64>,
        /// The highest.
        tx_completion_max_bytes_per_s: f64,
        /// The average.
        tx_completion_avg_bytes_per_s: f64,
        /// The lowest latency of non-posted requests.
        tx_latency_min_ns: Option<i64>,
        /// The highest.
        tx_latency_max_ns: i64,
        /// The average.
        tx_latency_avg_ns: i64,
        /// The lowest rate of posted requests received.
        rx_posted_min_bytes_per_s: Option<f64>,
        /// The highest.
        rx_posted_max_bytes_per_s: f64,
        /// The average.
        rx_posted_avg_bytes_per_s: f64,
        /// The lowest rate of non-posted requests received.
        rx_non_posted_min_bytes_per_s: Option<f64>,
        /// The highest.
        rx_non_posted_max_bytes_per_s: f64,
        /// The average.
        rx_non_posted_avg_bytes_per_s: f64,
        /// The lowest rate of completions received.
        rx_completion_min_bytes_per_s: Option<f64>,
        /// The highest.
        rx_completion_max_bytes_per_s: f64,
        /// The average.
        rx_completion_avg_bytes_per_s: f64,
    }
}
