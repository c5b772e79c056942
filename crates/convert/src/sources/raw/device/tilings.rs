//! Block counts that only the device knows.

use foldhash::HashMap;

use super::firmware::Tiling;
use crate::activity::{Activity, Id, Operator};
use crate::sources::raw::Device;

/// Gives each kernel that was tiled on the device the block counts reported nearest to its run.
pub(super) fn apply(device: &Device, tilings: &[Tiling], activity: &mut Activity) {
    if tilings.is_empty() {
        return;
    }
    let Activity { tasks, operators, .. } = activity;
    let mut tiled: HashMap<Operator, Id<Operator>> = HashMap::default();
    for task in tasks.iter_mut().filter(|task| task.device == device.id) {
        let run = (device.as_recorded(task.key.whole()), task.batch);
        let later = tilings.partition_point(|it| ((it.key, it.batch), it.time) < (run, task.end));
        let around = tilings[later.saturating_sub(1)..].iter().take(2).filter(|it| (it.key, it.batch) == run);
        let nearest = around.min_by_key(|it| it.time.abs_diff(it.time.clamp(task.start, task.end)));
        if let Some((tiling, operator)) = nearest.zip(task.operator) {
            let blocks = u32::from(tiling.block_count);
            let mix_block_count = Some(blocks * u32::from(tiling.mix_ratio));
            let operator = Operator { block_count: Some(blocks), mix_block_count, ..operators[operator] };
            task.operator = Some(*tiled.entry(operator).or_insert_with(|| Id::push(operators, operator)));
        }
    }
}
