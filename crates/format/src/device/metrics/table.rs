//! Every formula, as data.

use super::Formula::{self, Bandwidth, Busy, Count, MissRate, Share, ShareOf, Volume};
use super::Pipe::{Fixpipe, Mac, Mte1, Mte2, Mte3, Scalar, Vec};
use super::{Metric, Setup};
use crate::device::Core;

/// A set of chips and modes.
type Scope = u8;
const A310: Scope = 1;
const A910A: Scope = 1 << 1;
const A310P: Scope = 1 << 2;
const A910B: Scope = 1 << 3;
const A310B: Scope = 1 << 4;
const A950: Scope = 1 << 5;
/// Sample-based mode before the 950, and on it.
const SAMPLED: Scope = 1 << 6;
const SAMPLED_950: Scope = 1 << 7;
const OLDER: Scope = A310 | A910A | A310P | A910B | A310B;

/// The kind of core that has the metric, on chips with two kinds.
const CUBE: Option<Core> = Some(Core::Cube);
const VECTOR: Option<Core> = Some(Core::Vector);
const BOTH: Option<Core> = None;

/// A metric's name, where it applies, its formula, and its events with their weights. Of
/// neighbours with one name, the first that applies counts.
type Row = (&'static str, Scope, Option<Core>, Formula, &'static [(u32, i32)]);

