//! A map from the vendor's ids, most of which count up from 0.

use foldhash::HashMap;

/// Ids below this are kept in a list, however few there are.
const ALWAYS_DENSE: usize = 1 << 16;

/// Looks up small ids without hashing, and takes no more memory for a huge one.
#[derive(Debug)]
pub(crate) struct IdMap<T> {
    /// As long as its largest id needs.
    dense: Vec<Option<T>>,
    dense_ids: usize,
    sparse: HashMap<i64, T>,
}

impl<T: Copy> IdMap<T> {
    /// A map for about `count` ids.
    pub fn new(count: usize) -> Self {
        Self { dense: Vec::new(), dense_ids: ALWAYS_DENSE.max(2 * count), sparse: HashMap::default() }
    }

    /// Returns the value that it replaces.
    #[inline]
    pub fn insert(&mut self, id: i64, value: T) -> Option<T> {
        let Some(index) = usize::try_from(id).ok().filter(|&index| index < self.dense_ids) else {
            return self.sparse.insert(id, value);
        };
        if index >= self.dense.len() {
            self.dense.resize((index + 1).next_power_of_two().min(self.dense_ids), None);
        }
        self.dense[index].replace(value)
    }

    #[inline]
    pub fn get(&self, id: Option<i64>) -> Option<T> {
        let id = id?;
        let slot = usize::try_from(id).ok().and_then(|index| self.dense.get(index));
        slot.map_or_else(|| self.sparse.get(&id).copied(), |slot| *slot)
    }
}

impl<T: Copy> From<Vec<(i64, T)>> for IdMap<T> {
    fn from(pairs: Vec<(i64, T)>) -> Self {
        let mut map = Self::new(pairs.len());
        for (id, value) in pairs {
            map.insert(id, value);
        }
        map
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_ids_of_any_size() {
        let ids = [0, 7, 1 << 28, -1, i64::MAX];
        let map = IdMap::from(ids.map(|id| (id, id)).to_vec());
        assert_eq!(ids.map(|id| map.get(Some(id))), ids.map(Some));
        assert_eq!([Some(1), Some(1 << 29), None].map(|id| map.get(id)), [None; 3]);
    }
}
