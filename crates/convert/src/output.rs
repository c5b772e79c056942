//! Where sources and stages put what they find.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::sync::OnceLock;

use npulake_schemas::{Row, Sink, Texts};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::diagnostics::Ledger;
use crate::sorting::sort_by_key;

/// The rows of one row group: enough to compress well, and few enough to stay in the cache.
const BATCH_ROWS: usize = 1 << 16;

/// The tables, strings and diagnostics of one capture.
pub(crate) struct Output<'a> {
    pub texts: Texts,
    pub ledger: Ledger,
    sink: &'a dyn Sink,
    collected: Mutex<BTreeMap<&'static str, Box<dyn Collected>>>,
    /// The sink's first error. Keeping it for the end spares every stage a `Result`.
    failure: OnceLock<io::Error>,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a dyn Sink) -> Self {
        Self {
            texts: Texts::default(),
            ledger: Ledger::default(),
            sink,
            collected: Mutex::default(),
            failure: OnceLock::new(),
        }
    }

    /// Writes a whole table now, making each of its `count` rows on demand. They must be in order.
    pub fn write<R: Row>(&self, count: usize, row: impl Fn(usize) -> R + Sync) {
        if count == 0 || self.failure.get().is_some() {
            return;
        }
        let batch =
            |index: usize| R::batch((index * BATCH_ROWS..count.min((index + 1) * BATCH_ROWS)).map(&row), &self.texts);
        if let Err(error) = self.sink.write(R::TABLE, count.div_ceil(BATCH_ROWS), &batch) {
            self.failure.get_or_init(|| error);
        }
    }

    /// Writes a whole table now, from rows in any order.
    pub fn write_unsorted<R: Row>(&self, rows: &[R]) {
        let mut order: Vec<&R> = rows.iter().collect();
        sort_by_key(&mut order, &|row| row.time());
        self.write(order.len(), |index| order[index].clone());
    }

    /// Adds rows, in any order, to a table that several devices or stages may fill.
    pub fn extend<R: Row>(&self, rows: Vec<R>) {
        let mut collected = self.collected.lock();
        match collected
            .get_mut(R::TABLE.name)
            .and_then(|table| (table.as_mut() as &mut dyn Any).downcast_mut::<Vec<R>>())
        {
            Some(table) => table.extend(rows),
            None => drop(collected.insert(R::TABLE.name, Box::new(rows))),
        }
    }

    /// Whether [`extend`](Self::extend) has added rows to a table.
    pub fn has_collected<R: Row>(&self) -> bool {
        let collected = self.collected.lock();
        let rows = collected.get(R::TABLE.name).and_then(|table| (table.as_ref() as &dyn Any).downcast_ref::<Vec<R>>());
        rows.is_some_and(|rows| !rows.is_empty())
    }

    /// Shows `visit` the time of each row that [`extend`](Self::extend) has added.
    pub fn each_collected_time(&self, visit: &mut dyn FnMut(i64)) {
        self.collected.lock().values().for_each(|table| table.each_time(visit));
    }

    /// Writes the tables that were filled by [`extend`](Self::extend).
    pub fn finish(self) -> io::Result<()> {
        let collected = std::mem::take(&mut *self.collected.lock());
        collected.into_par_iter().for_each(|(_, table)| table.write_to(&self));
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}

/// The rows of some table.
trait Collected: Any + Send {
    fn write_to(self: Box<Self>, out: &Output);
    fn each_time(&self, visit: &mut dyn FnMut(i64));
}

impl<R: Row> Collected for Vec<R> {
    fn write_to(self: Box<Self>, out: &Output) {
        out.write_unsorted(&self);
    }

    fn each_time(&self, visit: &mut dyn FnMut(i64)) {
        self.iter().filter(|_| R::TABLE.sorted_by.is_some()).map(Row::time).for_each(visit);
    }
}
