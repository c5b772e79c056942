//! Why a record makes no row.

use super::Account;

/// Why a record makes no row. The text completes "3 records ...".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeftOut {
    /// Its data is lost, which makes the capture partial.
    Lost(&'static str),
    /// Healthy captures have such records too.
    Skipped(&'static str),
}

pub(crate) type Decoded<T> = Result<T, LeftOut>;

impl LeftOut {
    pub const IMPOSSIBLE_TIME: Self = Self::Lost("with an impossible time");
    pub const IMPOSSIBLE_VALUE: Self = Self::Lost("with an impossible value");
    pub const CUT_OFF: Self = Self::Lost("cut off at the end of the file");
    pub const GARBLED: Self = Self::Lost("that cannot be parsed");
    pub const UNRELATED: Self = Self::Skipped("about other things");
    pub const UNKNOWN_TYPE: Self = Self::Skipped("of a type that is not decoded");
    pub const UNLOGGED_TASK: Self = Self::Skipped("of a task that is not in the task log");
    pub const TOO_EARLY: Self = Self::Skipped("from before the recording began");
}

impl Account {
    pub fn leave_out(&self, records: usize, why: LeftOut) {
        match why {
            LeftOut::Lost(reason) => self.lose(records, reason),
            LeftOut::Skipped(reason) => self.skip(records, reason),
        }
    }

    /// Passes on something that a record needs. Without it, the record is counted as left out.
    #[inline]
    pub fn require<T>(&self, needed: Option<T>, otherwise: LeftOut) -> Option<T> {
        if needed.is_none() {
            self.leave_out(1, otherwise);
        }
        needed
    }
}

/// One thread's count of the records that it left out, so that threads seldom meet at the account.
#[derive(Debug, Default)]
pub(crate) struct Tally(Vec<(LeftOut, usize)>);

impl Tally {
    /// Passes on a record, or counts why there is none.
    #[inline]
    pub fn keep<T>(&mut self, record: Decoded<T>) -> Option<T> {
        record.map_err(|why| self.count(why)).ok()
    }

    fn count(&mut self, why: LeftOut) {
        match self.0.iter_mut().find(|(known, _)| *known == why) {
            Some((_, count)) => *count += 1,
            None => self.0.push((why, 1)),
        }
    }

    /// Moves the counts to an account, and returns their sum.
    pub fn settle(self, account: &Account) -> usize {
        self.0.iter().for_each(|&(why, count)| account.leave_out(count, why));
        self.0.iter().map(|(_, count)| count).sum()
    }
}
