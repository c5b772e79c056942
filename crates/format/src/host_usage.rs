//! The host's samplers.
