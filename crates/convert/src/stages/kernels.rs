//! The tasks that compute: `kernels`.

use foldhash::HashMap;
use npulake_schemas::{Kernel, Text};

use crate::activity::{Activity, Pipe, Pmu};
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    let kernels: Vec<_> =
        activity.tasks.iter().enumerate().filter_map(|(index, task)| Some((index as u32, task.operator?))).collect();
    let modules = modules(activity);
    let unmeasured = Pmu::default();
    out.write(kernels.len(), |row| {
        let (index, operator) = kernels[row];
        let (task, operator) = (&activity.tasks[index as usize], &activity.operators[operator]);
        let Pmu { cube, vector, cube_utilization } = task.pmu.map_or(&unmeasured, |id| &activity.pmu[id]);
        let torch_op = task.call.and_then(|call| activity.operator_behind(call));
        Kernel {
            device_id: task.device.into(),
            task_uid: index.into(),
            start_ns: task.start,
            end_ns: task.end,
            duration_ns: task.end - task.start,
            stream_id: task.key.stream().map(i32::from),
            task_id: task.key.task().map(i64::from),
            context_id: task.key.context().map(i32::from),
            name: operator.name,
            op_type: operator.op_type,
            core_type: operator.core_type,
            is_described: operator.is_described,
            is_communication: operator.is_communication,
            is_static: operator.is_static,
            hf32_eligible: operator.hf32_eligible,
            block_count: operator.block_count.map(|count| count as i32),
            mix_block_count: operator.mix_block_count.map(|count| count as i32),
            input_shapes: operator.inputs.map(|tensors| tensors.shapes),
            input_dtypes: operator.inputs.map(|tensors| tensors.dtypes),
            input_formats: operator.inputs.map(|tensors| tensors.formats),
            output_shapes: operator.outputs.map(|tensors| tensors.shapes),
            output_dtypes: operator.outputs.map(|tensors| tensors.dtypes),
            output_formats: operator.outputs.map(|tensors| tensors.formats),
            attributes: operator.attributes,
            model_id: task.model.map(i64::from),
            call_id: task.call.map(i64::from),
            launch_ns: task.call.map(|call| activity.calls[call].start),
            torch_op_id: torch_op.map(i64::from),
            torch_op: torch_op.map(|op| activity.torch_ops[op].name),
            module: torch_op.and_then(|op| modules[op.index()]),
            step_id: task.step.map(i64::from),
            aic_cycles: cube.cycles,
            aic_time_ns: cube.time_ns,
            aic_vec_ratio: cube.busy[Pipe::Vec as usize],
            aic_mac_ratio: cube.busy[Pipe::Mac as usize],
            aic_scalar_ratio: cube.busy[Pipe::Scalar as usize],
            aic_mte1_ratio: cube.busy[Pipe::Mte1 as usize],
            aic_mte2_ratio: cube.busy[Pipe::Mte2 as usize],
            aic_mte3_ratio: cube.busy[Pipe::Mte3 as usize],
            aic_fixpipe_ratio: cube.busy[Pipe::Fixpipe as usize],
            aic_icache_miss_rate: cube.icache_miss_rate,
            aiv_cycles: vector.cycles,
            aiv_time_ns: vector.time_ns,
            aiv_vec_ratio: vector.busy[Pipe::Vec as usize],
            aiv_scalar_ratio: vector.busy[Pipe::Scalar as usize],
            aiv_mte2_ratio: vector.busy[Pipe::Mte2 as usize],
            aiv_mte3_ratio: vector.busy[Pipe::Mte3 as usize],
            aiv_icache_miss_rate: vector.icache_miss_rate,
            cube_utilization: *cube_utilization,
        }
    });
}

/// The module that each torch operator works for. The backward pass runs outside all modules, so its
/// operators take that of the forward operator with their sequence number.
fn modules(activity: &Activity) -> Vec<Option<Text>> {
    let mut forward: HashMap<u32, Option<Text>> = HashMap::default();
    let mut modules: Vec<Option<Text>> = Vec::with_capacity(activity.torch_ops.len());
    for (op, links) in activity.torch_ops.iter().zip(&activity.links.ops) {
        let is_backward = op.forward_thread.is_some_and(|thread| thread != 0);
        let mut module = links.module;
        match op.sequence_number {
            Some(number) if is_backward => module = module.or_else(|| *forward.get(&number)?),
            Some(number) => drop(forward.insert(number, module)),
            None => {}
        }
        modules.push(module.or_else(|| *modules.get(op.parent?.index())?));
    }
    modules
}
