//! host_usage
