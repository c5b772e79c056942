//! Typed positions in lists.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// The position of a `T` in its list. Even as an `Option` it takes four bytes.
pub(crate) struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    /// Appends an item and returns its position.
    pub fn push(list: &mut Vec<T>, item: T) -> Self {
        list.push(item);
        Self::new(list.len() - 1)
    }

    pub fn enumerate(list: &[T]) -> impl Iterator<Item = (Self, &T)> {
        list.iter().enumerate().map(|(index, item)| (Self::new(index), item))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The value of an id column.
impl<T> From<Id<T>> for i64 {
    fn from(id: Id<T>) -> Self {
        id.index() as i64
    }
}

macro_rules! index_by_id {
    ($($list:ty),+) => {$(
        impl<T> Index<Id<T>> for $list {
            type Output = T;

            fn index(&self, id: Id<T>) -> &T {
                &self[id.index()]
            }
        }

        impl<T> IndexMut<Id<T>> for $list {
            fn index_mut(&mut self, id: Id<T>) -> &mut T {
                &mut self[id.index()]
            }
        }
    )+};
}

index_by_id!([T], Vec<T>);

// Deriving these would ask the same of `T`.

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.index())
    }
}
