//! Untangles iterations that overlap: in a pipeline, a forward pass starts before the iteration
//! ahead of it has ended.

use std::collections::{BTreeSet, VecDeque};

use npulake_format::marks::{StepPoint, StepTag};

/// Reorders the points of one graph, given by time, so that each iteration's are together. Points
/// that fit no iteration are left out.
pub(super) fn regroup(points: &[StepPoint]) -> Vec<&StepPoint> {
    let mut groups = Groups::default();
    let mut placed: Vec<_> = points.iter().filter_map(|point| Some((groups.place(point.meaning())?, point))).collect();
    placed.sort_by_key(|&(group, _)| group);
    placed.into_iter().map(|(_, point)| point).collect()
}

/// Groups of points, numbered from 1 as they begin.
#[derive(Default)]
struct Groups {
    newest: usize,
    /// The groups up to this one belong to launches that have returned.
    closed: usize,
    /// The first group of each launch that has not.
    launches: VecDeque<usize>,
    /// The groups without an iteration's end, by the last point that they have reached.
    reached: [BTreeSet<usize>; StepTag::IterationEnd as usize],
}

impl Groups {
    fn place(&mut self, tag: StepTag) -> Option<usize> {
        match tag {
            StepTag::ModelStart => {
                let group = self.advance(tag);
                self.launches.push_back(group);
                Some(group)
            }
            StepTag::ForwardStart | StepTag::BackwardEnd | StepTag::IterationEnd => Some(self.advance(tag)),
            StepTag::ModelEnd => {
                self.launches.pop_front();
                self.closed = self.launches.front().map_or(self.newest, |next| next - 1);
                for groups in &mut self.reached {
                    while groups.first().is_some_and(|&group| group <= self.closed) {
                        groups.pop_first();
                    }
                }
                Some(self.closed)
            }
            StepTag::AllReduce => self.oldest_before(StepTag::IterationEnd).map(|(group, _)| group),
            _ => (self.newest > self.closed).then_some(self.newest),
        }
    }

    /// Moves the oldest group that has yet to reach `tag` there, or begins one.
    fn advance(&mut self, tag: StepTag) -> usize {
        let waiting = self.oldest_before(tag).and_then(|(_, last)| self.reached[last].pop_first());
        let group = waiting.unwrap_or(self.newest + 1);
        self.newest = self.newest.max(group);
        if let Some(groups) = self.reached.get_mut(tag as usize) {
            groups.insert(group);
        }
        group
    }

    /// The oldest group that has yet to reach `tag`, and its place in `reached`.
    fn oldest_before(&self, tag: StepTag) -> Option<(usize, usize)> {
        (0..tag as usize).filter_map(|last| Some((*self.reached[last].first()?, last))).min()
    }
}
