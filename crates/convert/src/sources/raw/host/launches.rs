//! `task_track` to launches: the tasks that the host put on streams, each with its operator.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use npulake_format::host::{Level, TaskTrack};
use npulake_schemas::{Text, Texts};

use super::CallTree;
use super::call_tree::Enclosing;
use super::descriptions::Descriptions;
use super::tensors::Signatures;
use crate::activity::{Call, Id, Operator, TaskKey};
use crate::sorting::sort_by_key;
use crate::sources::raw::Recording;
use crate::sources::raw::stream::Piece;
use crate::sources::raw::tasks::{Flip, Flips};

/// A task as the host launched it. A graph's task is launched once and runs many times.
#[derive(Debug, Clone, Copy)]
pub(in crate::sources::raw) struct Launch {
    pub stamp: u64,
    pub thread: u32,
    pub device: u16,
    /// Without a context: the launch stands for all of them.
    pub key: TaskKey,
    pub batch: u32,
    pub runtime_type: Text,
    pub binary_name: Option<Text>,
    pub model: Option<u32>,
    pub call: Option<Id<Call>>,
    /// The HCCL call around it, if it is a step of a collective.
    pub communication: Option<Id<Call>>,
    pub work: Option<Id<Work>>,
}

/// What a launch computes, and in which of its contexts.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::sources::raw) struct Work {
    pub operator: Operator,
    /// Empty if the task as a whole is the kernel.
    pub contexts: Vec<u16>,
}

pub(in crate::sources::raw) struct Launches {
    /// By stamp.
    pub all: Vec<Launch>,
    pub works: Vec<Work>,
}

impl Launches {
    pub fn read(recording: &Recording, tree: &CallTree, texts: &Texts) -> Self {
        let descriptions = Descriptions::read(recording, tree, texts);
        let stream = recording.host.stream(TaskTrack::STREAM);
        let (works, flips) = (boxcar::Vec::new(), Mutex::new(Vec::new()));

        let mut all = stream.pieces(|piece: &Piece<TaskTrack>, launches| {
            let mut classifier =
                Classifier { recording, tree, descriptions: &descriptions, texts, signatures: Signatures::new(texts) };
            let mut known: HashMap<Work, Id<Work>> = HashMap::default();
            for track in piece.records() {
                match (track.npu(), track.runtime_type) {
                    (None, _) | (_, TaskTrack::MAINTENANCE) => stream.account.skip(1, "of a task that no NPU runs"),
                    (Some(device), TaskTrack::FLIP) => {
                        let flip = Flip {
                            device,
                            stream: track.stream,
                            time: track.header.stamp as i64,
                            number: track.batch,
                            task: track.task,
                        };
                        flips.lock().unwrap_or_else(PoisonError::into_inner).push(flip);
                    }
                    (Some(device), _) => {
                        let (launch, work) = classifier.launch(device, track);
                        let work = work.map(|work| {
                            *known.entry(work).or_insert_with_key(|work| Id::new(works.push(work.clone())))
                        });
                        launches.push(Launch { work, ..launch });
                    }
                }
            }
        });

        sort_by_key(&mut all, &|launch| launch.stamp);
        if recording.has_flips {
            let mut flips = Flips::new(flips.into_inner().unwrap_or_else(PoisonError::into_inner));
            for launch in all.iter_mut().rev() {
                launch.batch = flips.batch_going_back(launch.device, launch.key, launch.stamp as i64);
            }
        }
        Self { all, works: works.into_iter().collect() }
    }
}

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
        Some(match runtime_type {
            "KERNEL_AICORE" => Self::AiCore("AI_CORE"),
            "KERNEL_AIVEC" | "KERNEL_SIMT" => Self::AiCore("AI_VECTOR_CORE"),
            "KERNEL_MIX_AIC" => Self::AiCore("MIX_AIC"),
            "KERNEL_MIX_AIV" => Self::AiCore("MIX_AIV"),
            "KERNEL_AICPU" => Self::AiCpu,
            "FFTS_PLUS" => Self::FftsPlus,
            "STARS_COMMON" => Self::Other,
            other => other.starts_with("KERNEL").then_some(Self::Other)?,
        })
    }
}

