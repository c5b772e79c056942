//! `npulake export`.

mod ddl;
mod parquet;
mod trace;
mod vendor;

use self::vendor::Tool;
use super::Exit;

/// Write a lake's data in another tool's format
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  npulake export trace lake -o job.pftrace\n  npulake export msprof lake -o out")]
pub struct Args {
    #[command(subcommand)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Format {
    /// The vendor's CSV files and timeline, in one folder per capture
    #[command(after_help = "Example:\n  npulake export msprof lake -o out --rank 0")]
    Msprof(vendor::Args),
    /// Allocations and Python calls as an msMemScope database for MindStudio Insight, in one folder per capture
    #[command(after_help = "Example:\n  npulake export memscope lake -o out --rank 0")]
    Memscope(vendor::Args),
    /// One timeline of all ranks for Perfetto, with aligned clocks
    #[command(after_help = "Examples:
  npulake export trace lake -o job.pftrace
  npulake export trace lake -o step.pftrace --rank 0,3 --step 12
  npulake export trace lake -o part.pftrace --from 1.5s --to 1.7s")]
    Trace(trace::Args),
    /// The results of views, as one Parquet file each
    #[command(after_help = "Example:\n  npulake export parquet lake step_breakdown stragglers -o out")]
    Parquet(parquet::Args),
    /// Statements that define the lake's tables in another engine
    #[command(after_help = "Example:\n  npulake export ddl lake --engine duckdb | duckdb profiles.duckdb")]
    Ddl(ddl::Args),
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    match args.format {
        Format::Msprof(args) => vendor::run(Tool::Msprof, args),
        Format::Memscope(args) => vendor::run(Tool::Memscope, args),
        Format::Trace(args) => trace::run(args).await,
        Format::Parquet(args) => parquet::run(args).await,
        Format::Ddl(args) => ddl::run(args),
    }
}
