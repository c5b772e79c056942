//! What the exports say about a kernel's operator.

use foldhash::HashMap;
use npulake_schemas::{Text, Texts};

use crate::activity::{Id, Operator, Tensors};

/// An operator in the vendor's words. `N/A` is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Description {
    pub name: Option<Text>,
    pub op_type: Option<Text>,
    pub core_type: Option<Text>,
    pub state: Option<Text>,
    pub hf32: Option<Text>,
    pub blocks: Option<u32>,
    pub mix_blocks: Option<u32>,
    /// Shapes, data types and formats.
    pub inputs: [Option<Text>; 3],
    pub outputs: [Option<Text>; 3],
    pub attributes: Option<Text>,
    /// It is known to drive communication, whatever its name.
    pub is_communication: bool,
}

/// The distinct operators of a capture.
#[derive(Debug, Default)]
pub(crate) struct Operators {
    pub all: Vec<Operator>,
    known: HashMap<Description, Id<Operator>>,
}

impl Operators {
    pub fn add(&mut self, description: Description, texts: &Texts) -> Id<Operator> {
        *self.known.entry(description).or_insert_with(|| Id::push(&mut self.all, description.operator(texts)))
    }
}

impl Description {
    fn operator(self, texts: &Texts) -> Operator {
        let is = |text: Option<Text>, yes: &str| text.map(|text| texts[text].eq_ignore_ascii_case(yes));
        let tensors = |[shapes, dtypes, formats]: [Option<Text>; 3]| {
            shapes.or(dtypes).map(|_| Tensors {
                shapes: texts.intern(texts[shapes.unwrap_or_default()].trim_matches('"')),
                dtypes: dtypes.unwrap_or_default(),
                formats: formats.unwrap_or_default(),
            })
        };
        // The vendor prints 0 for a block count that it does not know, and then has no HF32 flag either.
        let block_count = self.blocks.filter(|&count| count > 0 || self.hf32.is_some());
        Operator {
            name: self.name,
            op_type: self.op_type,
            core_type: self.core_type,
            is_described: true,
            is_communication: self.is_communication
                || self.name.is_some_and(|name| Operator::names_communication(&texts[name])),
            is_static: is(self.state, "static"),
            hf32_eligible: is(self.hf32, "YES"),
            block_count,
            mix_block_count: block_count.and(self.mix_blocks),
            inputs: tensors(self.inputs),
            outputs: tensors(self.outputs),
            attributes: self.attributes,
            ..Operator::default()
        }
    }
}
