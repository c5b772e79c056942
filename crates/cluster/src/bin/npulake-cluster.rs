//! The servers of a cluster.

use std::process::ExitCode;

use clap::Parser;
use npulake_cluster::{Executor, Scheduler};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The servers for `npulake sql --cluster`. They have no authentication.
#[derive(Parser)]
#[command(name = "npulake-cluster", version)]
enum Server {
    Scheduler(Scheduler),
    Executor(Executor),
}

/// Prints Ballista's warnings, which can quote a store's answers.
struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &log::Record) {
        let message = record.args().to_string();
        // Executors send no metrics, on purpose.
        if !message.starts_with("The metrics for stage") {
            eprintln!("{}: {}", record.level(), npulake::lake::without_credentials(&message));
        }
    }

    fn flush(&self) {}
}

fn main() -> ExitCode {
    log::set_logger(&Warnings).expect("nothing has set a logger yet");
    log::set_max_level(log::LevelFilter::Warn);
    let served = serve(Server::parse()).inspect_err(|error| eprintln!("error: {error:#}"));
    served.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn serve(server: Server) -> anyhow::Result<()> {
    // Ballista walks plans by recursion.
    const STACK_BYTES: usize = 64 << 20;
    let runtime = tokio::runtime::Builder::new_multi_thread().thread_stack_size(STACK_BYTES).enable_all().build()?;
    match server {
        Server::Scheduler(scheduler) => runtime.block_on(scheduler.serve()),
        Server::Executor(executor) => runtime.block_on(executor.serve()),
    }
}
