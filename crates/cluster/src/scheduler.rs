//! The server that cuts plans into stages and hands them out.

use std::sync::Arc;

use anyhow::Context;
use ballista_scheduler::cluster::BallistaCluster;
use ballista_scheduler::config::SchedulerConfig;
use ballista_scheduler::scheduler_process::{create_scheduler, start_grpc_service_with_listener};
use datafusion::execution::SessionStateBuilder;
use datafusion_proto::protobuf::{LogicalPlanNode, PhysicalPlanNode};
use tokio::net::TcpListener;

use crate::executor::HEARTBEAT_SECONDS;
use crate::listen::{Listen, SCHEDULER_PORT};
use crate::{MAX_MESSAGE_BYTES, parcel, runtime};

/// Take queries, and hand their parts to executors
#[derive(Debug, clap::Args)]
pub struct Scheduler {
    #[command(flatten)]
    listen: Listen,
    /// The port for clients and executors, or 0 for any
    #[arg(long, default_value_t = SCHEDULER_PORT)]
    port: u16,
    /// Give up on an executor after this long a silence, and on a query after as long without any
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u64).range(2 * HEARTBEAT_SECONDS..=86_400))]
    executor_timeout: u64,
}

impl Scheduler {
    /// Prints its URL, and serves until the process ends.
    pub async fn serve(self) -> anyhow::Result<()> {
        let (bind, host) = (self.listen.bind, self.listen.host());
        let listener = TcpListener::bind((bind, self.port)).await;
        let listener = listener.with_context(|| format!("cannot listen on {bind}:{}", self.port))?;
        let port = listener.local_addr()?.port();

        let (functions, runtime) = (runtime::functions()?, runtime::builder().build_arc()?);
        let config = SchedulerConfig {
            bind_host: bind.to_string(),
            bind_port: port,
            external_host: host.clone(),
            executor_timeout_seconds: self.executor_timeout,
            no_executors_grace_period_seconds: self.executor_timeout,
            expire_dead_executor_interval_seconds: HEARTBEAT_SECONDS,
            grpc_server_max_decoding_message_size: MAX_MESSAGE_BYTES,
            grpc_server_max_encoding_message_size: MAX_MESSAGE_BYTES,
            grpc_client_max_message_size: MAX_MESSAGE_BYTES,
            override_physical_codec: Some(Arc::new(parcel::Codec::default())),
            override_session_builder: Some(Arc::new(move |config| {
                let builder = SessionStateBuilder::new_from_existing(functions.clone());
                Ok(builder.with_config(config).with_runtime_env(runtime.clone()).build())
            })),
            ..SchedulerConfig::default()
        };
        let cluster = BallistaCluster::new_from_config(&config).await?;
        let server = create_scheduler::<LogicalPlanNode, PhysicalPlanNode>(cluster, Arc::new(config)).await?;
        println!("http://{host}:{port}");
        Ok(start_grpc_service_with_listener(listener, server).await?)
    }
}
