//! memscope

use super::Finder;

pub(super) const FINDER: Finder = Finder { looks_for: "memscope", find: |_| Vec::new() };
