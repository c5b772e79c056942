//! The flag `--cluster`. What it does is in the crate `npulake-cluster`, which builds this command too.

use anyhow::bail;

use crate::Session;

/// Makes a session run its queries on the scheduler at a URL.
pub type Connect = fn(&Session, &str) -> anyhow::Result<()>;

#[derive(clap::Args)]
pub struct Cluster {
    /// Run queries on this scheduler, such as http://localhost:50050
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
}

impl Cluster {
    pub fn apply(&self, session: &Session, connect: Connect) -> anyhow::Result<()> {
        self.cluster.as_ref().map_or(Ok(()), |url| connect(session, url))
    }
}

pub fn unavailable(_: &Session, _: &str) -> anyhow::Result<()> {
    bail!("this build has no --cluster. For one that has, run `cargo install --locked --path crates/cluster`")
}
