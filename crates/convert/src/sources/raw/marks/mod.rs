//! Marks, ranges and the steps that the device marks.

use super::Recording;
use crate::activity::Activity;
use crate::output::Output;

pub(super) fn read(_: &Recording, _: &mut Activity, _: &Output) {}
