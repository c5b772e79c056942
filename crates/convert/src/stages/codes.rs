//! The names of HCCL's one-byte enumerations.

use npulake_format::Names;
use npulake_schemas::{Text, Texts};

/// The name of every code, or else its number. 255 means "does not apply".
pub(super) struct Codes(Vec<Text>);

impl Codes {
    pub fn new(names: Names, texts: &Texts) -> Self {
        Self((0..u8::MAX).map(|code| texts.intern(&names.or_number(code.into()))).collect())
    }

    #[inline]
    pub fn name(&self, code: u8) -> Option<Text> {
        self.0.get(usize::from(code)).copied()
    }
}
