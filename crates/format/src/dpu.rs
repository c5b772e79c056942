//! DPU.
