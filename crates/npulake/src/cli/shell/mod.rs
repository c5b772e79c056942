//! The SQL shell: `npulake sql LAKE` on a terminal.

mod commands;
mod editor;
mod results;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::bail;
use datafusion::prelude::DataFrame;
use tokio::task::JoinSet;

use self::editor::Editor;
use self::results::Style;
use super::input::Input;
use super::print::{self, Format, units};
use super::scratch;
use crate::Session;

struct Shell<'a> {
    input: &'a Input,
    session: Session,
    style: Style,
    /// The last query, for `.save`.
    last: Option<DataFrame>,
}

/// Reads and answers until the user leaves.
pub async fn run(input: &Input, session: Session, format: Format) -> anyhow::Result<()> {
    let mut editor = Editor::new(session.clone())?;
    let mut shell = Shell { input, session, style: Style::new(format), last: None };
    scratch::keep_running_on_interrupt();
    let captures = units::counted(input.commits.len(), "capture");
    eprintln!("{captures}. End SQL with ; and press Tab to complete. .help lists the commands, Ctrl-D leaves.");

    while let Some(entry) = editor.read()? {
        let outcome = match commands::split(&entry) {
            Some((name, argument)) => shell.command(name, argument).await,
            None => shell.script(&entry).await.map(ControlFlow::Continue),
        };
        match outcome {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => break,
            Err(error) if super::is_closed_pipe(&error) => return Err(error),
            Err(error) => print::error(&error),
        }
    }
    Ok(())
}

impl Shell<'_> {
    async fn script(&mut self, script: &str) -> anyhow::Result<()> {
        for statement in Session::parse(script)? {
            let (session, style, start) = (self.session.clone(), self.style, Instant::now());
            let page = cancellable(async move { style.page(session.statement(statement).await?).await }).await?;
            let elapsed = units::duration(start.elapsed().as_nanos() as f64);
            io::stdout().write_all(page.text.as_bytes())?;
            eprintln!("{} in {elapsed}{}", page.extent, page.advice);
            self.last = page.query.or(self.last.take());
        }
        Ok(())
    }
}

/// Runs work until it is done or the user presses Ctrl-C. As a task of its own, it cannot keep us from noticing.
async fn cancellable<T: Send + 'static>(
    work: impl Future<Output = anyhow::Result<T>> + Send + 'static,
) -> anyhow::Result<T> {
    // Dropping the set aborts the task.
    let mut task = JoinSet::new();
    task.spawn(work);
    tokio::select! {
        Some(result) = task.join_next() => result?,
        _ = tokio::signal::ctrl_c() => {
            // The terminal has echoed ^C.
            eprintln!();
            bail!("cancelled")
        }
    }
}
