//! `include_dir!` cannot tell Cargo that it depends on a directory.

fn main() {
    println!("cargo::rerun-if-changed=sql");
}
