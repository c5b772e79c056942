//! What the host says about the CCUs' tasks and instructions.

use std::hash::Hash;

use foldhash::HashMap;
use npulake_format::ccu::{LoopInfo, Origin, REDUCTIONS, Slots, TaskInfo, WaitInfo};
use npulake_format::hccl::DATA_TYPES;
use npulake_format::host::TaskTrack;
use npulake_schemas::{Text, Texts};

use crate::codes::Codes;
use crate::diagnostics::Account;
use crate::sources::raw::Recording;

/// A task, and an instruction of it.
type Instruction = (u32, u16);

pub(super) struct Descriptions {
    /// By device and task.
    pub streams: HashMap<(u16, u32), u16>,
    pub tasks: HashMap<u32, Collective>,
    pub loops: HashMap<Instruction, Loop>,
    pub waits: HashMap<Instruction, Wait>,
}

#[derive(Clone, Copy)]
pub(super) struct Collective {
    pub die: u8,
    pub name: Option<Text>,
    pub group: Option<Text>,
}

pub(super) struct Loop {
    pub of: Collective,
    pub bytes: Option<i64>,
    pub reduction: Option<Text>,
    pub input_type: Option<Text>,
    pub output_type: Option<Text>,
}

pub(super) struct Wait {
    pub of: Collective,
    pub mask: u32,
    pub slots: Slots,
}

impl Descriptions {
    pub fn read(Recording { host, dictionary, .. }: &Recording, texts: &Texts) -> Self {
        let [tracks, tasks, loops, waits] =
            [TaskTrack::STREAM, TaskInfo::STREAM, LoopInfo::STREAM, WaitInfo::STREAM].map(|stem| host.stream(stem));
        let [reductions, types] = [REDUCTIONS, DATA_TYPES].map(|names| Codes::new(names, texts));
        let collective = |Origin { die, name, group, .. }| Collective {
            die,
            name: dictionary.text(name, texts),
            group: dictionary.text(group, texts),
        };
        Self {
            streams: first_of_each(tracks.records(|it: &TaskTrack| Some(((it.npu()?, it.wide_task()), it.stream)))),
            tasks: first_of_each(tasks.records(|it: &TaskInfo| Some((it.origin.task, collective(it.origin))))),
            loops: first_of_each(loops.records(|it: &LoopInfo| {
                let reduction = reductions.applicable(it.reduction);
                let described = Loop {
                    of: collective(it.origin),
                    bytes: it.bytes.try_into().ok(),
                    reduction,
                    input_type: reduction.and(types.applicable(it.input_type)),
                    output_type: reduction.and(types.applicable(it.output_type)),
                };
                Some((instruction(it.origin, &it.slots, &loops.account)?, described))
            })),
            waits: first_of_each(waits.records(|it: &WaitInfo| {
                let described = Wait { of: collective(it.origin), mask: it.mask, slots: it.slots };
                Some((instruction(it.origin, &it.slots, &waits.account)?, described))
            })),
        }
    }
}

/// The instruction that a record describes, unless it uses no channel.
fn instruction(origin: Origin, slots: &Slots, account: &Account) -> Option<Instruction> {
    let is_used = slots.used_channels().next().is_some();
    account.skip(usize::from(!is_used), "without a channel");
    is_used.then_some((origin.task, origin.instruction))
}

fn first_of_each<K: Hash + Eq, V>(entries: Vec<(K, V)>) -> HashMap<K, V> {
    entries.into_iter().rev().collect()
}
