//! What the grammars of text logs share.

use std::borrow::Cow;
use std::str::FromStr;

use serde::Deserialize;

/// Text that is borrowed from the input unless it has escapes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Str<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// A number. A whole one may end in `.0`, as pandas writes those of a column that has gaps.
#[inline]
pub fn whole_number<T: FromStr>(text: &str) -> Option<T> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

/// The rest of a line, read from left to right. A step that fails may leave it anywhere.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    /// Passes `literal`, if it comes next.
    #[inline]
    pub fn skip(&mut self, literal: &str) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(literal.as_bytes())?;
        Some(self)
    }

    /// The text before the next `end`, which is passed too.
    #[inline]
    pub fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let (text, rest) = self.0.split_at(memchr::memchr(end, self.0)?);
        self.0 = &rest[1..];
        Some(text)
    }

    #[inline]
    pub fn decimal(&mut self) -> Option<i64> {
        self.digits(10)?.try_into().ok()
    }

    #[inline]
    pub fn signed(&mut self) -> Option<i64> {
        if self.skip("-").is_some() { Some(-self.decimal()?) } else { self.decimal() }
    }

    /// A pointer as C prints it.
    #[inline]
    pub fn pointer(&mut self) -> Option<u64> {
        if self.skip("(nil)").is_some() { Some(0) } else { self.skip("0x")?.digits(16) }
    }

    #[inline]
    pub fn digits(&mut self, radix: u32) -> Option<u64> {
        let (mut value, mut count) = (0u64, 0);
        for digit in self.0.iter().map_while(|&byte| char::from(byte).to_digit(radix)) {
            value = value.checked_mul(radix.into())?.checked_add(digit.into())?;
            count += 1;
        }
        self.0 = &self.0[count..];
        (count > 0).then_some(value)
    }
}
