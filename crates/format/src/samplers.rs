//! The samplers of a device.
