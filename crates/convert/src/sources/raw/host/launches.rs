//! `task_track` to launches: the tasks that the host put on streams, each with its operator.

use foldhash::HashMap;
use npulake_format::host::TaskTrack;
use npulake_schemas::{Text, Texts};
use parking_lot::Mutex;

use super::CallTree;
use super::captured::CapturedGraphs;
use super::classifier::Classifier;
use super::copies::read_copies;
use super::descriptions::Descriptions;
use super::tensors::Signatures;
use crate::activity::{Call, Id, MemoryCopy, Operator, TaskKey};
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
    /// `None` if the task as a whole is the kernel. Comparing empty lists is slow in glibc.
    pub contexts: Option<Vec<u16>>,
}

pub(in crate::sources::raw) struct Launches {
    /// By stamp.
    pub all: Vec<Launch>,
    pub works: Vec<Work>,
    /// By launch.
    pub copies: Vec<(Id<Launch>, MemoryCopy)>,
}

impl Launches {
    pub fn read(recording: &Recording, tree: &CallTree, texts: &Texts) -> Self {
        let (descriptions, captured) =
            (Descriptions::read(recording, tree, texts), CapturedGraphs::read(recording, texts));
        let (host, stream) = (&recording.host, recording.host.stream(TaskTrack::STREAM));
        let (works, flips) = (boxcar::Vec::new(), Mutex::new(Vec::new()));

        let mut all = stream.pieces(|piece: &Piece<TaskTrack>, launches| {
            let mut classifier = Classifier {
                recording,
                tree,
                descriptions: &descriptions,
                captured: &captured,
                texts,
                signatures: Signatures::new(texts),
            };
            let mut known: HashMap<Work, Id<Work>> = HashMap::default();
            for track in piece.records() {
                let time_ns = host.stamps.ns(track.header.stamp);
                match (track.npu(), track.runtime_type) {
                    (None, _) | (_, TaskTrack::MAINTENANCE) => stream.account.skip(1, "of a task that no NPU runs"),
                    (_, TaskTrack::FLIP) if !piece.is_unaging && !Flip::is_believed(time_ns, host, &stream.account) => {
                    }
                    _ if host.checked_ns(time_ns, &stream.account).is_none() => {}
                    (Some(device), TaskTrack::FLIP) => {
                        let flip = Flip {
                            device,
                            stream: track.stream,
                            time: track.header.stamp as i64,
                            number: track.batch,
                            task: track.task,
                        };
                        flips.lock().push(flip);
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
            let mut flips = Flips::new(flips.into_inner());
            for launch in all.iter_mut().rev() {
                launch.batch = flips.batch_going_back(launch.device, launch.key, launch.stamp as i64);
            }
        }
        Self { copies: read_copies(&recording.host, &all, texts), all, works: works.into_iter().collect() }
    }
}
