//! Keeps DataFusion from using what it believes about the keys of a result.
//!
//! In version 55, a key of a grouped side of a join is still taken for a key once the join is grouped
//! by it and by more. Plans then lose a `DISTINCT`, a join, or columns of a `GROUP BY` or an
//! `ORDER BY`, and give wrong rows. So these functional dependencies are dropped wherever they
//! would be read: as a relation enters a `FROM`, and before the optimizer's rules that go by them.

use std::cell::Cell;
use std::sync::Arc;

use datafusion::common::tree_node::{Transformed, TreeNode, TreeNodeRecursion};
use datafusion::common::{DFSchema, FunctionalDependencies, Result};
use datafusion::execution::SessionStateBuilder;
use datafusion::logical_expr::planner::{PlannedRelation, RelationPlanner, RelationPlannerContext, RelationPlanning};
use datafusion::logical_expr::{Distinct, LogicalPlan};
use datafusion::optimizer::{ApplyOrder, Optimizer, OptimizerConfig, OptimizerRule};
use datafusion::sql::sqlparser::ast::TableFactor;

/// The rules that read dependencies. `eliminate_join` does too, right after the first.
const READERS: [&str; 3] = ["replace_distinct_aggregate", "eliminate_duplicated_expr", "optimize_projections"];

thread_local! {
    /// DataFusion offers a relation again when it is asked to plan it itself.
    static IS_HANDED_BACK: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn ignored_by(state: SessionStateBuilder) -> SessionStateBuilder {
    let rules = Optimizer::new().rules.into_iter().flat_map(|rule| {
        let before = READERS.contains(&rule.name()).then(|| Arc::new(Forget) as _);
        before.into_iter().chain([rule])
    });
    state.with_relation_planners(vec![Arc::new(Forget)]).with_optimizer_rules(rules.collect())
}

#[derive(Debug)]
struct Forget;

impl RelationPlanner for Forget {
    fn plan_relation(
        &self,
        relation: TableFactor,
        context: &mut dyn RelationPlannerContext,
    ) -> Result<RelationPlanning> {
        if IS_HANDED_BACK.replace(!IS_HANDED_BACK.get()) {
            return Ok(RelationPlanning::Original(relation.into()));
        }
        let plan = context.plan(relation)?.transform_down(|node| match has_dependencies(&node) {
            true => forget(node).map(Transformed::yes),
            false => Ok(Transformed::new(node, false, TreeNodeRecursion::Jump)),
        });
        Ok(RelationPlanning::Planned(PlannedRelation::new(plan?.data, None).into()))
    }
}

impl OptimizerRule for Forget {
    fn name(&self) -> &str {
        "forget_dependencies"
    }

    fn apply_order(&self) -> Option<ApplyOrder> {
        Some(ApplyOrder::TopDown)
    }

    fn rewrite(&self, node: LogicalPlan, _: &dyn OptimizerConfig) -> Result<Transformed<LogicalPlan>> {
        if has_dependencies(&node) { forget(node).map(Transformed::yes) } else { Ok(Transformed::no(node)) }
    }
}

fn has_dependencies(node: &LogicalPlan) -> bool {
    !node.schema().functional_dependencies().is_empty()
}

fn forget(mut node: LogicalPlan) -> Result<LogicalPlan> {
    let schema = match &mut node {
        LogicalPlan::Aggregate(it) => &mut it.schema,
        LogicalPlan::Distinct(Distinct::On(it)) => &mut it.schema,
        LogicalPlan::Join(it) => &mut it.schema,
        LogicalPlan::Projection(it) => &mut it.schema,
        LogicalPlan::SubqueryAlias(it) => &mut it.schema,
        LogicalPlan::Union(it) => &mut it.schema,
        LogicalPlan::Unnest(it) => &mut it.schema,
        LogicalPlan::Window(it) => &mut it.schema,
        // The others have their input's schema, or a table's own keys.
        _ => return Ok(node),
    };
    *schema = DFSchema::clone(schema).with_functional_dependencies(FunctionalDependencies::empty())?.into();
    Ok(node)
}
