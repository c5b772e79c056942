//! The two text streams that give names to numbers.

use super::Level;

/// The stem of the stream that names hashes.
pub const HASHES: &str = "additional.hash_dic";
/// The stem of the stream that names types.
pub const TYPES: &str = "additional.type_info_dic";

/// Parses `<hash>:<text>`.
pub fn hash_entry(line: &str) -> Option<(u64, &str)> {
    let (hash, text) = line.split_once(':')?;
    Some((hash.parse().ok()?, text))
}

/// Parses `<level>_<type>:<name>`.
pub fn type_entry(line: &str) -> Option<((Level, u32), &str)> {
    let (key, name) = line.split_once(':')?;
    let (level, kind) = key.split_once('_')?;
    Some(((Level(level.parse().ok()?), kind.parse().ok()?), name))
}

/// The hash by which CANN refers to a name.
pub fn hash(text: &str) -> u64 {
    let half = |factor: u32| text.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(factor).wrapping_add(byte.into()));
    u64::from(half(29)) << 32 | u64::from(half(131))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_may_hold_colons() {
        assert_eq!(hash_entry("12:aten::add"), Some((12, "aten::add")));
        assert_eq!(type_entry("10000_5:launch"), Some(((Level::NODE, 5), "launch")));
    }

    #[test]
    fn hashes_are_cann_s() {
        assert_eq!(hash("group_name_0"), 5_862_276_093_215_481_612);
    }
}
