//! How the STARS scheduler packs a stream id and a task id into two words.

use crate::layout::layout;

/// The bits of a stream word that are the stream's id, unless ids are [expanded](IdMode::Expanded).
pub const STREAM_BITS: u16 = 0x7FF;

/// The packing in use, which the host's `expand_stream_spec` stream tells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum IdMode {
    /// 11-bit stream ids.
    #[default]
    Plain,
    /// 15-bit stream ids, from CANN 8.5 on.
    Expanded,
}

impl IdMode {
    /// The bits of a stream word that are the stream's id.
    pub fn stream_bits(self) -> u16 {
        if self == Self::Expanded { 0x7FFF } else { STREAM_BITS }
    }
}

layout! {
    /// The two words. FFTS+ tasks swap parts of them.
    pub struct IdWords: 4 {
        /// Usually the stream, with flags on top.
        0 => first: u16,
        /// Usually the task.
        2 => second: u16,
    }
}

impl IdWords {
    /// The stream id and the task id.
    pub fn unpack(self, mode: IdMode) -> (u16, u16) {
        let (s, t) = (self.first, self.second);
        match mode {
            IdMode::Plain if s & 0x1000 != 0 => (s & 0x7FF, t & 0x1FFF | s & 0xE000),
            IdMode::Plain if s & 0x2000 != 0 => (t & 0x7FF, s & 0x0FFF | t & 0xF000),
            IdMode::Plain => (s & 0x7FF, t),
            IdMode::Expanded if s & 0x8000 != 0 => (t & 0x7FFF, s & 0x7FFF | t & 0x8000),
            IdMode::Expanded => (s, t),
        }
    }

    /// The words for a stream and a task, `swapped` as an FFTS+ task has them.
    pub fn pack(stream: u16, task: u16, mode: IdMode, swapped: bool) -> Self {
        let (first, second) = match (mode, swapped) {
            (_, false) => (stream, task),
            (IdMode::Plain, true) => (0x2000 | task & 0x0FFF, stream | task & 0xF000),
            (IdMode::Expanded, true) => (0x8000 | task, stream | task & 0x8000),
        };
        Self { first, second, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn bit_12_moves_the_top_of_the_task_id() {
        let words = IdWords { first: 0xB005, second: 0x0123, ..IdWords::default() };
        assert_eq!(words.unpack(IdMode::Plain), (5, 0xA123));
    }

    proptest! {
        #[test]
        fn ids_survive_packing(stream in 0..0x8000u16, task: u16, swapped: bool) {
            for (mode, stream) in [(IdMode::Plain, stream & 0x7FF), (IdMode::Expanded, stream)] {
                prop_assert_eq!(IdWords::pack(stream, task, mode, swapped).unpack(mode), (stream, task));
            }
        }
    }
}
