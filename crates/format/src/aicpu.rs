//! AI CPU.