#[rustfmt::skip]
const GROUPS: &[(&str, &[Row])] = &[
    ("PipeUtilization", &[
        ("vec_ratio", OLDER, VECTOR, Busy(Vec), &[(0x8, 1)]),
        ("mac_ratio", OLDER, CUBE, Busy(Mac), &[(0xa, 1)]),
        ("scalar_ratio", OLDER, BOTH, Busy(Scalar), &[(0x9, 1)]),
        ("mte1_ratio", OLDER, CUBE, Busy(Mte1), &[(0xb, 1)]),
        ("mte2_ratio", OLDER, BOTH, Busy(Mte2), &[(0xc, 1)]),
        ("mte3_ratio", OLDER, BOTH, Busy(Mte3), &[(0xd, 1)]),
        ("icache_miss_rate", OLDER, BOTH, MissRate(0x54), &[(0x55, 1)]),
        ("vec_ratio", A950, VECTOR, Busy(Vec), &[(0x501, 1)]),
        ("mac_ratio", A950, CUBE, Busy(Mac), &[(0x301, 1)]),
        ("scalar_ratio", A950, BOTH, Busy(Scalar), &[(0x1, 1)]),
        ("mte1_ratio", A950, CUBE, Busy(Mte1), &[(0x701, 1)]),
        ("mte2_ratio", A950, BOTH, Busy(Mte2), &[(0x202, 1)]),
        ("mte3_ratio", A950, BOTH, Busy(Mte3), &[(0x203, 1)]),
        ("fixpipe_ratio", A950, CUBE, Busy(Fixpipe), &[(0x714, 1)]),
        ("icache_miss_rate", A950, BOTH, MissRate(0x34), &[(0x35, 1)]),
    ]),
    ("PipeUtilizationExct", &[
        ("mac_ratio", OLDER, CUBE, Busy(Mac), &[(0x416, 1), (0x417, 1)]),
        ("scalar_ratio", OLDER, BOTH, Busy(Scalar), &[(0x9, 1)]),
        ("mte1_ratio", OLDER, CUBE, Busy(Mte1), &[(0x302, 1)]),
        ("mte2_ratio", OLDER, BOTH, Busy(Mte2), &[(0xc, 1)]),
        ("fixpipe_ratio", OLDER, CUBE, Busy(Fixpipe), &[(0x303, 1)]),
        ("icache_miss_rate", OLDER, BOTH, MissRate(0x54), &[(0x55, 1)]),
    ]),
    ("PipelineExecuteUtilization", &[
        ("vec_exe_ratio", OLDER, VECTOR, Busy(Vec), &[(0x12c, 1)]),
        ("mac_exe_ratio", OLDER, CUBE, Busy(Mac), &[(0x49, 1), (0x4a, 1)]),
        ("scalar_exe_ratio", OLDER, BOTH, Busy(Scalar), &[(0x9, 1)]),
        ("mte1_exe_ratio", OLDER, CUBE, Busy(Mte1), &[(0x302, 1)]),
        ("mte2_exe_ratio", OLDER, BOTH, Busy(Mte2), &[(0xc, 1)]),
        ("mte3_exe_ratio", OLDER, BOTH, Busy(Mte3), &[(0xd, 1)]),
        ("fixpipe_exe_ratio", OLDER, CUBE, Busy(Fixpipe), &[(0x303, 1)]),
    ]),
    ("ArithmeticUtilization", &[
        ("mac_fp16_ratio", OLDER, CUBE, Share, &[(0x49, 1)]),
        ("mac_int8_ratio", OLDER, CUBE, Share, &[(0x4a, 1)]),
        ("vec_fp32_ratio", OLDER, VECTOR, Share, &[(0x4b, 1)]),
        ("vec_fp16_ratio", OLDER, VECTOR, Share, &[(0x4c, 1), (0x4d, 1)]),
        ("vec_int32_ratio", OLDER, VECTOR, Share, &[(0x4e, 1)]),
        ("vec_misc_ratio", OLDER, VECTOR, Share, &[(0x4f, 1)]),
        ("cube_fops", OLDER, CUBE, Count, &[(0x49, 8192), (0x4a, 16384)]),
        ("vector_fops", A310, VECTOR, Count, &[(0x4c, 128), (0x4d, 64), (0x4b, 32), (0x4e, 64), (0x4f, 32)]),
        ("vector_fops", A310P, VECTOR, Count, &[(0x4c, 128), (0x4d, 64), (0x4b, 64), (0x4e, 16), (0x4f, 16)]),
        ("vector_fops", OLDER, VECTOR, Count, &[(0x4c, 128), (0x4d, 64), (0x4b, 64), (0x4e, 64), (0x4f, 32)]),
        ("mac_fp16_ratio", A950, CUBE, Share, &[(0x323, 1)]),
        ("mac_int8_ratio", A950, CUBE, Share, &[(0x324, 1)]),
        ("cube_fops", A950, CUBE, Count, &[(0x323, 8192), (0x324, 16384)]),
    ]),
    ("Memory", &[
        ("ub_read_bw", OLDER, VECTOR, Bandwidth, &[(0x15, 1024)]),
        ("ub_write_bw", OLDER, VECTOR, Bandwidth, &[(0x16, 1024)]),
        ("l1_read_bw", OLDER, CUBE, Bandwidth, &[(0x31, 4096)]),
        ("l1_write_bw", A910B | SAMPLED, CUBE, Bandwidth, &[(0x32, 1024)]),
        ("l1_write_bw", OLDER, CUBE, Bandwidth, &[(0x32, 2048)]),
        ("main_mem_read_bw", OLDER, BOTH, Bandwidth, &[(0x12, 64)]),
        ("main_mem_write_bw", OLDER, BOTH, Bandwidth, &[(0x13, 64)]),
        ("l2_read_bw", A310 | A910B, BOTH, Bandwidth, &[(0xf, 2048)]),
        ("l2_write_bw", A310 | A910B, BOTH, Bandwidth, &[(0x10, 2048)]),
        ("ub_read_bw", SAMPLED_950, VECTOR, Bandwidth, &[(0x56f, 1024), (0x571, 1024)]),
        ("ub_read_bw", A950, VECTOR, Bandwidth, &[(0x56f, 1024), (0x571, 256)]),
        ("ub_write_bw", SAMPLED_950, VECTOR, Bandwidth, &[(0x570, 1024), (0x572, 1024)]),
        ("ub_write_bw", A950, VECTOR, Bandwidth, &[(0x570, 1024)]),
        ("l1_read_bw", A950, CUBE, Bandwidth, &[(0x707, 4096)]),
        ("l1_write_bw", A950, CUBE, Bandwidth, &[(0x709, 2048)]),
        ("main_mem_read_bw", A950, BOTH, Bandwidth, &[(0x400, 64)]),
        ("main_mem_read_bw", A950, BOTH, Bandwidth, &[(0x422, 64)]),
        ("main_mem_write_bw", A950, BOTH, Bandwidth, &[(0x401, 64)]),
        ("main_mem_write_bw", A950, BOTH, Bandwidth, &[(0x423, 64)]),
    ]),
    ("MemoryL0", &[
        ("l0a_read_bw", OLDER, CUBE, Bandwidth, &[(0x1b, 4096)]),
        ("l0a_write_bw", OLDER, CUBE, Bandwidth, &[(0x1c, 4096)]),
        ("l0b_read_bw", A910B | SAMPLED, CUBE, Bandwidth, &[(0x21, 4096)]),
        ("l0b_read_bw", OLDER, CUBE, Bandwidth, &[(0x21, 2048)]),
        ("l0b_write_bw", OLDER, CUBE, Bandwidth, &[(0x22, 2048)]),
        ("l0c_read_bw", OLDER, VECTOR, Bandwidth, &[(0x27, 2048)]),
        ("l0c_write_bw", OLDER, VECTOR, Bandwidth, &[(0x29, 2048)]),
        ("l0c_read_bw_cube", A910B | SAMPLED, CUBE, Bandwidth, &[(0x28, 8192)]),
        ("l0c_read_bw_cube", OLDER, CUBE, Bandwidth, &[(0x28, 2048)]),
        ("l0c_write_bw_cube", A910B | SAMPLED, CUBE, Bandwidth, &[(0x2a, 8192)]),
        ("l0c_write_bw_cube", OLDER, CUBE, Bandwidth, &[(0x2a, 2048)]),
        ("l0a_read_bw", A950, CUBE, Bandwidth, &[(0x304, 4096)]),
        ("l0a_write_bw", A950, CUBE, Bandwidth, &[(0x703, 4096)]),
        ("l0b_read_bw", A950, CUBE, Bandwidth, &[(0x306, 2048)]),
        ("l0b_write_bw", A950, CUBE, Bandwidth, &[(0x705, 2048)]),
        ("l0c_read_bw", A950, VECTOR, Bandwidth, &[(0x712, 2048)]),
        ("l0c_read_bw_cube", A950, CUBE, Bandwidth, &[(0x30a, 2048)]),
        ("l0c_write_bw_cube", A950, CUBE, Bandwidth, &[(0x308, 2048)]),
    ]),
    ("MemoryUB", &[
        ("ub_read_bw_mte", A310, BOTH, Bandwidth, &[(0x3d, 128)]),
        ("ub_read_bw_mte", A310B, BOTH, Bandwidth, &[(0x1a5, 128)]),
        ("ub_write_bw_mte", A310, BOTH, Bandwidth, &[(0x3e, 128)]),
        ("ub_write_bw_mte", A310B, BOTH, Bandwidth, &[(0x1a6, 128)]),
        ("ub_read_bw_vector", A310B, VECTOR, Bandwidth, &[(0x17f, 256), (0x180, 256)]),
        ("ub_read_bw_vector", OLDER, VECTOR, Bandwidth, &[(0x43, 256)]),
        ("ub_write_bw_vector", A310B, VECTOR, Bandwidth, &[(0x191, 256)]),
        ("ub_write_bw_vector", SAMPLED, VECTOR, Bandwidth, &[(0x44, 128)]),
        ("ub_write_bw_vector", OLDER, VECTOR, Bandwidth, &[(0x44, 256)]),
        ("ub_read_bw_scalar", OLDER, BOTH, Bandwidth, &[(0x37, 128)]),
        ("ub_write_bw_scalar", OLDER, BOTH, Bandwidth, &[(0x38, 128)]),
        ("ub_read_bw_vector", A950, VECTOR, Bandwidth, &[(0x571, 256)]),
        ("ub_write_bw_vector", A950, VECTOR, Bandwidth, &[(0x572, 256)]),
        ("ub_read_bw_scalar", A950, BOTH, Bandwidth, &[(0x3, 128)]),
        ("ub_write_bw_scalar", A950, BOTH, Bandwidth, &[(0x5, 128)]),
        ("fixp2ub_write_bw", A950, BOTH, Bandwidth, &[(0x70c, 2048)]),
    ]),
    ("ResourceConflictRatio", &[
        ("vec_bankgroup_cflt_ratio", OLDER, VECTOR, Share, &[(0x64, 1)]),
        ("vec_bank_cflt_ratio", OLDER, VECTOR, Share, &[(0x65, 1)]),
        ("vec_resc_cflt_ratio", OLDER, VECTOR, Share, &[(0x66, 1)]),
        ("vec_bank_cflt_ratio", A950, VECTOR, Share, &[(0x540, 1), (0x556, 1)]),
        ("vec_resc_cflt_ratio", A950, VECTOR, ShareOf(0x502), &[(0x528, 1)]),
    ]),
    ("L2Cache", &[
        ("write_cache_hit", OLDER, BOTH, Count, &[(0x500, 1)]),
        ("write_cache_miss_allocate", OLDER, BOTH, Count, &[(0x502, 1)]),
        ("r0_read_cache_hit", OLDER, BOTH, Count, &[(0x504, 1)]),
        ("r0_read_cache_miss_allocate", OLDER, BOTH, Count, &[(0x506, 1)]),
        ("r1_read_cache_hit", OLDER, BOTH, Count, &[(0x508, 1)]),
        ("r1_read_cache_miss_allocate", OLDER, BOTH, Count, &[(0x50a, 1)]),
        ("read_local_l2_hit", A950, BOTH, Count, &[(0x424, 1)]),
        ("read_local_l2_miss", A950, BOTH, Count, &[(0x425, 1)]),
        ("read_local_l2_victim", A950, BOTH, Count, &[(0x426, 1)]),
        ("write_local_l2_hit", A950, BOTH, Count, &[(0x42a, 1)]),
        ("write_local_l2_miss", A950, BOTH, Count, &[(0x42b, 1)]),
        ("write_local_l2_victim", A950, BOTH, Count, &[(0x42c, 1)]),
    ]),
    ("MemoryAccess", &[
        ("read_main_memory_datas", A910B, BOTH, Volume, &[(0x50d, 128), (0x50e, 128)]),
        ("write_main_memory_datas", A910B, BOTH, Volume, &[(0x50c, 128)]),
        ("GM_to_L1_datas", A910B, BOTH, Volume, &[(0x32, 256), (0x206, -256)]),
        ("L0C_to_L1_datas", A910B, BOTH, Volume, &[(0x206, 128)]),
        ("L0C_to_GM_datas", A910B, BOTH, Volume, &[(0x20c, 128), (0x206, -128)]),
        ("GM_to_UB_datas", A910B, BOTH, Volume, &[(0x3e, 128)]),
        ("UB_to_GM_datas", A910B, BOTH, Volume, &[(0x3d, 128)]),
    ]),
];

/// The rows that apply. Samples have every metric on both kinds of core, as the vendor lists them.
pub(super) fn metrics(setup: Setup) -> std::vec::Vec<Metric> {
    let (chip, sampled) = match setup.chip.0 {
        0 => (A310, SAMPLED),
        1 => (A910A, SAMPLED),
        2..=4 => (A310P, SAMPLED),
        5 => (A910B, SAMPLED),
        15 | 16 => (A950, SAMPLED_950),
        _ => (A310B, SAMPLED),
    };
    let scope = if setup.is_sampled { chip | sampled } else { chip };
    let has_all = setup.is_sampled || !setup.chip.has_split_cores();
    let rows = GROUPS.iter().filter(|(group, _)| *group == setup.group).flat_map(|(_, rows)| *rows);
    rows.filter(|(_, own, core, ..)| own & scope != 0 && (has_all || core.is_none_or(|core| core == setup.core)))
        .map(|&(name, _, _, formula, terms)| Metric { name: name.into(), formula, terms: terms.into() })
        .collect()
}
