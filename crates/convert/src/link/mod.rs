//! Ties together what different sources read, by thread and time.

use crate::Options;
use crate::activity::Activity;
use crate::output::Output;

pub(crate) fn link(_: &mut Activity, _: &Options, _: &Output) {}
