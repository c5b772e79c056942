//! Rewrites what Ballista cannot run, or would get wrong.

use std::collections::HashMap;
use std::sync::Arc;

use datafusion::catalog::Session;
use datafusion::common::tree_node::{Transformed, TreeNode, TreeNodeRecursion};
use datafusion::common::{Result, ScalarValue, exec_err};
use datafusion::logical_expr::expr_rewriter::NamePreserver;
use datafusion::logical_expr::{Expr, JoinType, LogicalPlan, lit};
use datafusion::physical_plan::coalesce_partitions::CoalescePartitionsExec;
use datafusion::physical_plan::collect;
use datafusion::physical_plan::joins::NestedLoopJoinExec;
use datafusion::physical_plan::limit::GlobalLimitExec;

use crate::Plan;

/// Runs the scalar subqueries that the optimizer could not turn into joins, and puts in their values.
pub(crate) async fn inline_subqueries(plan: &LogicalPlan, state: &dyn Session) -> Result<LogicalPlan> {
    let mut subqueries = Vec::new();
    plan.apply(|node| {
        node.apply_expressions(|expression| {
            expression.apply(|part| {
                if let Expr::ScalarSubquery(it) = part
                    && it.outer_ref_columns.is_empty()
                {
                    subqueries.push(it.subquery.clone());
                }
                Ok(TreeNodeRecursion::Continue)
            })
        })
    })?;
    let mut values = HashMap::new();
    for subquery in subqueries {
        if !values.contains_key(&subquery) {
            values.insert(subquery.clone(), value_of(&subquery, state).await?);
        }
    }
    let inline = |part: Expr| match &part {
        Expr::ScalarSubquery(it) if let Some(value) = values.get(&it.subquery) => {
            Ok(Transformed::yes(lit(value.clone())))
        }
        _ => Ok(Transformed::no(part)),
    };
    let inlined = plan.clone().transform_up(|node| {
        let names = NamePreserver::new(&node);
        node.map_expressions(|expression| {
            let name = names.save(&expression);
            Ok(expression.transform_up(inline)?.update_data(|it| name.restore(it)))
        })
    });
    Ok(inlined?.data)
}

async fn value_of(subquery: &LogicalPlan, state: &dyn Session) -> Result<ScalarValue> {
    let batches = collect(state.create_physical_plan(subquery).await?, state.task_ctx()).await?;
    let mut rows = batches.iter().flat_map(|batch| (0..batch.num_rows()).map(|row| (batch.column(0), row)));
    match (rows.next(), rows.next()) {
        (None, _) => subquery.schema().field(0).data_type().try_into(),
        (Some((column, row)), None) => ScalarValue::try_from_array(column, row),
        _ => exec_err!("a scalar subquery returned more than one row"),
    }
}

/// The parts of a nested-loop join note in shared memory which left rows have matched. Ballista would
/// spread them over tasks, and each would emit the rows that it alone has not matched.
pub(crate) fn join_loops_in_one_task(node: Plan) -> Result<Transformed<Plan>> {
    use JoinType::{Full, Left, LeftAnti, LeftMark, LeftSemi};
    match node.downcast_ref::<NestedLoopJoinExec>() {
        Some(join) if matches!(join.join_type(), Left | Full | LeftSemi | LeftAnti | LeftMark) => {
            // The scheduler removes a merge that nothing requires. This limit drops no row, but requires it.
            let merged = Arc::new(CoalescePartitionsExec::new(join.right().clone()));
            let right = Arc::new(GlobalLimitExec::new(merged, 0, None));
            let (left, filter) = (join.left().clone(), join.filter().cloned());
            let projection = join.projection().as_deref().map(<[usize]>::to_vec);
            let join = NestedLoopJoinExec::try_new(left, right, filter, join.join_type(), projection)?;
            Ok(Transformed::yes(Arc::new(join)))
        }
        _ => Ok(Transformed::no(node)),
    }
}
