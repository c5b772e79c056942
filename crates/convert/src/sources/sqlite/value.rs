//! One cell, as the type that its column should have.

use std::str::FromStr;

use rusqlite::types::ValueRef;

use super::cursor::Cell;

/// It is fetched when it is asked for. The vendor's tools store some numbers as text, so the getters convert.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a>(pub(super) Cell<'a>);

impl<'a> Value<'a> {
    /// The cell as an integer, if it is one and fits a `T`.
    #[inline]
    pub fn integer<T: TryFrom<i64>>(self) -> Option<T> {
        let integer = match self.0.get() {
            ValueRef::Integer(integer) => integer,
            ValueRef::Real(real) if real.fract() == 0.0 => real as i64,
            ValueRef::Text(text) | ValueRef::Blob(text) => parsed(text)?,
            _ => return None,
        };
        integer.try_into().ok()
    }

    /// The cell as a finite number.
    #[inline]
    pub fn real(self) -> Option<f64> {
        match self.0.get() {
            ValueRef::Integer(integer) => Some(integer as f64),
            ValueRef::Real(real) => Some(real),
            ValueRef::Text(text) | ValueRef::Blob(text) => parsed(text),
            _ => None,
        }
        .filter(|real| real.is_finite())
    }

    /// The cell's bytes, if it is text.
    #[inline]
    pub fn bytes(self) -> Option<&'a [u8]> {
        self.0.get().as_bytes().ok()
    }

    /// The cell, if it is valid text.
    #[inline]
    pub fn text(self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }
}

fn parsed<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.trim().parse().ok()
}
