//! Finds the first lane with room for a slice. A server's open requests take thousands of lanes.

/// For each lane, the time until which it has room. There is always one more that is empty.
#[derive(Default)]
pub struct Rooms {
    /// A binary tree with its root at 1 and the lanes as its leaves. A node is the later of its two.
    tree: Vec<i64>,
}

/// The room of an empty lane.
pub const UNBOUNDED: i64 = i64::MAX;

impl Rooms {
    pub fn first_until(&self, end_ns: i64) -> usize {
        let (mut node, leaves) = (1, self.tree.len() / 2);
        if self.tree.get(node).is_none_or(|&room| room < end_ns) {
            return leaves;
        }
        while node < leaves {
            node = 2 * node + usize::from(self.tree[2 * node] < end_ns);
        }
        node - leaves
    }

    pub fn set(&mut self, lane: usize, until_ns: i64) {
        if lane >= self.tree.len() / 2 {
            let known = self.tree.split_off(self.tree.len() / 2);
            self.tree = vec![UNBOUNDED; 2 * (lane + 1).next_power_of_two()];
            known.into_iter().enumerate().for_each(|(lane, until_ns)| self.set(lane, until_ns));
        }
        let mut node = self.tree.len() / 2 + lane;
        self.tree[node] = until_ns;
        while node > 1 {
            node /= 2;
            self.tree[node] = self.tree[2 * node].max(self.tree[2 * node + 1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_search_of_all_lanes() {
        let (mut rooms, mut lanes) = (Rooms::default(), Vec::new());
        for turn in 0..2000 {
            let end_ns = turn + turn * 7919 % 101;
            let lane = lanes.iter().position(|&room| end_ns <= room).unwrap_or(lanes.len());
            assert_eq!(rooms.first_until(end_ns), lane);
            lanes.resize(lanes.len().max(lane + 1), UNBOUNDED);
            let emptied = (turn % 50 == 0).then_some((turn as usize % lanes.len(), UNBOUNDED));
            for (lane, until_ns) in [(lane, end_ns)].into_iter().chain(emptied) {
                lanes[lane] = until_ns;
                rooms.set(lane, until_ns);
            }
        }
        assert!(lanes.len() > 64);
    }
}
