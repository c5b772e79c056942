//! Embeds the `.sql` files beside this one, so that a view is registered by its file alone.

use std::fmt::Write as _;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=.");
    let mut files = Vec::new();
    for entry in fs::read_dir(env::var("CARGO_MANIFEST_DIR")?)? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "sql"));
    files.sort();

    let mut views = String::new();
    for file in &files {
        // Checkouts may share a target directory, so no absolute path is written down.
        let name = file.file_stem().unwrap_or_default().display();
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/{name}.sql")"#);
        writeln!(views, r#"View {{ name: "{name}", sql: include_str!({path}) }},"#)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("views.rs"), format!("&[{views}]"))?)
}
