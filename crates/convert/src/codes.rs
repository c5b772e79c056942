//! The texts that stand for numbers, each interned once.

use foldhash::HashMap;
use npulake_format::Names;
use npulake_format::host::NONE;
use npulake_schemas::{Text, Texts};

/// From here on, a code of HCCL means "does not apply".
const FIRST_RESERVED: u32 = 255;

/// The names of the values of an enumeration.
pub(crate) struct Codes<'a> {
    /// Most enumerations fit a byte, and are looked up for every task.
    small: [Option<Text>; 256],
    large: Vec<(u32, Text)>,
    texts: &'a Texts,
}

impl<'a> Codes<'a> {
    pub fn new(names: Names, texts: &'a Texts) -> Self {
        let mut codes = Self { small: [None; 256], large: Vec::new(), texts };
        for (code, name) in names.entries() {
            match codes.small.get_mut(code as usize) {
                Some(slot) => *slot = Some(texts.intern(name)),
                None => codes.large.push((code, texts.intern(name))),
            }
        }
        codes
    }

    /// A code's name, if it has one.
    #[inline]
    pub fn get(&self, code: impl Into<u32>) -> Option<Text> {
        let code = code.into();
        match self.small.get(code as usize) {
            Some(&name) => name,
            None => self.large.iter().find(|(known, _)| *known == code).map(|&(_, name)| name),
        }
    }

    /// A code's name, or else its number.
    #[inline]
    pub fn or_number(&self, code: impl Into<u32>) -> Text {
        let code = code.into();
        self.get(code).unwrap_or_else(|| self.texts.intern(&code.to_string()))
    }

    /// Likewise for a code of HCCL, unless it says that none applies.
    #[inline]
    pub fn applicable(&self, code: impl Into<u32>) -> Option<Text> {
        Some(code.into()).filter(|&code| code < FIRST_RESERVED).map(|code| self.or_number(code))
    }
}

/// HCCL's 64-bit ids, which the lake holds as text. One per thread.
pub(crate) struct Numbers<'a> {
    known: HashMap<u64, Text>,
    texts: &'a Texts,
}

impl<'a> Numbers<'a> {
    pub fn new(texts: &'a Texts) -> Self {
        Self { known: HashMap::default(), texts }
    }

    /// A group's id, from the hash of its name.
    pub fn group(&mut self, hash: u64) -> Option<Text> {
        (hash != 0).then(|| self.decimal(hash))
    }

    /// A notification's id, unless it is all ones in either width.
    pub fn notify(&mut self, id: u64) -> Option<Text> {
        (id != u64::MAX && id != u64::from(NONE)).then(|| self.decimal(id))
    }

    pub fn decimal(&mut self, number: u64) -> Text {
        *self.known.entry(number).or_insert_with(|| self.texts.intern(&number.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use npulake_format::host::CORE_TYPES;

    use super::*;

    #[test]
    fn a_code_of_any_size_gives_its_name_or_its_number() {
        let texts = Texts::default();
        let codes = Codes::new(CORE_TYPES, &texts);
        let names = [1u32, 99, 256, 999].map(|code| &texts[codes.or_number(code)]);
        assert_eq!(names, ["AI_CPU", "99", "HCCL_AI_CPU", "999"]);
        assert_eq!([254, 255, u32::MAX].map(|code| codes.applicable(code).is_some()), [true, false, false]);
    }
}
