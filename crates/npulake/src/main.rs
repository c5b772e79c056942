//! The `npulake` command.

// Conversion frees and reuses large buffers on every thread, which the system allocator hands
// back to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    npulake::cli::main()
}
