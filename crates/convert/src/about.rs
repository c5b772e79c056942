//! What a capture says about itself, and the id that follows from it.

use std::path::Path;

use itertools::Itertools;
use twox_hash::XxHash64;

/// A capture's metadata, as far as a source knows it.
#[derive(Debug, Clone, Default)]
pub(crate) struct About {
    pub host_name: Option<String>,
    pub host_uid: Option<String>,
    pub process_id: Option<i64>,
    pub process_name: Option<String>,
    pub rank: Option<i32>,
    pub chip: Option<String>,
    pub level: Option<i32>,
    pub start_ns: Option<i64>,
    pub end_ns: Option<i64>,
}

impl About {
    /// Fills what is unknown from a poorer source.
    pub fn or(self, other: Self) -> Self {
        Self {
            host_name: self.host_name.or(other.host_name),
            host_uid: self.host_uid.or(other.host_uid),
            process_id: self.process_id.or(other.process_id),
            process_name: self.process_name.or(other.process_name),
            rank: self.rank.or(other.rank),
            chip: self.chip.or(other.chip),
            level: self.level.or(other.level),
            start_ns: self.start_ns.or(other.start_ns),
            end_ns: self.end_ns.or(other.end_ns),
        }
    }

    /// A readable id that is safe in a path, such as `rank3-node-a-20169-5f0c81d2e7ab`. It stays
    /// the same when the capture moves or grows, unless only its path tells it from others.
    pub fn capture_id(&self, path: &Path) -> String {
        const MAX_HOST_LENGTH: usize = 32;
        let text = |number: Option<i64>| number.map(|number| number.to_string());
        let moment = text(self.start_ns.or(self.end_ns)).unwrap_or_else(|| path.to_string_lossy().into());
        let facts = [
            self.host_name.clone(),
            self.host_uid.clone(),
            text(self.process_id),
            text(self.rank.map(i64::from)),
            Some(moment),
        ];
        let hash = XxHash64::oneshot(0, facts.map(Option::unwrap_or_default).join("\0").as_bytes());

        let plain =
            |name: &String| name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("-");
        let host = self.host_name.as_ref().map(|name| plain(name).chars().take(MAX_HOST_LENGTH).collect());
        let parts = [
            self.rank.map(|rank| format!("rank{rank}")),
            host,
            text(self.process_id),
            Some(format!("{:012x}", hash >> 16)),
        ];
        parts.into_iter().flatten().filter(|part: &String| !part.is_empty()).join("-")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_a_plain_name_that_survives_a_move() {
        let about =
            About { host_name: Some("../机器 a/b".into()), rank: Some(3), start_ns: Some(1), ..About::default() };
        let id = about.capture_id(Path::new("here"));
        assert!(id.starts_with("rank3-a-b-"), "{id}");
        assert_eq!(id, about.capture_id(Path::new("there")));
    }

    #[test]
    fn without_a_start_the_path_tells_captures_apart() {
        assert_ne!(About::default().capture_id(Path::new("a")), About::default().capture_id(Path::new("b")));
    }
}
