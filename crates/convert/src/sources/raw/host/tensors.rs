//! Tensor records to text. A model has few distinct lists, so each is formatted once.

use foldhash::HashMap;
use itertools::Itertools;
use npulake_format::IntoBytes;
use npulake_format::host::{DATA_TYPES, Tensor};
use npulake_schemas::{Text, Texts};

use crate::activity::Tensors;

/// An operator's tensors, or some of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub inputs: Option<Tensors>,
    pub outputs: Option<Tensors>,
}

/// Makes signatures, and remembers them. One per thread.
pub(super) struct Signatures<'a> {
    texts: &'a Texts,
    formatted: HashMap<Box<[u8]>, Signature>,
    joined: HashMap<(Tensors, Tensors), Tensors>,
}

impl<'a> Signatures<'a> {
    pub fn new(texts: &'a Texts) -> Self {
        Self { texts, formatted: HashMap::default(), joined: HashMap::default() }
    }

    pub fn of(&mut self, tensors: &[Tensor]) -> Signature {
        if let Some(known) = self.formatted.get(tensors.as_bytes()) {
            return *known;
        }
        let list = |role: u32| {
            let chosen = || tensors.iter().filter(move |tensor| tensor.role == role);
            chosen().next().map(|_| Tensors {
                shapes: self.texts.intern(&chosen().map(|tensor| tensor.shape().join(",")).join(";")),
                dtypes: self.texts.intern(&chosen().map(|tensor| DATA_TYPES.or_number(tensor.data_type)).join(";")),
                formats: self.texts.intern(&chosen().map(Tensor::format_name).join(";")),
            })
        };
        let signature = Signature { inputs: list(Tensor::INPUT), outputs: list(Tensor::OUTPUT) };
        self.formatted.insert(tensors.as_bytes().into(), signature);
        signature
    }

    /// A signature continued by the next record's.
    pub fn join(&mut self, first: Signature, next: Signature) -> Signature {
        let texts = self.texts;
        let text = |a: Text, b: Text| texts.intern(&format!("{};{}", &texts[a], &texts[b]));
        let mut list = |a: Option<Tensors>, b: Option<Tensors>| match a.zip(b) {
            Some((a, b)) => Some(*self.joined.entry((a, b)).or_insert_with(|| Tensors {
                shapes: text(a.shapes, b.shapes),
                dtypes: text(a.dtypes, b.dtypes),
                formats: text(a.formats, b.formats),
            })),
            None => a.or(b),
        };
        Signature { inputs: list(first.inputs, next.inputs), outputs: list(first.outputs, next.outputs) }
    }
}
