//! Decides what a launched task computes, if anything.

use itertools::Itertools;
use npulake_format::host::{Level, TaskTrack, core_type_of};
use npulake_schemas::{Text, Texts};

use super::CallTree;
use super::call_tree::Enclosing;
use super::captured::CapturedGraphs;
use super::descriptions::Descriptions;
use super::launches::{Launch, Work};
use super::tensors::Signatures;
use crate::activity::{Call, Id, Operator, TaskKey};
use crate::sources::raw::Recording;

/// The runtime's task types that launch a kernel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum KernelKind {
    /// Runs on the named kind of AI Core, perhaps as FFTS+ contexts.
    AiCore(&'static str),
    AiCpu,
    FftsPlus,
    Other,
}

impl KernelKind {
    fn of(runtime_type: &str) -> Option<Self> {
        Some(match (core_type_of(runtime_type), runtime_type) {
            (Some("AI_CPU"), _) => Self::AiCpu,
            (Some(core_type), _) => Self::AiCore(core_type),
            (None, "FFTS_PLUS") => Self::FftsPlus,
            (None, other) => (other == "STARS_COMMON" || other.starts_with("KERNEL")).then_some(Self::Other)?,
        })
    }
}

/// One per thread.
pub(super) struct Classifier<'a> {
    pub recording: &'a Recording,
    pub tree: &'a CallTree<'a>,
    pub descriptions: &'a Descriptions,
    pub captured: &'a CapturedGraphs,
    pub texts: &'a Texts,
    pub signatures: Signatures<'a>,
}

