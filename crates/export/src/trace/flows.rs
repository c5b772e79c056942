//! Arrows from a Python call to a torch operator, on through the task queue to a launch, and to the device.
//!
//! A slice gives its own id in a column `as_call`, `as_op` or `as_python`, and that of its cause in
//! `from_call`, `from_op` or `from_python`; the first that is not null counts. One with an id of its
//! own gets an arrow only if an arrow also leaves it, so every chain ends on the device.
//!
//! Perfetto wants each arrow's id on both slices. Effects are written before their causes, so a cause
//! needs to know only how many it has, and no join is needed.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::proto::{Message, event};

pub const OWN_COLUMNS: [&str; 3] = ["as_call", "as_op", "as_python"];
pub const CAUSE_COLUMNS: [&str; 3] = ["from_call", "from_op", "from_python"];

/// Ids are dense, so counts are kept in pages.
const PAGE: i64 = 256;

/// A slice that can cause others.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    /// Its column's position among the three.
    pub kind: usize,
    pub id: i64,
}

/// One capture's arrows.
pub struct Flows {
    capture: u64,
    effects: HashMap<(usize, i64), Box<[u32; PAGE as usize]>>,
}

impl Flows {
    pub fn new(capture: u64) -> Self {
        Self { capture, effects: HashMap::new() }
    }

    /// Adds the arrows that leave and reach a slice to its event.
    pub fn attach(&mut self, own: Option<Node>, cause: Option<Node>, fields: &mut Message) {
        if let Some(own) = own {
            let (page, slot) = own.place();
            let count = self.effects.get(&page).map_or(0, |counts| counts[slot]);
            if count == 0 {
                return;
            }
            for nth in 0..count {
                fields.fixed64(event::FLOW_IDS, self.id(own, nth));
            }
        }
        if let Some(cause) = cause {
            let (page, slot) = cause.place();
            let count = &mut self.effects.entry(page).or_insert_with(|| Box::new([0; PAGE as usize]))[slot];
            let nth = std::mem::replace(count, count.saturating_add(1));
            // A device's clock can lag the host's, so that a kernel seems to precede its launch. Perfetto
            // would drop that arrow if this end were marked as terminating.
            fields.fixed64(event::FLOW_IDS, self.id(cause, nth));
        }
    }

    /// Neighbours differ in their low bytes only, which compresses far better than a hash of it all.
    fn id(&self, node: Node, nth: u32) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.capture, node.kind, nth).hash(&mut hasher);
        hasher.finish().wrapping_add_signed(node.id)
    }
}

impl Node {
    fn place(self) -> ((usize, i64), usize) {
        ((self.kind, self.id.div_euclid(PAGE)), self.id.rem_euclid(PAGE) as usize)
    }
}
