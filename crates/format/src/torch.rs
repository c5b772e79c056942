//! torch_npu.
