//! The rows behind the two files.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use npulake_query::Session;

use super::operator::{Action, Medium, Operator, Task, Times, Traffic, Transfer};
use crate::Result;
use crate::cells::Cell;
use crate::rows::{each_row, rows};

const STEPS: &str = "
    SELECT concat('step', step_id), min(start_ns), max(end_ns)
    FROM _vendor_steps
    GROUP BY step_id
    ORDER BY min(host_start_ns)";

const OPERATORS: &str = "SELECT comm_op_id, name, group_id, start_ns FROM comm_ops";

const TASKS: &str = "
    SELECT
        comm_op_id, plane_id, start_ns, end_ns, CAST(is_master AS INT),
        CASE
            WHEN rdma_type = 'RDMA_SEND_PAYLOAD' THEN CASE WHEN transfer_ns IS NOT NULL THEN 'RDMA' END
            WHEN transport_type = 'SDMA' AND name IN ('Memcpy', 'Reduce_Inline') THEN coalesce(link_type, '')
            WHEN name = 'Notify_Wait' THEN 'wait'
        END,
        local_rank, remote_rank, size_bytes, coalesce(transfer_ns, duration_ns)
    FROM comm_tasks
    WHERE comm_op_id IS NOT NULL AND plane_id IS NOT NULL
    ORDER BY comm_op_id, plane_id, start_ns, task_uid";

pub(super) struct Step {
    pub name: String,
    pub span: RangeInclusive<i64>,
}

/// The steps' ranges on the device. A capture without steps is one step without a number.
pub(super) async fn steps(session: &Session) -> Result<Vec<Step>> {
    let mut steps =
        rows(session, STEPS, |[name, start, end]| Step { name: text(name), span: integer(start)..=integer(end) })
            .await?;
    steps.extend(steps.is_empty().then(|| Step { name: "step".into(), span: i64::MIN..=i64::MAX }));
    Ok(steps)
}

/// The operators whose tasks are known, by start.
pub(super) async fn operators(session: &Session) -> Result<Vec<Operator>> {
    let operator = |[id, name, group, start]: [Cell; 4]| {
        let (name, group, start_ns) = (text(name), text(group), integer(start));
        (integer(id), Operator { name, group, start_ns, times: Times::default(), transfers: Vec::new() })
    };
    let mut unmeasured = BTreeMap::from_iter(rows(session, OPERATORS, operator).await?);
    if unmeasured.is_empty() {
        return Ok(Vec::new());
    }

    // Only one operator's tasks are in memory at a time.
    let (mut operators, mut tasks) = (Vec::new(), Vec::<Task>::new());
    let mut measure = |tasks: &mut Vec<Task>| {
        if let Some(mut operator) = tasks.first().and_then(|task| unmeasured.remove(&task.op)) {
            operator.measure(tasks);
            operators.push(operator);
        }
        tasks.clear();
    };
    each_row(session, TASKS, |row| {
        let task = task(row);
        if tasks.first().is_some_and(|first| first.op != task.op) {
            measure(&mut tasks);
        }
        tasks.push(task);
        Ok(())
    })
    .await?;
    measure(&mut tasks);
    operators.sort_by_key(|operator| operator.start_ns);
    Ok(operators)
}

fn task([op, plane, start, end, is_master, action, local, remote, bytes, nanos]: [Cell; 10]) -> Task {
    let link = local.integer().map(|local| (local, remote.integer().unwrap_or(local)));
    let traffic = Traffic { bytes: integer(bytes) as f64, nanos: integer(nanos) as f64 };
    let over = |medium| Action::Move(Transfer { medium, link, traffic });
    let action = match action.text() {
        None => Action::Other,
        Some("wait") => Action::Wait,
        Some("RDMA") => over(Medium::Rdma),
        Some("HCCS" | "HCCS_SW") => over(Medium::Hccs),
        Some("PCIE") => over(Medium::Pcie),
        Some("SIO") => over(Medium::Sio),
        Some("ON_CHIP") => over(Medium::Local),
        Some(_) => over(Medium::Other),
    };
    let [op, plane, start_ns, end_ns, is_master] = [op, plane, start, end, is_master].map(integer);
    Task { op, plane, start_ns, end_ns, is_master: is_master != 0, action }
}

fn integer(cell: Cell) -> i64 {
    cell.integer().unwrap_or(0)
}

fn text(cell: Cell) -> String {
    cell.text().unwrap_or("N/A").into()
}
