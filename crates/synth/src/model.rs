//! The operators of one transformer layer.

/// The kinds of core that a kernel can run on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cores {
    Cube,
    Vector,
    /// Cube cores, with two vector blocks for each of theirs.
    Mixed,
}

#[derive(Debug)]
pub(crate) struct Operator {
    /// The `aclnn` function that launches it.
    pub api: &'static str,
    pub op_type: &'static str,
    /// The PyTorch operator that calls that, and the Python function that calls it.
    pub torch_name: &'static str,
    pub frame: &'static str,
    pub cores: Cores,
    pub blocks: u16,
    pub inputs: &'static [&'static [u32]],
    pub output: &'static [u32],
    /// Its usual duration.
    pub micros: u32,
}

const HIDDEN: &[u32] = &[4096, 1024];
const WIDE: &[u32] = &[4096, 4096];
const HEADS: &[u32] = &[1, 8, 4096, 128];

pub(crate) const LAYER: &[Operator] = &[
    Operator {
        api: "aclnnRmsNorm",
        op_type: "RmsNorm",
        torch_name: "npu::npu_rms_norm",
        frame: "layers.py(21): norm",
        cores: Cores::Vector,
        blocks: 40,
        inputs: &[HIDDEN, &[1024]],
        output: HIDDEN,
        micros: 45,
    },
    Operator {
        api: "aclnnMatmul",
        op_type: "MatMulV2",
        torch_name: "aten::matmul",
        frame: "layers.py(34): project",
        cores: Cores::Cube,
        blocks: 20,
        inputs: &[HIDDEN, &[1024, 3072]],
        output: &[4096, 3072],
        micros: 130,
    },
    // More tensors than one record holds, with absent optional inputs among them.
    Operator {
        api: "aclnnFlashAttentionScore",
        op_type: "FlashAttentionScore",
        torch_name: "npu::npu_fusion_attention",
        frame: "layers.py(42): attend",
        cores: Cores::Mixed,
        blocks: 20,
        inputs: &[HEADS, HEADS, HEADS, &[], &[], &[2048, 2048]],
        output: HEADS,
        micros: 420,
    },
    Operator {
        api: "aclnnAdd",
        op_type: "Add",
        torch_name: "aten::add",
        frame: "layers.py(55): residual",
        cores: Cores::Vector,
        blocks: 40,
        inputs: &[HIDDEN, HIDDEN],
        output: HIDDEN,
        micros: 25,
    },
    Operator {
        api: "aclnnMatmul",
        op_type: "MatMulV2",
        torch_name: "aten::matmul",
        frame: "layers.py(63): expand",
        cores: Cores::Cube,
        blocks: 20,
        inputs: &[HIDDEN, &[1024, 4096]],
        output: WIDE,
        micros: 170,
    },
    Operator {
        api: "aclnnGelu",
        op_type: "Gelu",
        torch_name: "aten::gelu",
        frame: "layers.py(64): activate",
        cores: Cores::Vector,
        blocks: 40,
        inputs: &[WIDE],
        output: WIDE,
        micros: 70,
    },
    Operator {
        api: "aclnnMatmul",
        op_type: "MatMulV2",
        torch_name: "aten::matmul",
        frame: "layers.py(65): contract",
        cores: Cores::Cube,
        blocks: 20,
        inputs: &[WIDE, &[4096, 1024]],
        output: HIDDEN,
        micros: 165,
    },
];

impl Operator {
    pub fn name(&self) -> String {
        format!("{0}_{1}AiCore_{1}", self.api, self.op_type)
    }
}

/// What one layer hands to the next.
pub(crate) const ACTIVATION_BYTES: u64 = 8 << 20;
/// The gradients of one stage.
pub(crate) const GRADIENT_BYTES: u64 = 24 << 20;
