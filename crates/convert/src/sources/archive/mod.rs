//! archive

use super::Finder;

pub(super) const FINDER: Finder = Finder { looks_for: "archive", find: |_| Vec::new() };
