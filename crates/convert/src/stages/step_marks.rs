//! step_marks

use crate::activity::Activity;
use crate::output::Output;
use crate::sources::raw::Recording;

pub(in crate::stages) fn write(_: &Recording, _: &Activity, _: &Output) {}
