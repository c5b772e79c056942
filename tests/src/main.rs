//! The `npulake` command again. Cargo rebuilds only a package's own binaries for its tests.

fn main() -> std::process::ExitCode {
    npulake::cli::main()
}
