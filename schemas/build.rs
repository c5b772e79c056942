//! Lists `src/tables/`, so that a table is registered by its file alone.

use std::fmt::Write as _;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/tables");
    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("src/tables"))? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
    files.sort();

    let (mut modules, mut tables) = (String::new(), String::new());
    for file in &files {
        let name = file.file_stem().unwrap_or_default().display();
        // Checkouts may share a target directory, so no absolute path is written down.
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/src/tables/{name}.rs")"#);
        writeln!(modules, "mod {name} {{ include!({path}); }} pub use {name}::*;")?;
        write!(tables, "&{name}::DEFINITION, ")?;
    }
    let list = format!("/// Every table, by name.\npub static TABLES: &[&Table] = &[{tables}];");
    fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), modules + &list)?;
    Ok(())
}