struct Classifier<'a> {
    recording: &'a Recording,
    tree: &'a CallTree<'a>,
    descriptions: &'a Descriptions,
    texts: &'a Texts,
    signatures: Signatures<'a>,
}

impl Classifier<'_> {
    fn launch(&mut self, device: u16, track: &TaskTrack) -> (Launch, Option<Work>) {
        let (dictionary, texts, calls) = (&self.recording.dictionary, self.texts, self.tree.calls);
        let runtime_type = dictionary.type_name(Level::RUNTIME, track.runtime_type as u32, texts);
        let binary_name = dictionary.text(track.kernel_name, texts);
        let around = self.tree.around(track.header);

        let kind = KernelKind::of(&texts[runtime_type]);
        // HCCL launches its FFTS+ graphs as operators do, but they compute nothing.
        let kind = kind.filter(|&kind| kind != KernelKind::FftsPlus || around.communication.is_none());
        let node = around.node.filter(|&node| kind.is_some() && self.launches_operator(&calls[node]));
        let mut work = kind.and_then(|kind| match node {
            Some(node) => self.operator_work(kind, node, around),
            None => self.bare_work(kind, binary_name),
        });
        if let Some(Work { operator, contexts }) = &mut work {
            if self.recording.chip.has_wide_task_ids() {
                contexts.clear();
            }
            operator.is_communication = operator.name.is_some_and(|name| Operator::names_communication(&texts[name]));
            if let Some((blocks, mix_blocks)) = track.blocks().filter(|_| &texts[runtime_type] != "KERNEL_SIMT") {
                (operator.block_count, operator.mix_block_count) = (Some(blocks), Some(mix_blocks));
            }
        }

        let (task, batch) = match self.recording.chip.has_wide_task_ids() {
            true => (track.wide_task(), 0),
            false => (track.task.into(), track.batch.into()),
        };
        let launch = Launch {
            stamp: track.header.stamp,
            thread: track.header.thread,
            device,
            key: TaskKey::new(track.stream, task, None),
            batch,
            runtime_type,
            binary_name,
            model: around.model.and_then(|model| texts[calls[model].item?].parse().ok()),
            call: node.or(around.communication.and(around.node)).or(around.innermost),
            communication: around.communication,
            work: None,
        };
        (launch, work)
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
            Some(it) => Operator { name: hccl_name.or(name), is_described: true, ..it },
            None if hccl_name.is_some() => Operator { name: hccl_name, is_described: true, ..Operator::default() },
            None => self.undescribed(kind, name)?,
        };
        Some(Work { operator, contexts: contexts.map(|it| it.ids.clone()).unwrap_or_default() })
    }

    /// A kernel that was launched directly, and so has at most a name.
    fn bare_work(&self, kind: KernelKind, name: Option<Text>) -> Option<Work> {
        let core_type = match kind {
            KernelKind::AiCore(core_type) => core_type,
            KernelKind::AiCpu => "AI_CPU",
            KernelKind::FftsPlus | KernelKind::Other => return None,
        };
        let named = Operator { name, is_described: true, ..Operator::default() };
        let operator = match name {
            None => self.undescribed(kind, None)?,
            Some(_) if self.recording.is_level_0 => named,
            Some(_) => Operator { op_type: name, core_type: Some(self.texts.intern(core_type)), ..named },
        };
        Some(Work { operator, contexts: if core_type.starts_with("MIX") { vec![0] } else { Vec::new() } })
    }

    /// What runs on an AI Core computes, described or not. On the AI CPU it may be housekeeping.
    fn undescribed(&self, kind: KernelKind, name: Option<Text>) -> Option<Operator> {
        let KernelKind::AiCore(core_type) = kind else { return None };
        Some(Operator { name, core_type: Some(self.texts.intern(core_type)), ..Operator::default() })
    }
}
