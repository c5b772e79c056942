//! Splits a job among machines that never talk to each other.

use std::str::FromStr;

use npulake_convert::Capture;

/// One of several shares of a job, written `I/N` with `I` from 0. The default is the whole.
///
/// A capture's shard follows from the capture alone, so machines need not see the same captures at
/// the same time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Why a text is no [`Shard`].
#[derive(Debug, thiserror::Error)]
#[error("expected I/N, such as 0/4, with I below N")]
pub struct ShardError;

impl Shard {
    /// Ranks are dealt out in turn; captures without one, by their id.
    pub fn holds(self, capture: &Capture) -> bool {
        let by_id = || capture.id().bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        capture.rank().map_or_else(by_id, i32::unsigned_abs) % self.count == self.index
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let parse =
            |(index, count): (&str, &str)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? });
        text.split_once('/').and_then(parse).filter(|shard| shard.index < shard.count).ok_or(ShardError)
    }
}
