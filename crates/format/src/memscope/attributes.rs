//! The column `Attr`: JSON in a database, and `{key:value,key:value}` without any quotes in CSV.

use std::borrow::Cow;

use serde::Deserialize;

use crate::Str;

pub(super) type Value<'a> = Option<Str<'a>>;

macro_rules! attributes {
    ($($(#[doc = $doc:literal])+ $field:ident = $key:literal,)+) => {
        /// What a row says about a block or an access.
        #[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
        pub struct Attributes<'a> {
            $($(#[doc = $doc])+ #[serde(borrow, rename = $key)] pub $field: Value<'a>,)+
        }

        impl<'a> Attributes<'a> {
            fn set(&mut self, key: &str, value: &'a str) {
                match key {
                    $($key => self.$field = Some(Str(Cow::from(value))),)+
                    _ => {}
                }
            }
        }
    };
}

attributes! {
    /// The address.
    addr = "addr",
    /// The size; negative on some releases.
    size = "size",
    /// The pool's reserved bytes afterwards.
    total = "total",
    /// The pool's live bytes afterwards.
    used = "used",
    /// A path of labels, joined by `@`.
    owner = "owner",
    /// In old dumps, the number of the CANN module that owns a block of the driver.
    module = "MID",
    /// The labels that msMemScope's own analysis gave a block, joined by commas.
    inefficiencies = "inefficient_type",
    /// `true` if the event was made up when tracing resumed.
    shadow = "shadow",
    /// The stream, in a database that was converted from a profile.
    stream = "stream_ptr",
    /// The pool of an accessed tensor.
    pool = "type",
    /// Its data type.
    dtype = "dtype",
    /// Its shape.
    shape = "shape",
}

impl<'a> Attributes<'a> {
    /// Reads either form. `None` if the text is neither.
    pub fn parse(text: &'a str) -> Option<Self> {
        if text.starts_with("{\"") {
            return serde_json::from_str(text).ok();
        }
        let mut attributes = Self::default();
        if text.is_empty() {
            return Some(attributes);
        }
        // Values may hold commas and colons, so a key is what lies between a comma and a colon.
        let pairs = text.strip_prefix('{')?.strip_suffix('}')?;
        let (mut key, mut value_start, mut comma) = ("", 0usize, Some(0));
        for at in memchr::memchr2_iter(b',', b':', pairs.as_bytes()) {
            if pairs.as_bytes()[at] == b',' {
                comma = Some(at + 1);
            } else if let Some(key_start) = comma.take() {
                attributes.set(key, &pairs[value_start..key_start.saturating_sub(1).max(value_start)]);
                (key, value_start) = (pairs[key_start..at].trim_ascii(), at + 1);
            }
        }
        attributes.set(key, &pairs[value_start..]);
        Some(attributes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn both_forms_agree_on_values_with_commas_and_colons() {
        let plain = Attributes::parse("{owner:PTA@a:b,shape:[2, 3],dtype:,new:1,size:8}");
        assert_eq!(plain, Attributes::parse(r#"{"owner":"PTA@a:b","shape":"[2, 3]","dtype":"","size":"8"}"#));
        assert_eq!(plain.unwrap().shape.unwrap().0, "[2, 3]");
        assert_eq!(Attributes::parse("{addr:16,size:51"), None);
    }

    proptest! {
        #[test]
        fn the_last_pair_is_found_after_anything(noise in "[a,:é{} ]{0,12}") {
            let text = format!("{{{noise},size:8}}");
            prop_assert_eq!(Attributes::parse(&text).unwrap().size, Some(Str("8".into())));
        }
    }
}
