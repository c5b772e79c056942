//! `npulake sql`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Exit;
use crate::cli::cluster::{Cluster, Connect};
use crate::cli::input::{LakeArgs, Settings};
use crate::cli::print::{self, Format};
use crate::cli::shell;
use crate::{Session, export};

/// Run SQL over a lake's tables and views
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  npulake sql lake\n  npulake sql lake \"SELECT name, sum(duration_ns) FROM kernels GROUP BY 1 ORDER BY 2 DESC LIMIT 5\""
)]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// One or more statements [default: start a shell, or read what is piped in]
    query: Option<String>,
    /// Read the statements from a file
    #[arg(short, long, conflicts_with = "query")]
    file: Option<PathBuf>,
    /// Write the last result to a .parquet, .csv or .json file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    cluster: Cluster,
}

pub async fn run(args: Args, connect: Connect) -> anyhow::Result<Exit> {
    let output = args.output.as_ref().map(|path| {
        let format = export::Format::of(path).or(args.format.exact());
        format
            .map(|format| (path, format))
            .with_context(|| format!("{} should end in .parquet, .csv or .json", path.display()))
    });
    let output = output.transpose()?;
    let open = || -> anyhow::Result<_> {
        let input = args.lake.open()?;
        let session = input.session()?;
        args.settings.apply(&session)?;
        args.cluster.apply(&session, connect)?;
        Ok((input, session))
    };
    let script = match (&args.query, &args.file) {
        (Some(query), _) => query.clone(),
        (_, Some(file)) => {
            File::open(file).and_then(text_of).with_context(|| format!("cannot read {}", file.display()))?
        }
        _ if io::stdin().is_terminal() => {
            ensure!(output.is_none(), "--output needs a query. In the shell, .save FILE writes a result");
            let (input, session) = open()?;
            return shell::run(&input, session, args.format).await.map(|()| input.exit);
        }
        _ => text_of(io::stdin()).context("cannot read the statements from standard input")?,
    };
    let statements = Session::parse(&script)?;
    let Some(last) = statements.len().checked_sub(1) else { bail!("there is no statement to run") };

    let (input, session) = open()?;
    for (index, statement) in statements.into_iter().enumerate() {
        let result = session.statement(statement).await?;
        match output {
            Some((path, format)) if index == last => export::save(result, format, path).await?,
            // `CREATE VIEW` and the like have no columns.
            _ if result.schema().fields().is_empty() => {}
            _ => print::result(result, args.format).await?,
        }
    }
    Ok(input.exit)
}

fn text_of(script: impl Read) -> io::Result<String> {
    io::read_to_string(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(script))
}
