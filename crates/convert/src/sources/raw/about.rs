//! What a raw capture says about itself. Each of its directories has a copy, which may be lost.

use npulake_format::Chip;
use npulake_format::metadata::Json;

use super::prof_folder::{Part, ProfFolder};
use super::wrapper;
use crate::about::About;
use crate::folder::Folder;

pub(super) fn identity(folder: &ProfFolder) -> About {
    let wrapper = folder.wrapper.as_deref().and_then(|path| Folder::list(path).ok());
    let start_ns = folder.parts.iter().find_map(|part| Some(part.start().ok()?.0));
    let known = About {
        rank: wrapper.as_ref().and_then(wrapper::rank_in),
        start_ns,
        end_ns: if start_ns.is_none() { end_ns(folder) } else { None },
        ..About::default()
    };
    folder.parts.iter().map(process_of).fold(known, About::or)
}

pub(super) fn whole(folder: &ProfFolder) -> About {
    let level = folder.parts.iter().find_map(|part| level(&part.sample().ok()?));
    About { level, end_ns: end_ns(folder), ..identity(folder) }
}

fn process_of(part: &Part) -> About {
    let info = part.info().unwrap_or_default();
    let text = |key| info.text(key).map(String::from);
    About {
        host_name: text("hostname"),
        host_uid: info.number::<u64>("hostUid").map(|uid| uid.to_string()),
        process_id: info.number("pid"),
        process_name: text("pid_name"),
        rank: info.number("rank_id").filter(|&rank| rank >= 0),
        chip: chip(&info).map(|chip| chip.to_string()),
        ..About::default()
    }
}

fn end_ns(folder: &ProfFolder) -> Option<i64> {
    folder.parts.iter().find_map(|part| part.end_ns().ok())
}

pub(super) fn chip(info: &Json) -> Option<Chip> {
    info.number("platform_version").map(Chip)
}

/// Two families of collector write `l1` and `level1`.
pub(super) fn level(sample: &Json) -> Option<i32> {
    let level = sample.text("profLevel").or(sample.text("prof_level"))?;
    level.trim_start_matches(char::is_alphabetic).parse().ok()
}
