//! The communicators that a framework declares, and the ids that their names give.

use std::io;
use std::path::Path;

use itertools::Itertools;
use npulake_format::host::dictionary::hash;
use npulake_format::metadata::Json;
use npulake_format::whole_number;
use npulake_schemas::{CommGroup, Text, Texts};
use serde_json::Value;

use crate::output::Output;
use crate::small_file;

/// The file in which a framework's profiler declares its groups.
pub(super) const METADATA_FILE: &str = "profiler_metadata.json";
/// Their key in that file, and in the databases that copy it.
pub(super) const GROUPS_KEY: &str = "parallel_group_info";

/// A group of which only the name is known.
pub(super) fn named_group(name: Text, texts: &Texts) -> CommGroup {
    CommGroup {
        group_id: texts.intern(&hash(&texts[name]).to_string()),
        group_name: Some(name),
        ..CommGroup::default()
    }
}

/// The groups that a framework's directory declares, if it does.
pub(super) fn groups_declared_in(wrapper: &Path, out: &Output) -> Vec<CommGroup> {
    let metadata = small_file::json(&wrapper.join(METADATA_FILE)).unwrap_or_else(|error| {
        if error.kind() != io::ErrorKind::NotFound {
            out.ledger.open(METADATA_FILE, 0).damage(format!("cannot be read ({error}), so groups have no members"));
        }
        Json::default()
    });
    metadata.value(GROUPS_KEY).map(|info| declared_groups(info, &out.texts)).unwrap_or_default()
}

/// The groups in the value of [`GROUPS_KEY`].
pub(super) fn declared_groups(info: &Value, texts: &Texts) -> Vec<CommGroup> {
    let rank = |value: &Value| whole_number(value.to_string().trim_matches('"')).filter(|&rank: &i32| rank >= 0);
    let group = |(name, facts): (&String, &Value)| {
        let members: Option<Vec<i32>> = facts["global_ranks"].as_array().and_then(|all| all.iter().map(rank).collect());
        let members = members.filter(|members| !members.is_empty());
        CommGroup {
            role: facts["group_name"].as_str().filter(|role| !role.is_empty()).map(|role| texts.intern(role)),
            local_rank: rank(&facts["group_rank"]),
            group_size: members.as_ref().map(|members| members.len() as i32),
            member_rank_ids: members.map(|members| texts.intern_whole(&members.iter().join(","))),
            ..named_group(texts.intern(name), texts)
        }
    };
    info.as_object().into_iter().flatten().map(group).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_group_with_an_unreadable_member_has_no_members() {
        let texts = Texts::default();
        let info = json!({
            "a": {"group_name": "pp", "group_rank": 0, "global_ranks": ["1", 5.0]},
            "b": {"global_ranks": [1, "five"]},
            "c": 3,
        });
        let groups = declared_groups(&info, &texts);
        let members: Vec<_> = groups.iter().map(|group| group.member_rank_ids.map(|list| &texts[list])).collect();
        assert_eq!(members, [Some("1,5"), None, None]);
    }
}
