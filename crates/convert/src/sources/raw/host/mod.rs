//! The host's side of the task path: its calls, and the tasks that they launched.

mod call_tree;
mod calls;
mod captured;
mod classifier;
mod copies;
mod descriptions;
mod launches;
mod tensors;

pub(super) use call_tree::{Attached, CallTree};
pub(super) use calls::{read_calls, to_unix_time};
pub(super) use launches::{Launch, Launches};
