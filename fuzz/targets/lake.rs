//! Opens a lake whose one commit record has the input's bytes, and takes stock of it as a conversion would.

#![no_main]

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path};
use std::sync::LazyLock;

use npulake_fuzz::{WORK, attempt, init};
use npulake_lake::{Lake, RunName};

static LAKE: LazyLock<Lake> = LazyLock::new(|| {
    fs::create_dir_all(WORK.join("lake/_npulake/commits/default")).unwrap();
    Lake::create(WORK.join("lake")).unwrap()
});

libfuzzer_sys::fuzz_target!(init: init(), |input: &[u8]| {
    attempt(input, |record| {
        let lake = &*LAKE;
        fs::write(WORK.join("lake/_npulake/commits/default/a.json"), record).unwrap();
        _ = str::from_utf8(record).map(|name| (name.parse::<RunName>(), npulake_lake::without_credentials(name)));
        for commit in lake.commits().unwrap_or_default() {
            for table in commit.tables.keys() {
                let is_inside = Path::new(&commit.path(table)).components().all(|it| matches!(it, Component::Normal(_)));
                assert!(is_inside && lake.object_path(&commit, table).is_err());
            }
            lake.prepare(&RunName::default(), &HashSet::from(["a"])).unwrap();
        }
    });
});
