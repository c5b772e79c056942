//! Groups rows by key, in an order that is the same in every run.

use std::hash::Hash;

use foldhash::HashMap;

/// A value for each key, in the order in which the keys first appear.
pub(crate) struct Groups<K, V> {
    places: HashMap<K, usize>,
    values: Vec<V>,
}

impl<K: Hash + Eq, V> Groups<K, V> {
    pub fn new() -> Self {
        Self { places: HashMap::default(), values: Vec::new() }
    }

    /// A key's value, which starts as `first`.
    #[inline]
    pub fn entry(&mut self, key: K, first: impl FnOnce() -> V) -> &mut V {
        let place = *self.places.entry(key).or_insert_with(|| {
            self.values.push(first());
            self.values.len() - 1
        });
        &mut self.values[place]
    }

    pub fn into_values(self) -> Vec<V> {
        self.values
    }
}
