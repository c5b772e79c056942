//! msMemScope's measure of time for judging a block's use. A turn is an operator, or a memory
//! event outside any.

use npulake_format::memscope::Event;

/// The turns of one process and allocator.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Turns {
    pub now: i64,
    /// The latest finished turn that allocated, or 0.
    allocating: i64,
    /// The latest finished turn that released, or 0.
    freeing: i64,
    is_in_operator: bool,
    has_allocated: bool,
    has_freed: bool,
}

impl Turns {
    /// Takes in the next event, and returns the state that it meets.
    pub fn advance(&mut self, event: Event) -> Self {
        if event == Event::OperatorStart || !(self.is_in_operator || event == Event::OperatorEnd) {
            self.now += 1;
        }
        let met = *self;
        match event {
            Event::OperatorStart => self.is_in_operator = true,
            Event::OperatorEnd => self.is_in_operator = false,
            Event::Malloc => self.has_allocated = true,
            Event::Free => self.has_freed = true,
            _ => {}
        }
        if !self.is_in_operator {
            self.finish_turn();
        }
        met
    }

    pub fn has_allocated_since(&self, turn: i64) -> bool {
        self.allocating > turn
    }

    pub fn has_freed_since(&self, turn: i64) -> bool {
        self.freeing > turn
    }

    fn finish_turn(&mut self) {
        if std::mem::take(&mut self.has_allocated) {
            self.allocating = self.now;
        }
        if std::mem::take(&mut self.has_freed) {
            self.freeing = self.now;
        }
    }
}
