//! The records that describe an operator. Each belongs to the launch around its stamp.

use std::borrow::Cow;

use super::{Header, NONE, framed_by_header};
use crate::Names;
use crate::layout::layout;

/// The kinds of core that an operator can ask for.
pub const CORE_TYPES: Names = Names(&[
    (0, "AI_CORE AI_CPU AI_VECTOR_CORE WRITE_BACK MIX_AIC MIX_AIV FFTS_PLUS DSA_SQE DVPP COMMUNICATION FUSION INVALID"),
    (256, "HCCL_AI_CPU"),
]);

/// Tensors' data types. Those from 229 on are MindSpore's.
pub const DATA_TYPES: Names = Names(&[
    (0, "FLOAT FLOAT16 INT8 INT32 UINT8"),
    (6, "INT16 UINT16 UINT32 INT64"),
    (10, "UINT64 DOUBLE BOOL STRING DUAL_SUB_INT8 DUAL_SUB_UINT8 COMPLEX64 COMPLEX128 QINT8 QINT16"),
    (20, "QINT32 QUINT8 QUINT16 RESOURCE STRING_REF DUAL DT_VARIANT DT_BF16 DT_UNDEFINED DT_INT4"),
    (30, "DT_UINT1 DT_INT2 DT_UINT2 DT_COMPLEX32 DT_HIFLOAT8"),
    (35, "DT_FLOAT8_E5M2 DT_FLOAT8_E4M3FN DT_FLOAT8_E8M0 DT_FLOAT6_E3M2 DT_FLOAT6_E2M3"),
    (40, "DT_FLOAT4_E2M1 DT_FLOAT4_E1M2 DT_MAX"),
    (229, "NUMBER_TYPE_BEGIN_ BOOL_ INT_ INT8_ INT16_ INT32_ INT64_ UINT_ UINT8_ UINT16_ UINT32_"),
    (240, "UINT64_ FLOAT_ FLOAT16_ FLOAT32_ FLOAT64_ COMPLEX_ NUMBER_TYPE_END_"),
    (NONE, "UNDEFINED"),
]);

/// Tensors' memory formats. Those from 200 on are MindSpore's.
pub const FORMATS: Names = Names(&[
    (0, "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0"),
    (10, "FRACTAL_DECONV_TRANSPOSE FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN"),
    (15, "FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK"),
    (20, "HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE HASHTABLE_LOOKUP_OUTPUT"),
    (24, "HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ"),
    (30, "NCDHW DHWCN NDC1HWC0 FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G"),
    (40, "RESERVED ALL NULL ND_RNN_BIAS FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0"),
    (50, "FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2 FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8 END"),
    (200, "UNKNOWN_ DEFAULT_ NC1KHKWHWC0_ ND_ NCHW_ NHWC_ HWCN_ NC1HWC0_ FRAC_Z_ C1HWNCOC0_"),
    (210, "FRAC_NZ_ NC1HWC0_C04_ FRACTAL_Z_C04_ NDHWC_ FRACTAL_ZN_LSTM_ FRACTAL_ZN_RNN_ ND_RNN_BIAS_"),
    (217, "NDC1HWC0_ NCDHW_ FRACTAL_Z_3D_ DHWNC_ DHWCN_"),
    (255, "MAX"),
]);

layout! {
    /// An operator's name, type and blocks.
    pub struct NodeInfo: 64 {
        /// The header.
        0 => header: Header,
        /// The hash of its name.
        24 => name: u64,
        /// One of [`CORE_TYPES`].
        32 => core_type: u32,
        /// The hash of its type.
        36 => op_type: u64,
        /// The number of blocks on its main kind of core.
        44 => block_count: u16,
        /// Blocks on the other kind, for each of those.
        46 => mix_ratio: u16,
        /// Not 0 if it may compute in HF32.
        48 => flags: u32,
    }
}

layout! {
    /// An operator's attributes.
    pub struct NodeAttributes: 64 {
        /// The header.
        0 => header: Header,
        /// The hash of the operator's name.
        24 => name: u64,
        /// The hash of the attributes' text.
        36 => attributes: u64,
    }
}

layout! {
    /// Some of an operator's tensors. Records with one name, stamp and thread form one list.
    pub struct TensorInfo: 256 {
        /// The header.
        0 => header: Header,
        /// The hash of the operator's name.
        24 => name: u64,
        /// The slots in use.
        32 => count: u32,
        /// The tensors.
        36 => slots: [Tensor; 5],
    }
}

layout! {
    /// One input or output.
    pub struct Tensor: 44 {
        /// [`INPUT`](Self::INPUT) or [`OUTPUT`](Self::OUTPUT).
        0 => role: u32,
        /// Bits 0-7 one of [`FORMATS`]; bits 8-23 a sub-format.
        4 => format: u32,
        /// One of [`DATA_TYPES`].
        8 => data_type: u32,
        /// The dimensions, up to the first 0.
        12 => dimensions: [u32; 8],
    }
}

layout! {
    /// The FFTS+ contexts of a launch.
    pub struct ContextIds: 256 {
        /// The header.
        0 => header: Header,
        /// The hash of the operator's name.
        24 => name: u64,
        /// The slots in use.
        32 => count: u32,
        /// At the node level, the ids. At the communication level, the first and last of a range.
        36 => slots: [u32; 55],
    }
}

framed_by_header!(NodeInfo, NodeAttributes, TensorInfo, ContextIds);

impl NodeInfo {
    /// The stream's stem.
    pub const STREAM: &str = "compact.node_basic_info";
}

impl NodeAttributes {
    /// The stream's stem.
    pub const STREAM: &str = "compact.node_attr_info";
}

impl TensorInfo {
    /// The stream's stem.
    pub const STREAM: &str = "additional.tensor_info";

    /// The tensors of this record.
    pub fn tensors(&self) -> &[Tensor] {
        &self.slots[..self.slots.len().min(self.count as usize)]
    }
}

impl Tensor {
    /// The role of an input.
    pub const INPUT: u32 = 0;
    /// The role of an output.
    pub const OUTPUT: u32 = 1;

    /// The shape. A scalar and an absent optional input both have none.
    pub fn shape(&self) -> impl Iterator<Item = u32> + use<> {
        self.dimensions.into_iter().take_while(|&dimension| dimension != 0)
    }

    /// The tensor with each 0 among its dimensions skipped, as a captured graph means them.
    pub fn without_gaps(mut self) -> Self {
        let mut dimensions = self.dimensions;
        dimensions.sort_by_key(|&dimension| dimension == 0);
        self.dimensions = dimensions;
        self
    }

    /// The format's name, with the sub-format if there is one.
    pub fn format_name(&self) -> Cow<'static, str> {
        match (self.format, self.format >> 8 & 0xFFFF) {
            (NONE, _) => "UNDEFINED".into(),
            (format, 0) => FORMATS.or_number(format & 0xFF),
            (format, sub_format) => format!("{}:{sub_format}", FORMATS.or_number(format & 0xFF)).into(),
        }
    }
}

impl ContextIds {
    /// The stream's stem.
    pub const STREAM: &str = "additional.context_id_info";

    /// The slots in use.
    pub fn ids(&self) -> impl Iterator<Item = u32> + use<> {
        self.slots.into_iter().take(self.count as usize)
    }
}
