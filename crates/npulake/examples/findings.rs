//! Converts profiles, and prints what is wrong with the job.
//!
//! ```sh
//! cargo run --example findings -- data/sample lake
//! ```

use npulake::{Batch, Lake, Session};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let [input, lake] = &Vec::from_iter(std::env::args_os().skip(1))[..] else {
        anyhow::bail!("usage: findings INPUT LAKE");
    };
    let (found, lake) = (npulake::discover(&[input])?, Lake::create(lake)?);
    for report in Batch::default().run(&found.captures, &lake, |_| {})? {
        if let Some(problem) = report.problem {
            eprintln!("{}: {problem}", report.path.display());
        }
    }
    Ok(Session::open(&lake)?.view("findings").await?.show().await?)
}
