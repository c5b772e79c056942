//! Type, length, value. A record is one such frame around a fixed part and frames of text.

use super::MAX_RECORD_BYTES;

const HEADER_BYTES: usize = 6;

/// Every type is from 1 to this. It is what tells a frame from other bytes.
const MAX_TYPE: usize = 15;

/// The texts of a record, by type.
pub(super) type Fields<'a> = [Option<&'a [u8]>; MAX_TYPE + 1];

/// The type and value of the frame that `bytes` start with, and what follows it.
#[inline]
fn split(bytes: &[u8]) -> Option<(usize, &[u8], &[u8])> {
    let (&[kind, 0, length @ ..], rest) = bytes.split_first_chunk::<HEADER_BYTES>()? else { return None };
    let (value, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
    (1..=MAX_TYPE).contains(&kind.into()).then_some((kind.into(), value, rest))
}

/// The value of the record that `bytes` start with.
#[inline]
pub(super) fn value(bytes: &[u8]) -> Option<&[u8]> {
    Some(split(bytes)?.1).filter(|value| value.len() <= MAX_RECORD_BYTES - HEADER_BYTES)
}

/// The size of that record, with its header.
#[inline]
pub(super) fn size(bytes: &[u8]) -> Option<usize> {
    Some(HEADER_BYTES + value(bytes)?.len())
}

/// The frames that fill `bytes` exactly, each with a type of its own.
#[inline]
pub(super) fn fields(mut bytes: &[u8]) -> Option<Fields<'_>> {
    let mut fields = Fields::default();
    while !bytes.is_empty() {
        let (kind, text, rest) = split(bytes)?;
        if fields[kind].replace(text).is_some() {
            return None;
        }
        bytes = rest;
    }
    Some(fields)
}

/// The only text of a record, whose type was 2 up to 6.0.rc3, and has been 1 since.
#[inline]
pub(super) fn name(bytes: &[u8]) -> Option<&[u8]> {
    match split(bytes)? {
        (1 | 2, name, []) => Some(name),
        _ => None,
    }
}

/// Appends a record.
pub(super) fn write(out: &mut Vec<u8>, kind: u16, fixed: &[u8], fields: &[(u16, Option<&[u8]>)]) {
    let header = |out: &mut Vec<u8>, kind: u16, length: usize| {
        out.extend(kind.to_le_bytes());
        out.extend((length as u32).to_le_bytes());
    };
    let fields = fields.iter().filter_map(|&(kind, text)| Some((kind, text?)));
    header(out, kind, fixed.len() + fields.clone().map(|(_, text)| HEADER_BYTES + text.len()).sum::<usize>());
    out.extend(fixed);
    for (kind, text) in fields {
        header(out, kind, text.len());
        out.extend(text);
    }
}
