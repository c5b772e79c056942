//! database

use super::Finder;

pub(super) const FINDER: Finder = Finder { looks_for: "database", find: |_| Vec::new() };
