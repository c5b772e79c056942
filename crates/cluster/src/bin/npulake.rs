//! The `npulake` command, with `--cluster`.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    npulake::cli::main_with(npulake_cluster::connect)
}
