//! MSPTI.
