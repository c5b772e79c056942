//! The server that runs the stages of plans.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use ballista_executor::executor_process::{ExecutorProcessConfig, start_executor_process};

use crate::engine::Engine;
use crate::listen::{Listen, scheduler_address};
use crate::{MAX_MESSAGE_BYTES, runtime};

pub(crate) const HEARTBEAT_SECONDS: u64 = 2;

/// Run the parts of queries that a scheduler hands out
#[derive(Debug, clap::Args)]
pub struct Executor {
    /// The scheduler, such as http://localhost:50050
    #[arg(value_name = "URL")]
    scheduler: String,
    #[command(flatten)]
    listen: Listen,
    /// The port from which clients and other executors fetch results
    #[arg(long, default_value_t = 50051)]
    port: u16,
    /// The port on which the scheduler hands out work
    #[arg(long, value_name = "PORT", default_value_t = 50052)]
    control_port: u16,
    /// Use this many cores [default: all]
    #[arg(long, value_name = "N")]
    cores: Option<NonZeroUsize>,
    /// Keep intermediate results below this directory [default: the temporary one]
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
}

impl Executor {
    /// Serves until it is interrupted, and then deletes its intermediate results.
    pub async fn serve(self) -> anyhow::Result<()> {
        let (scheduler_host, scheduler_port) = scheduler_address(&self.scheduler)?;
        let parent = self.work_dir.unwrap_or_else(std::env::temp_dir);
        let work = tempfile::tempdir_in(&parent).with_context(|| format!("cannot write in {}", parent.display()))?;
        let runtime = runtime::builder().with_temp_file_path(work.path()).build_arc()?;
        let config = ExecutorProcessConfig {
            scheduler_host,
            scheduler_port,
            bind_host: self.listen.bind.to_string(),
            external_host: Some(self.listen.host()),
            port: self.port,
            grpc_port: self.control_port,
            vcores: self.cores.map_or_else(std::thread::available_parallelism, Ok)?.get(),
            work_dir: Some(work.path().to_str().context("the work directory's name is not UTF-8")?.into()),
            executor_heartbeat_interval_seconds: HEARTBEAT_SECONDS,
            grpc_max_decoding_message_size: MAX_MESSAGE_BYTES,
            grpc_max_encoding_message_size: MAX_MESSAGE_BYTES,
            override_execution_engine: Some(Arc::new(Engine)),
            override_function_registry: Some(Arc::new((&runtime::functions()?).into())),
            override_runtime_producer: Some(Arc::new(move |_| Ok(runtime.clone()))),
            ..ExecutorProcessConfig::default()
        };
        Ok(start_executor_process(Arc::new(config)).await?)
    }
}
