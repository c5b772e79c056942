//! Where servers listen, and how they are reached.

use std::net::Ipv4Addr;

use anyhow::{Context, ensure};
use url::Url;

pub(crate) const SCHEDULER_PORT: u16 = 50050;

#[derive(Debug, clap::Args)]
pub(crate) struct Listen {
    /// Listen on this address. Whoever can reach it can read and write files as you
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST)]
    pub bind: Ipv4Addr,
    /// The name by which other machines reach this one [default: the address]
    #[arg(long, value_name = "NAME", required_if_eq("bind", "0.0.0.0"))]
    host: Option<String>,
}

impl Listen {
    pub fn host(&self) -> String {
        self.host.clone().unwrap_or_else(|| self.bind.to_string())
    }
}

/// The host and port in a scheduler's URL.
pub(crate) fn scheduler_address(url: &str) -> anyhow::Result<(String, u16)> {
    const EXPECTED: &str = "a scheduler's URL looks like http://localhost:50050";
    let url = Url::parse(url).context(EXPECTED)?;
    ensure!(url.scheme() == "http", EXPECTED);
    Ok((url.host_str().context(EXPECTED)?.into(), url.port().unwrap_or(SCHEDULER_PORT)))
}
