//! ge_log

use super::Finder;

pub(super) const FINDER: Finder = Finder { looks_for: "ge_log", find: |_| Vec::new() };
