//! CCU.
