//! Plans queries here, and runs them there.

use std::sync::Arc;

use anyhow::Context;
use async_trait::async_trait;
use ballista_core::execution_plans::execute_physical_plan;
use ballista_core::extension::SessionConfigExt;
use ballista_core::optimizer::with_ballista_optimizer_rules;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::Result;
use datafusion::common::tree_node::TreeNode;
use datafusion::datasource::physical_plan::ParquetSource;
use datafusion::datasource::source::DataSourceExec;
use datafusion::error::DataFusionError;
use datafusion::execution::context::QueryPlanner;
use datafusion::execution::{SendableRecordBatchStream, SessionStateBuilder, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::recursive_query::RecursiveQueryExec;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::{PartitionStream, StreamingTableExec};
use datafusion::physical_planner::{DefaultPhysicalPlanner, PhysicalPlanner};
use datafusion_proto::protobuf::PhysicalPlanNode;
use futures::{TryStreamExt, stream};
use npulake::Session;
use npulake::query::RemotePlans;

use crate::listen::scheduler_address;
use crate::{MAX_MESSAGE_BYTES, Plan, parcel, rewrite};

const DEFAULT_PARTITIONS: u16 = 16;

/// Makes a session and its clones run their queries on the scheduler at `url`, such as
/// `http://localhost:50050`. With `?partitions=N`, each stage has that many parts.
/// Nothing is sent before the first query.
pub fn connect(session: &Session, url: &str) -> anyhow::Result<()> {
    let (host, port) = scheduler_address(url)?;
    let state = session.context().state();
    let config = (state.config().clone().upgrade_for_ballista())
        .with_extension(Arc::new(RemotePlans))
        .with_target_partitions(partitions(url)?.into())
        .with_ballista_grpc_client_max_message_size(MAX_MESSAGE_BYTES as usize)
        // Ballista turns this off, which would give results other types than they have locally.
        .set_bool("datafusion.sql_parser.map_string_types_to_utf8view", true);
    let rules = with_ballista_optimizer_rules(state.optimizers());
    let connected = SessionStateBuilder::new_from_existing(state)
        .with_config(config)
        .with_optimizer_rules(rules)
        .with_query_planner(Arc::new(Planner { scheduler: format!("http://{host}:{port}") }))
        .build();
    *session.context().state_ref().write() = connected;
    Ok(())
}

fn partitions(url: &str) -> anyhow::Result<u16> {
    let Some((_, query)) = url.split_once('?') else { return Ok(DEFAULT_PARTITIONS) };
    let count = query.strip_prefix("partitions=").and_then(|count| count.parse().ok());
    count.filter(|&count| count > 0).context("a scheduler's URL can end only in ?partitions=N, with N from 1 to 65535")
}

#[derive(Debug)]
struct Planner {
    scheduler: String,
}

#[async_trait]
impl QueryPlanner for Planner {
    async fn create_physical_plan(
        &self,
        logical: &LogicalPlan,
        state: &dyn datafusion::catalog::Session,
    ) -> Result<Plan> {
        let logical = rewrite::inline_subqueries(logical, state).await?;
        let plan = DefaultPhysicalPlanner::default().create_physical_plan(&logical, state).await?;
        // What these write or measure belongs on this machine, and Ballista has no recursion.
        let is_local = matches!(logical, LogicalPlan::Copy(_) | LogicalPlan::Dml(_) | LogicalPlan::Analyze(_));
        if is_local
            || plan.exists(|node| Ok(node.is::<RecursiveQueryExec>()))?
            || !plan.exists(|node| Ok(reads_parquet(node.as_ref())))?
        {
            return Ok(plan);
        }
        let plan = plan.transform_up(rewrite::join_loops_in_one_task)?.data.transform_up(parcel::pack)?.data;
        let schema = plan.schema();
        let job = Job { scheduler: self.scheduler.clone(), schema: schema.clone(), plan };
        Ok(Arc::new(StreamingTableExec::try_new(schema, vec![Arc::new(job)], None, [], false, None)?))
    }
}

fn reads_parquet(node: &dyn ExecutionPlan) -> bool {
    node.downcast_ref::<DataSourceExec>().is_some_and(|scan| scan.downcast_to_file_source::<ParquetSource>().is_some())
}

/// The rows of a plan, which is submitted when the first is asked for.
#[derive(Debug)]
struct Job {
    scheduler: String,
    schema: SchemaRef,
    plan: Plan,
}

impl PartitionStream for Job {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn execute(&self, context: Arc<TaskContext>) -> SendableRecordBatchStream {
        let (url, plan) = (self.scheduler.clone(), self.plan.clone());
        let submit = async move {
            let (config, codec) = (context.session_config().clone(), parcel::Codec::default());
            let (ballista, id) = (config.ballista_config(), context.session_id());
            execute_physical_plan::<PhysicalPlanNode>(url, &ballista, plan, &codec, id, config).await
        };
        let url = self.scheduler.clone();
        let rows = stream::once(submit).try_flatten().map_err(move |error| {
            DataFusionError::External(format!("the query failed on the cluster at {url}: {}", error.message()).into())
        });
        Box::pin(RecordBatchStreamAdapter::new(self.schema.clone(), rows))
    }
}
