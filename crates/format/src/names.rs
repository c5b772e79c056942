//! The names of enumerated values.

use std::borrow::Cow;

/// An enumeration: runs of consecutive values, each as its first value and its names, separated by
/// blanks or, where names hold blanks, by commas.
#[derive(Debug, Clone, Copy)]
pub struct Names(pub(crate) &'static [(u32, &'static str)]);

impl Names {
    /// Every value with its name.
    pub fn entries(self) -> impl Iterator<Item = (u32, &'static str)> {
        self.0.iter().flat_map(|&(first, names)| {
            let separator = if names.contains(',') { ',' } else { ' ' };
            (first..=u32::MAX).zip(names.split(separator).map(str::trim))
        })
    }

    /// A value's name, if it has one.
    pub fn get(self, value: u32) -> Option<&'static str> {
        self.entries().find(|&(listed, _)| listed == value).map(|(_, name)| name)
    }

    /// A value's name, or else its number, as the vendor prints it.
    pub fn or_number(self, value: u32) -> Cow<'static, str> {
        self.get(value).map_or_else(|| value.to_string().into(), Cow::from)
    }

    /// The first value with this name.
    pub fn value(self, name: &str) -> Option<u32> {
        self.entries().find(|&(_, listed)| listed == name).map(|(value, _)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_count_up_from_the_start_of_their_run() {
        let names = Names(&[(0, "A B"), (7, "to host, to device"), (u32::MAX, "NONE")]);
        assert_eq!([1, 2, 8, u32::MAX].map(|value| names.or_number(value)), ["B", "2", "to device", "NONE"]);
        assert_eq!(names.value("to host"), Some(7));
    }
}
