//! CANN's own allocations.

use super::Recording;
use crate::activity::Activity;
use crate::output::Output;

pub(super) fn read(_: &Recording, _: &mut Activity, _: &Output) {}
