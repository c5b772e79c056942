//! Which span lies inside which. No record names its parent: thread and time are all there is.

use std::iter;

use foldhash::HashMap;

use super::Id;

/// Something that a thread did for a while.
pub(crate) trait Span {
    fn thread(&self) -> u32;
    fn start(&self) -> i64;
    fn end(&self) -> i64;
}

/// Implements [`Span`] for types that have its three fields.
macro_rules! span {
    ($($kind:ty),+) => {$(
        impl $crate::activity::Span for $kind {
            fn thread(&self) -> u32 {
                self.thread
            }

            fn start(&self) -> i64 {
                self.start
            }

            fn end(&self) -> i64 {
                self.end
            }
        }
    )+};
}

pub(crate) use span;

/// The trees of some spans, one forest per thread.
pub(crate) struct Nesting<'a, T> {
    spans: &'a [T],
    /// Each thread's spans, by start.
    threads: HashMap<u32, Vec<Node<T>>>,
}

struct Node<T> {
    span: Id<T>,
    parent: Option<Id<Node<T>>>,
}

impl<'a, T: Span> Nesting<'a, T> {
    /// Nests those of `spans` that are members. They must be sorted by start, the longer first.
    /// A span's parent is the innermost one that does not end before it.
    pub fn new(spans: &'a [T], mut is_member: impl FnMut(&T) -> bool) -> Self {
        let mut threads: HashMap<u32, Vec<Node<T>>> = HashMap::default();
        for (id, span) in Id::enumerate(spans).filter(|(_, span)| is_member(span)) {
            let nodes = threads.entry(span.thread()).or_default();
            let parent = outwards(nodes, nodes.len()).find(|&node| spans[nodes[node].span].end() >= span.end());
            nodes.push(Node { span: id, parent });
        }
        Self { spans, threads }
    }

    /// The spans with `start < time <= end` on a thread, the innermost first.
    pub fn around(&self, thread: u32, time: i64) -> impl Iterator<Item = (Id<T>, &'a T)> {
        let spans = self.spans;
        let nodes = self.threads.get(&thread).map_or(&[][..], Vec::as_slice);
        let started = nodes.partition_point(|node| spans[node.span].start() < time);
        let candidates = outwards(nodes, started).map(move |node| (nodes[node].span, &spans[nodes[node].span]));
        candidates.skip_while(move |(_, span)| span.end() < time)
    }

    /// Each member that has a parent, with that parent. Parents come before their children.
    pub fn into_parents(self) -> impl Iterator<Item = (Id<T>, Id<T>)> + use<T> {
        self.threads.into_values().flat_map(|nodes| {
            (0..nodes.len()).filter_map(move |index| Some((nodes[index].span, nodes[nodes[index].parent?].span)))
        })
    }
}

/// The last of the first `count` nodes, then its ancestors.
fn outwards<T>(nodes: &[Node<T>], count: usize) -> impl Iterator<Item = Id<Node<T>>> {
    iter::successors(count.checked_sub(1).map(Id::new), |&node| nodes[node].parent)
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Span for (u32, i64, i64) {
        fn thread(&self) -> u32 {
            self.0
        }

        fn start(&self) -> i64 {
            self.1
        }

        fn end(&self) -> i64 {
            self.2
        }
    }

    #[test]
    fn a_span_holds_its_end_but_not_its_start() {
        let spans = [(1, 0, 100), (2, 5, 90), (1, 10, 20), (1, 20, 30)];
        let nesting = Nesting::new(&spans, |_| true);
        let around = |thread, time| nesting.around(thread, time).map(|(id, _)| id.index()).collect::<Vec<_>>();
        assert_eq!(around(1, 20), [2, 0]);
        assert_eq!(around(1, 21), [3, 0]);
        assert_eq!(around(1, 50), [0]);
        assert_eq!(around(2, 15), [1]);
        assert!(around(1, 0).is_empty() && around(1, 101).is_empty() && around(3, 15).is_empty());
    }
}
