//! How much each collective moved, and how long each task's data was under way.

use foldhash::{HashMap, HashSet};
use npulake_format::hccl::element_bytes;
use npulake_schemas::{CommOp, CommTask, Texts};

/// After its payloads, a send notifies the peer and waits for the answer.
const TASKS_TO_CONFIRM_A_SEND: usize = 2;
/// A collective does so twice, as it ends on a barrier.
const TASKS_TO_CONFIRM_A_COLLECTIVE: usize = 4;

/// Sets `size_bytes` and `transfer_ns`, which stays null for an RDMA payload that nothing confirms.
pub(super) fn measure(ops: &mut [CommOp], tasks: &mut [CommTask], texts: &Texts) {
    for op in &mut *ops {
        op.size_bytes = op.dtype.and_then(|dtype| element_bytes(&texts[dtype])?.checked_mul(op.element_count?));
    }

    let [payload, notice] = ["RDMA_SEND_PAYLOAD", "RDMA_SEND_NOTIFY"].map(|name| Some(texts.intern(name)));
    let mut senders = HashSet::default();
    for task in tasks.iter_mut() {
        let moves_data = task.size_bytes.is_some_and(|bytes| bytes > 0) && ![payload, notice].contains(&task.rdma_type);
        task.transfer_ns = moves_data.then_some(task.duration_ns);
        senders.extend(task.comm_op_id.filter(|_| task.rdma_type == payload));
    }

    let senders = ops.iter().filter(|op| senders.contains(&op.comm_op_id));
    let confirming: HashMap<i64, usize> =
        senders.map(|op| (op.comm_op_id, confirming_tasks(&texts[op.name]))).collect();
    let mut lanes: Vec<(usize, &mut CommTask)> =
        tasks.iter_mut().filter_map(|task| Some((*confirming.get(&task.comm_op_id?)?, task))).collect();
    lanes.sort_by_key(|(_, task)| (task.comm_op_id, task.plane_id, task.start_ns));
    for lane in lanes.chunk_by_mut(|(_, a), (_, b)| (a.comm_op_id, a.plane_id) == (b.comm_op_id, b.plane_id)) {
        let mut first = 0;
        while first < lane.len() {
            let end = first + lane[first..].iter().take_while(|(_, task)| task.rdma_type == payload).count();
            let confirmation = lane.get(end + lane[first].0 - 1).filter(|_| end > first);
            if let Some(confirmed_ns) = confirmation.map(|(_, task)| task.end_ns) {
                let span_ns = confirmed_ns.saturating_sub(lane[first].1.start_ns);
                share(span_ns, &mut lane[first..end]);
            }
            first = end + 1;
        }
    }
}

fn confirming_tasks(operator: &str) -> usize {
    let name = operator.to_lowercase();
    if name.contains("send") || name.contains("receive") {
        TASKS_TO_CONFIRM_A_SEND
    } else {
        TASKS_TO_CONFIRM_A_COLLECTIVE
    }
}

/// Divides a time among payloads by their size, so that the shares add up to it exactly.
fn share(mut span_ns: i64, payloads: &mut [(usize, &mut CommTask)]) {
    let weight = |task: &CommTask| i128::from(task.size_bytes.unwrap_or(0).max(1));
    let mut total: i128 = payloads.iter().map(|(_, task)| weight(task)).sum();
    for (_, task) in payloads {
        let own_ns = (i128::from(span_ns) * weight(task) / total) as i64;
        (span_ns, total) = (span_ns - own_ns, total - weight(task));
        task.transfer_ns = Some(own_ns);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PAYLOAD: Option<&str> = Some("RDMA_SEND_PAYLOAD");
    const NOTICE: Option<&str> = Some("RDMA_SEND_NOTIFY");

    /// The transfer times of tasks of (plane, RDMA type, bytes), which start every 100 ns and last 10.
    fn transfers(operator: &str, tasks: &[(i32, Option<&str>, i64)]) -> Vec<Option<i64>> {
        let texts = Texts::default();
        let task = |(&(plane, rdma_type, bytes), at): (&(i32, Option<&str>, i64), i64)| CommTask {
            comm_op_id: Some(7),
            start_ns: 100 * at,
            end_ns: 100 * at + 10,
            duration_ns: 10,
            plane_id: Some(plane),
            rdma_type: rdma_type.map(|it| texts.intern(it)),
            size_bytes: Some(bytes),
            ..CommTask::default()
        };
        let mut tasks: Vec<_> = tasks.iter().zip(0..).map(task).collect();
        measure(&mut [CommOp { comm_op_id: 7, name: texts.intern(operator), ..CommOp::default() }], &mut tasks, &texts);
        tasks.iter().map(|task| task.transfer_ns).collect()
    }

    #[test]
    fn a_payload_is_under_way_until_its_own_plane_confirms_it() {
        let tasks = [(0, PAYLOAD, 64), (1, None, 8), (0, NOTICE, 4), (0, None, 0), (0, NOTICE, 4), (0, None, 0)];
        assert_eq!(transfers("hcom_batchSendRecv_", &tasks), [Some(310), Some(10), None, None, None, None]);
        assert_eq!(transfers("hcom_allReduce_", &tasks)[0], Some(510));
        assert_eq!(transfers("hcom_allReduce_", &tasks[..5])[0], None);
    }

    proptest! {
        #[test]
        fn payloads_posted_together_share_the_whole_time(sizes in prop::collection::vec(0..i64::MAX, 1..9)) {
            let payloads = sizes.iter().map(|&bytes| (0, PAYLOAD, bytes));
            let tasks: Vec<_> = payloads.chain([(0, NOTICE, 4), (0, None, 0)]).collect();
            let total: i64 = transfers("hcom_send_", &tasks).into_iter().flatten().sum();
            prop_assert_eq!(total, 100 * (sizes.len() as i64 + 1) + 10);
        }
    }
}
