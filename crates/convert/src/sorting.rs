//! Sorts streams that are nearly in order, as a profiler's are.

use itertools::Itertools;

/// Below this, the standard sort runs within the cache.
const LEAF: usize = 2048;

/// A stable parallel sort that takes linear time when every item is near its place.
pub(crate) fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: &(impl Fn(&T) -> K + Sync)) {
    if items.len() <= LEAF {
        return items.sort_by_key(key);
    }
    let middle = items.len() / 2;
    let (left, right) = items.split_at_mut(middle);
    rayon::join(|| sort_by_key(left, key), || sort_by_key(right, key));

    // Only the part where the halves overlap has to be merged.
    let (last_left, first_right) = (key(&left[middle - 1]), key(&right[0]));
    let from = left.partition_point(|item| key(item) <= first_right);
    let to = middle + right.partition_point(|item| key(item) < last_left);
    items[from..to].sort_by_key(key);
}

/// The order of the items of several sorted lists, each as its list and its place there. That takes
/// less memory than the items would, and fresh memory is most of the cost of a merge.
pub(crate) fn merged_order<T>(lists: &[&[T]], key: impl Fn(&T) -> i64) -> Vec<(u32, u32)> {
    let places = (0u32..).zip(lists).map(|(list, items)| (0..items.len() as u32).map(move |nth| (list, nth)));
    let rank = |place @ &(list, nth): &(u32, u32)| (key(&lists[list as usize][nth as usize]), *place);
    let mut order = Vec::with_capacity(lists.iter().map(|items| items.len()).sum());
    order.extend(places.kmerge_by(|a, b| rank(a) < rank(b)));
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]
        #[test]
        fn agrees_with_the_standard_stable_sort(noise in prop::collection::vec(0..5000usize, 0..9000), scale in 1..500usize) {
            let mut items: Vec<_> = noise.iter().enumerate().map(|(index, noise)| (index / 4 + noise / scale, index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_key(&mut items, &|item| item.0);
            prop_assert_eq!(items, expected);
        }
    }
}
