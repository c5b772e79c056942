//! HCCL.
