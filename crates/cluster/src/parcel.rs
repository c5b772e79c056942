//! Sends deep plans. Protobuf's decoder refuses messages that nest a hundred deep, as the plan of
//! `findings` does. So each stage travels as opaque bytes inside the one above, and is decoded on its own.

use std::fmt;
use std::sync::Arc;

use ballista_core::serde::BallistaPhysicalExtensionCodec;
use datafusion::common::tree_node::{Transformed, TreeNodeRecursion};
use datafusion::common::{Result, internal_err};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::coalesce_partitions::CoalescePartitionsExec;
use datafusion::physical_plan::repartition::RepartitionExec;
use datafusion::physical_plan::{DisplayAs, DisplayFormatType, ExecutionPlan, PhysicalExpr, PlanProperties};
use datafusion_proto::physical_plan::{AsExecutionPlan, PhysicalExtensionCodec, PhysicalProtoConverterExtension};
use datafusion_proto::protobuf::PhysicalPlanNode;

use crate::Plan;

/// Starts a parcel's bytes. None of Ballista's messages starts so, as there is no field 0.
const MARK: u8 = 0;

/// Packs the plan below a node, if a stage ends there.
pub(crate) fn pack(node: Plan) -> Result<Transformed<Plan>> {
    Ok(match node.is::<RepartitionExec>() || node.is::<CoalescePartitionsExec>() {
        true => Transformed::yes(Arc::new(Parcel(node))),
        false => Transformed::no(node),
    })
}

/// Ballista's codec, which also writes parcels and reads them as their content.
#[derive(Debug, Default)]
pub(crate) struct Codec(BallistaPhysicalExtensionCodec);

impl PhysicalExtensionCodec for Codec {
    fn try_decode(
        &self,
        bytes: &[u8],
        inputs: &[Plan],
        context: &TaskContext,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<Plan> {
        match bytes {
            [MARK, content @ ..] => PhysicalPlanNode::try_decode(content)?.try_into_physical_plan(context, self),
            _ => self.0.try_decode(bytes, inputs, context, converter),
        }
    }

    fn try_encode(
        &self,
        node: Plan,
        bytes: &mut Vec<u8>,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<()> {
        let Some(Parcel(content)) = node.downcast_ref() else { return self.0.try_encode(node, bytes, converter) };
        bytes.push(MARK);
        converter.execution_plan_to_proto(content, self)?.try_encode(bytes)
    }
}

/// A plan that passes for a leaf.
#[derive(Debug)]
struct Parcel(Plan);

impl DisplayAs for Parcel {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl ExecutionPlan for Parcel {
    fn name(&self) -> &str {
        "Parcel"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.0.properties()
    }

    fn children(&self) -> Vec<&Plan> {
        Vec::new()
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(self: Arc<Self>, _: Vec<Plan>) -> Result<Plan> {
        Ok(self)
    }

    fn execute(&self, _: usize, _: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        internal_err!("a parcel is only for sending")
    }
}
