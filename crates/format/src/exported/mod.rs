//! What the vendor's tools export: the names of their files, their numbers and their timelines.

mod file_name;
mod numbers;
mod timeline;

pub use file_name::{FileName, Kind};
pub use numbers::{parse_micros, rounding_of};
pub use timeline::{Ending, Event, Scalar, read_events};

/// What a database adds to a marker's id to make its `connectionId`.
pub const MARKER_CONNECTION_OFFSET: i64 = 4_000_000_000;

/// The process and the thread in a database's `globalTid`.
pub fn process_and_thread(global_id: i64) -> (u32, u32) {
    ((global_id >> 32) as u32, global_id as u32)
}

/// The parts of a communication operator's name.
///
/// ```
/// use npulake_format::exported::CommName;
///
/// let name = CommName::parse("hcom_allReduce__071_4_1").unwrap();
/// assert_eq!((name.op_type, name.group_digits), ("hcom_allReduce_", "071"));
/// assert_eq!(CommName::parse("hcom_allReduce__071_4"), Some(name));
/// assert_eq!(CommName::parse("Conv2D_4"), None);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CommName<'a> {
    /// The operator's type.
    pub op_type: &'a str,
    /// The last three digits of its group's hash.
    pub group_digits: &'a str,
}

impl<'a> CommName<'a> {
    /// Splits `<type>_<digits>_<index>[_<run>]`.
    pub fn parse(name: &'a str) -> Option<Self> {
        let split = |name: &'a str| name.rsplit_once('_').filter(|(_, number)| is_number(number));
        let (rest, middle) = split(split(name)?.0)?;
        let with_digits = |(op_type, group_digits): (&'a str, &'a str)| {
            (group_digits.len() == 3).then_some(Self { op_type, group_digits })
        };
        split(rest).and_then(with_digits).or_else(|| with_digits((rest, middle)))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
