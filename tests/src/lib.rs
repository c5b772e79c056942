//! End-to-end tests of npulake
