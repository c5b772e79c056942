//! Which span lies inside which. No record names its parent: thread and time are all there is.

use std::iter;

use foldhash::HashMap;

use super::Id;

/// Deeper spans all count as children of the one at this depth, so that every walk to a root is short.
/// Python stops at 1000 calls.
pub(crate) const MAX_DEPTH: usize = 2048;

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

/// Finds the parent of each span in turn: the innermost one of its thread that does not end before
/// it. Spans must come by start, the longer first.
pub(crate) struct Parents<P> {
    /// Whether any span lay below [`MAX_DEPTH`].
    pub is_too_deep: bool,
    /// For each thread, the last span and its ancestors, with their ends.
    open: HashMap<u32, Vec<(i64, P)>>,
}

impl<P: Copy> Parents<P> {
    pub fn new() -> Self {
        Self { is_too_deep: false, open: HashMap::default() }
    }

    /// The name of a span's parent. The span itself goes by `name`.
    #[inline]
    pub fn enter(&mut self, span: &impl Span, name: P) -> Option<P> {
        let open = self.open.entry(span.thread()).or_default();
        while open.pop_if(|(end, _)| *end < span.end()).is_some() {}
        let parent = open.last().map(|&(_, parent)| parent);
        match open.len() < MAX_DEPTH {
            true => open.push((span.end(), name)),
            false => self.is_too_deep = true,
        }
        parent
    }
}

/// The trees of some spans, one forest per thread, to look up what was open at any time.
pub(crate) struct Nesting<'a, T> {
    spans: &'a [T],
    threads: HashMap<u32, Forest<T>>,
}

const STRIDE: usize = 8;

/// One thread's spans, by start.
struct Forest<T> {
    /// The start of every [`STRIDE`]th, so that most of a search stays in the cache.
    starts: Vec<i64>,
    nodes: Vec<Node<T>>,
}

struct Node<T> {
    span: Id<T>,
    parent: Option<Id<Node<T>>>,
}

impl<'a, T: Span> Nesting<'a, T> {
    /// Nests those of `spans` that are members, as [`Parents`] does.
    pub fn new(spans: &'a [T], mut is_member: impl FnMut(&T) -> bool) -> Self {
        let (mut threads, mut parents) = (HashMap::default(), Parents::new());
        for (id, span) in Id::enumerate(spans).filter(|(_, span)| is_member(span)) {
            let forest = threads.entry(span.thread()).or_insert(Forest { starts: Vec::new(), nodes: Vec::new() });
            let parent = parents.enter(span, Id::new(forest.nodes.len()));
            forest.starts.extend(forest.nodes.len().is_multiple_of(STRIDE).then(|| span.start()));
            forest.nodes.push(Node { span: id, parent });
        }
        Self { spans, threads }
    }

    /// The spans with `start < time <= end` on a thread, the innermost first.
    #[inline]
    pub fn around(&self, thread: u32, time: i64) -> impl Iterator<Item = (Id<T>, &'a T)> {
        let spans = self.spans;
        let (starts, nodes) = self.threads.get(&thread).map_or((&[][..], &[][..]), |it| (&it.starts, &it.nodes));
        let stride = starts.partition_point(|&start| start < time).saturating_sub(1);
        let last =
            nodes[stride * STRIDE..].iter().take(STRIDE).take_while(|node| spans[node.span].start() < time).last();
        let outwards = iter::successors(last, move |node| Some(&nodes[node.parent?]));
        outwards.map(move |node| (node.span, &spans[node.span])).skip_while(move |(_, span)| span.end() < time)
    }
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
