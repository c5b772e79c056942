//! monitor

use super::Finder;

pub(super) const FINDER: Finder = Finder { looks_for: "monitor", find: |_| Vec::new() };
