//! `chain_offsets(node, other, difference, uncertainty)`: each row says that `node` is `difference`
//! ahead of `other`. The result is how far `node` is ahead of the lowest node of all, along the
//! least uncertain chain of rows; null if there is none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int64Array};
use datafusion::arrow::datatypes::DataType::Int64;
use datafusion::logical_expr::WindowUDF;

use super::{complete_rows, integers, over_partition};

pub(super) fn function() -> WindowUDF {
    over_partition("chain_offsets", vec![Int64; 4], Int64, evaluate)
}

fn evaluate(columns: &[ArrayRef]) -> ArrayRef {
    let mut neighbours: BTreeMap<i64, Vec<(i64, i64, i64)>> = BTreeMap::new();
    for row in complete_rows(columns) {
        let [node, other, difference, uncertainty] = [0, 1, 2, 3].map(|index| integers(&columns[index]).value(row));
        neighbours.entry(other).or_default().push((node, difference, uncertainty));
        neighbours.entry(node).or_default().push((other, difference.wrapping_neg(), uncertainty));
    }

    let mut offsets: HashMap<i64, i64> = HashMap::new();
    let mut nearest: BinaryHeap<_> = neighbours.keys().take(1).map(|&lowest| Reverse((0i64, lowest, 0i64))).collect();
    while let Some(Reverse((so_far, node, offset))) = nearest.pop() {
        if offsets.contains_key(&node) {
            continue;
        }
        offsets.insert(node, offset);
        for &(next, difference, uncertainty) in &neighbours[&node] {
            nearest.push(Reverse((so_far.saturating_add(uncertainty), next, offset.wrapping_add(difference))));
        }
    }
    Arc::new(integers(&columns[0]).iter().map(|node| offsets.get(&node?).copied()).collect::<Int64Array>())
}
