//! The reference pages say what the code does, and the cookbook's SQL runs. With `UPDATE_DOCS` set,
//! the pages are rewritten.

use std::fmt::Write;
use std::{env, fs};

use npulake::View;
use npulake::schemas::{KEY_COLUMNS, TABLES};

use crate::harness::{Scratch, case, fixture};

#[track_caller]
fn assert_current(page: &str, text: &str) {
    let path = fixture("../docs").join(page);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "docs/{page} is out of date: UPDATE_DOCS=1 cargo test docs");
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn contents(names: impl Iterator<Item = &'static str>) -> String {
    names.map(|name| format!("[`{name}`](#{name})")).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_table_reference_is_current() {
    let mut page = format!(
        "# Tables\n\nGenerated from `schemas/`. `npulake tables LAKE NAME` prints the same.\n\n{}\n",
        contents(TABLES.iter().map(|it| it.name))
    );
    let mut section = |title: &str, about: &str, columns: &mut dyn Iterator<Item = &npulake::schemas::Column>| {
        writeln!(page, "\n## {title}\n\n{about}\n\n| Column | Type | Meaning |\n|---|---|---|").unwrap();
        for column in columns {
            let null = if column.nullable { "" } else { " NOT NULL" };
            writeln!(
                page,
                "| `{}` | {}{null} | {} |",
                column.name,
                column.data_type.sql(),
                cell(&column.description())
            )
            .unwrap();
        }
    };
    section("In every table", "These columns come first.", &mut KEY_COLUMNS.iter());
    for table in TABLES {
        section(table.name, &table.description(), &mut table.columns().skip(KEY_COLUMNS.len()));
    }
    assert_current("tables.md", &page);
}

#[test]
fn the_view_reference_is_current() {
    let mut page = format!(
        "# Views\n\nGenerated from `queries/`. Run one with `npulake analyze LAKE NAME`, or select from it; set a parameter with\n\
         `--set NAME=VALUE`. Each also has `run_name`, and `capture_id`, `rank_id` and `device_id` where they apply.\n\n{}\n",
        contents(View::public().map(|it| it.name))
    );
    for view in View::public() {
        writeln!(page, "\n## {}\n\n{}\n\n| Column | Meaning |\n|---|---|", view.name, view.description()).unwrap();
        view.columns().for_each(|(name, meaning)| writeln!(page, "| `{name}` | {} |", cell(&meaning)).unwrap());
        let needs = view.needs().map(|(table, switch)| format!("\n- Needs `{table}`. {switch}"));
        let parameters =
            view.parameters().map(|it| format!("\n- `{}` = `{}`: {}", it.name, it.default, it.description));
        let notes: String = needs.chain(parameters).collect();
        if !notes.is_empty() {
            writeln!(page, "{notes}").unwrap();
        }
    }
    assert_current("views.md", &page);
}

#[test]
fn the_command_reference_is_current() {
    fn describe(scratch: &Scratch, words: &[&str], page: &mut String) {
        let help = crate::harness::Ran::of(scratch.command(words.iter().chain(&["--help"])).env("COLUMNS", "120"))
            .expect(0)
            .stdout;
        let help = help.replace("npulake-under-test", "npulake");
        writeln!(page, "\n## {}\n\n```\n{}\n```", [&["npulake"], words].concat().join(" "), help.trim_end()).unwrap();
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        for name in listed
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next())
            .filter(|name| *name != "help")
        {
            describe(scratch, &[words, &[name]].concat(), page);
        }
    }
    let mut page = "# Command line\n\nGenerated from `npulake --help`. Results go to standard output, and messages to standard error.\n".to_owned();
    describe(&Scratch::new(), &[], &mut page);
    assert_current("commands.md", &page);
}

#[test]
fn every_recipe_of_the_cookbook_has_an_answer() {
    let scratch = Scratch::with(case("training-job").join("capture"));
    let cookbook = fs::read_to_string(fixture("../docs/cookbook.md")).unwrap();
    let recipes: Vec<&str> = cookbook.split("```sql").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(recipes.len(), 15);
    for sql in recipes {
        assert!(!scratch.rows(sql).is_empty(), "{sql}");
    }
}
