//! text_export

use super::Finder;

pub(super) const FINDER: Finder = Finder { looks_for: "text_export", find: |_| Vec::new() };
