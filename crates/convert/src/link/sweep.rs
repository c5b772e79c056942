//! What each thread is in the middle of, as time goes on.

use foldhash::HashMap;

use crate::activity::{Id, MAX_DEPTH, Span};

/// Walks once over spans that are sorted by start, the longer first.
pub(super) struct Sweep<'a, T> {
    spans: &'a [T],
    started: usize,
    open: HashMap<u32, Vec<Id<T>>>,
}

impl<'a, T: Span> Sweep<'a, T> {
    pub fn new(spans: &'a [T]) -> Self {
        Self { spans, started: 0, open: HashMap::default() }
    }

    /// The spans with `start <= time <= end` on a thread, the innermost first. Time must not go back.
    #[inline]
    pub fn around(&mut self, thread: u32, time: i64) -> impl Iterator<Item = (Id<T>, &'a T)> + Clone {
        let spans = self.spans;
        let close = |open: &mut Vec<Id<T>>, time| while open.pop_if(|id| spans[*id].end() < time).is_some() {};
        while let Some(span) = spans.get(self.started).filter(|span| span.start() <= time) {
            if span.end() >= time {
                let open = self.open.entry(span.thread()).or_default();
                close(open, time);
                open.push(Id::new(self.started));
            }
            self.started += 1;
        }
        let open = self.open.entry(thread).or_default();
        close(open, time);
        open.iter().rev().take(MAX_DEPTH).map(move |&id| (id, &spans[id])).filter(move |(_, span)| span.end() >= time)
    }
}