impl Classifier<'_> {
    pub fn launch(&mut self, device: u16, track: &TaskTrack) -> (Launch, Option<Work>) {
        let (dictionary, texts, calls) = (&self.recording.dictionary, self.texts, self.tree.calls);
        let runtime_type = dictionary.type_name(Level::RUNTIME, track.runtime_type as u32, texts);
        let binary_name = dictionary.text(track.kernel_name, texts);
        let (task, batch) = match self.recording.chip.has_wide_task_ids() {
            true => (track.wide_task(), 0),
            false => (track.task.into(), track.batch.into()),
        };
        let key = TaskKey::new(track.stream, task, None);
        let around = self.tree.around(track.header);
        let compiled = around.model.and_then(|model| texts[calls[model].item?].parse().ok());
        let mut model = compiled.or_else(|| self.captured.model(device, track.stream, track.header.stamp));

        let kind = KernelKind::of(&texts[runtime_type]);
        // HCCL launches its FFTS+ graphs as operators do, but they compute nothing.
        let kind = kind.filter(|&kind| kind != KernelKind::FftsPlus || around.communication.is_none());
        let node = around.node.filter(|&node| kind.is_some() && self.launches_operator(&calls[node]));
        let work = kind.and_then(|kind| match node {
            Some(node) => self.operator_work(kind, node, around),
            None => {
                let captured = self.captured.operator(device, key, model);
                model = captured.map(|(model, _)| model).or(model);
                self.bare_work(kind, binary_name, captured.map(|(_, operator)| operator))
            }
        });

        let launch = Launch {
            stamp: track.header.stamp,
            thread: track.header.thread,
            device,
            key,
            batch,
            runtime_type,
            binary_name,
            model,
            call: node.or(around.communication.and(around.node)).or(around.innermost),
            communication: around.communication,
            work: None,
        };
        (launch, work.map(|work| self.completed(work, track, &texts[runtime_type])))
    }

    /// Adds what the task's own record knows.
    fn completed(&self, Work { mut operator, mut contexts }: Work, track: &TaskTrack, runtime_type: &str) -> Work {
        let texts = self.texts;
        operator.is_communication = operator.name.is_some_and(|name| Operator::names_communication(&texts[name]));
        if runtime_type == "KERNEL_SIMT" {
            let dimensions = track.simt_dimensions().map(|both| both.map(|it| texts.intern(&it.iter().join(","))));
            (operator.simt_grid, operator.simt_block) = dimensions.map(<(_, _)>::from).unzip();
        } else if let Some((blocks, mix_blocks)) = track.blocks() {
            (operator.block_count, operator.mix_block_count) = (Some(blocks), Some(mix_blocks));
        }
        if self.recording.chip.has_wide_task_ids() {
            contexts = None;
        }
        Work { operator, contexts }
    }

    fn launches_operator(&self, node: &Call) -> bool {
        &self.texts[node.name] != "step_info" && node.item.is_none_or(|name| !self.texts[name].starts_with("Lccl"))
    }

    /// A kernel that was launched as an operator.
    fn operator_work(&mut self, kind: KernelKind, node: Id<Call>, around: Enclosing) -> Option<Work> {
        let contexts =
            self.descriptions.contexts(node).filter(|_| matches!(kind, KernelKind::AiCore(_) | KernelKind::FftsPlus));
        let described = self.descriptions.operator(node, &mut self.signatures);
        let hccl_name = around.communication.map(|call| self.tree.calls[call].name);
        let name = described
            .and_then(|it| it.name)
            .or(contexts.and_then(|it| it.operator))
            .or(hccl_name)
            .or(self.tree.calls[node].item);

        let operator = match described {
            _ if self.recording.is_level_0 => Operator { name, is_described: true, ..Operator::default() },
            // That describes a whole FFTS+ graph, and not its kernels.
            Some(it) if it.core_type.is_some_and(|core| &self.texts[core] == "FFTS_PLUS") => return None,
            None if hccl_name.is_none() => self.undescribed(kind, name)?,
            _ => {
                let it = described.unwrap_or_default();
                let core_type = self.core_type(kind, it.core_type, hccl_name.is_some());
                Operator { name: hccl_name.or(name), core_type, is_described: true, ..it }
            }
        };
        Some(Work { operator, contexts: contexts.map(|it| it.ids.clone()).filter(|ids| !ids.is_empty()) })
    }

    /// A collective's description is that of the whole, and says nothing of where its kernels run.
    fn core_type(&self, kind: KernelKind, described: Option<Text>, is_step_of_collective: bool) -> Option<Text> {
        let corrected = match (kind, is_step_of_collective) {
            (KernelKind::AiCpu, true) => "HCCL_AI_CPU",
            (KernelKind::AiCore("AI_CORE"), true) => "COMMUNICATION",
            (KernelKind::AiCpu, false) if &self.texts[described?] == "COMMUNICATION" => "AI_CPU",
            _ => return described,
        };
        Some(self.texts.intern(corrected))
    }

    /// A kernel that was launched directly, and so has at most a name, unless a graph captured it.
    fn bare_work(&self, kind: KernelKind, name: Option<Text>, captured: Option<Operator>) -> Option<Work> {
        let core_type = match kind {
            KernelKind::AiCore(core_type) => core_type,
            KernelKind::AiCpu => "AI_CPU",
            KernelKind::FftsPlus | KernelKind::Other => return None,
        };
        let named = Operator { name, is_described: true, ..Operator::default() };
        let operator = match (captured, name) {
            (Some(captured), _) => captured,
            (_, None) => self.undescribed(kind, None)?,
            _ if self.recording.is_level_0 => named,
            _ => Operator { op_type: name, core_type: Some(self.texts.intern(core_type)), ..named },
        };
        Some(Work { operator, contexts: core_type.starts_with("MIX").then(|| vec![0]) })
    }

    /// What runs on an AI Core computes, described or not. On the AI CPU it may be housekeeping.
    fn undescribed(&self, kind: KernelKind, name: Option<Text>) -> Option<Operator> {
        let KernelKind::AiCore(core_type) = kind else { return None };
        Some(Operator { name, core_type: Some(self.texts.intern(core_type)), ..Operator::default() })
    }
}
