//! What the host says about the operator of each launch.

use npulake_format::host::{CORE_TYPES, ContextIds, Header, Level, NodeAttributes, NodeInfo, TensorInfo};
use npulake_schemas::{Text, Texts};

use super::CallTree;
use super::call_tree::Attached;
use super::tensors::{Signature, Signatures};
use crate::activity::{Call, Id, Operator};
use crate::codes::Codes;
use crate::diagnostics::{Account, LeftOut};
use crate::sources::raw::Recording;
use crate::sources::raw::stream::Piece;

/// The description records, by their launch. Where a launch has several of a kind, the last counts.
pub(super) struct Descriptions {
    basics: Attached<Operator>,
    attributes: Attached<Option<Text>>,
    tensors: Attached<TensorPart>,
    contexts: Attached<Contexts>,
}

struct TensorPart {
    /// The operator's hash and the stamp, which the records of one list share.
    list: (u64, u64),
    signature: Signature,
}

pub(super) struct Contexts {
    pub operator: Option<Text>,
    pub ids: Vec<u16>,
}

impl Descriptions {
    pub fn read(recording: &Recording, tree: &CallTree, texts: &Texts) -> Self {
        let Recording { host, dictionary, .. } = recording;
        let text = |hash: u64| dictionary.text(hash, texts);
        let outer_launch = |header: Header, account: &Account| owned(tree.around(header).outer_node, account);

        let core_types = Codes::new(CORE_TYPES, texts);
        let stream = host.stream(NodeInfo::STREAM);
        let basics = stream.pieces(|piece: &Piece<NodeInfo>, basics| {
            basics.extend(piece.records().filter_map(|info| {
                let NodeInfo { core_type, block_count, mix_ratio, .. } = *info;
                let operator = Operator {
                    name: text(info.name),
                    op_type: text(info.op_type),
                    core_type: Some(core_types.or_number(core_type)),
                    is_static: Some(piece.is_unaging),
                    hf32_eligible: Some(info.flags != 0),
                    block_count: Some(block_count.into()),
                    mix_block_count: Some(u32::from(block_count) * u32::from(mix_ratio)),
                    ..Operator::default()
                };
                Some((owned(tree.around(info.header).node, &stream.account)?, operator))
            }));
        });

        let stream = host.stream(NodeAttributes::STREAM);
        let attributes = stream.records(|info: &NodeAttributes| {
            Some((outer_launch(info.header, &stream.account)?, text(info.attributes)))
        });

        let stream = host.stream(TensorInfo::STREAM);
        let tensors = stream.pieces(|piece: &Piece<TensorInfo>, parts| {
            let mut signatures = Signatures::new(texts);
            parts.extend(piece.records().filter_map(|info| {
                let part =
                    TensorPart { list: (info.name, info.header.stamp), signature: signatures.of(info.tensors()) };
                Some((outer_launch(info.header, &stream.account)?, part))
            }));
        });

        let stream = host.stream(ContextIds::STREAM);
        let contexts = stream.records(|info: &ContextIds| {
            let header = Some(info.header).filter(|header| header.level == Level::NODE)?;
            let contexts = Contexts { operator: text(info.name), ids: info.ids().map(|id| id as u16).collect() };
            Some((outer_launch(header, &stream.account)?, contexts))
        });

        Self {
            basics: Attached::new(basics),
            attributes: Attached::new(attributes),
            tensors: Attached::new(tensors),
            contexts: Attached::new(contexts),
        }
    }

    /// A launch's operator, if it has a `node_basic_info` record.
    pub fn operator(&self, launch: Id<Call>, signatures: &mut Signatures) -> Option<Operator> {
        let basic = self.basics.of(launch).last()?;
        let list = self.tensors.of(launch).last().map(|part| part.list);
        let parts = self.tensors.of(launch).filter(|part| Some(part.list) == list);
        let Signature { inputs, outputs } =
            parts.fold(Signature::default(), |all, part| signatures.join(all, part.signature));
        Some(Operator { inputs, outputs, attributes: self.attributes.of(launch).last().copied().flatten(), ..*basic })
    }

    pub fn contexts(&self, launch: Id<Call>) -> Option<&Contexts> {
        self.contexts.of(launch).last()
    }
}

fn owned(launch: Option<Id<Call>>, account: &Account) -> Option<Id<Call>> {
    account.require(launch, LeftOut::Skipped("outside every recorded launch"))
}
