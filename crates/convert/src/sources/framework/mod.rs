//! framework

use super::Finder;

pub(super) const FINDER: Finder = Finder { looks_for: "framework", find: |_| Vec::new() };
