//! Line editing: history, entries of several lines, and completion.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use datafusion::sql::sqlparser::dialect::GenericDialect;
use datafusion::sql::sqlparser::tokenizer::{Token, Tokenizer};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, CompletionType, Config, Context, Helper};
use tokio::runtime::Handle;

use super::commands::{self, COMMANDS};
use crate::Session;
use crate::schemas::TABLES;

const HISTORY_ENTRIES: usize = 1000;

const KEYWORDS: &str = "AND BETWEEN CASE CAST CREATE DESC DESCRIBE DISTINCT ELSE EXPLAIN FILTER FROM GROUP HAVING JOIN \
    LEFT LIKE LIMIT NOT NULL ORDER OVER PARTITION QUALIFY SELECT THEN UNION USING VIEW WHEN WHERE WITH";

pub struct Editor {
    lines: rustyline::Editor<Sql, FileHistory>,
    history: Option<PathBuf>,
}

impl Editor {
    pub fn new(session: Session) -> rustyline::Result<Self> {
        let config = Config::builder().max_history_size(HISTORY_ENTRIES)?.completion_type(CompletionType::List);
        // The prompt stays on the terminal when results go to a file.
        let mut lines = rustyline::Editor::with_config(config.behavior(Behavior::PreferTerm).build())?;
        lines.set_helper(Some(Sql { session }));
        let history = history_file();
        // There is no history at first, and a shell without one is still of use.
        history.as_ref().map(|path| lines.load_history(path));
        Ok(Self { lines, history })
    }

    /// The next entry, or `None` at Ctrl-D.
    pub fn read(&mut self) -> rustyline::Result<Option<String>> {
        loop {
            match tokio::task::block_in_place(|| self.lines.readline("npulake> ")) {
                Ok(entry) => {
                    self.lines.add_history_entry(entry.trim_end())?;
                    self.history.as_ref().map(|path| self.lines.append_history(path));
                    return Ok(Some(entry));
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let directory = state.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("npulake");
    fs::create_dir_all(&directory).ok().map(|()| directory.join("history"))
}

/// Each function's name and kind, by name.
pub fn functions(session: &Session) -> BTreeSet<(String, &'static str)> {
    let state = session.context().state();
    let scalar = state.scalar_functions().keys().map(|name| (name.clone(), "scalar"));
    let aggregate = state.aggregate_functions().keys().map(|name| (name.clone(), "aggregate"));
    scalar.chain(aggregate).chain(state.window_functions().keys().map(|name| (name.clone(), "window"))).collect()
}

struct Sql {
    session: Session,
}

impl Sql {
    /// The tables and views, with those that the user has made.
    fn tables(&self) -> Vec<String> {
        let context = self.session.context();
        let names = context.copied_config().options().catalog.clone();
        let schema = context.catalog(&names.default_catalog).and_then(|it| it.schema(&names.default_schema));
        schema.map(|schema| schema.table_names()).unwrap_or_default()
    }

    /// The columns of the tables that the entry names, or of all tables while it names none.
    fn columns(&self, entry: &str) -> Vec<String> {
        let mut named = self.tables();
        named.retain(|table| entry.split(|c| !is_in_name(c)).any(|word| word.eq_ignore_ascii_case(table)));
        if named.is_empty() {
            return TABLES.iter().flat_map(|table| table.columns()).map(|column| column.name.into()).collect();
        }
        let table = |name: &String| Handle::current().block_on(self.session.context().table_provider(name.as_str()));
        let schemas = named.iter().filter_map(|name| Some(table(name).ok()?.schema()));
        schemas.flat_map(|schema| schema.fields().iter().map(|it| it.name().clone()).collect::<Vec<_>>()).collect()
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Completer for Sql {
    type Candidate = String;

    fn complete(&self, entry: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let before = entry[..cursor].trim_end_matches(is_in_name);
        let word = &entry[before.len()..cursor];
        let previous = before.split_whitespace().next_back().unwrap_or_default().to_lowercase();
        let names = match previous.as_str() {
            "." if before.trim_start() == "." => COMMANDS.iter().map(|[name, ..]| name[1..].into()).collect(),
            "from" | "join" | "describe" | ".describe" | ".tables" => self.tables(),
            ".set" => self.columns("params"),
            _ if commands::split(before).is_some() => Vec::new(),
            // After `alias.`
            _ if before.ends_with('.') => self.columns(entry),
            _ => {
                let is_lower = word.contains(char::is_lowercase);
                let keywords = KEYWORDS.split(' ').map(|it| if is_lower { it.to_lowercase() } else { it.into() });
                let functions = functions(&self.session).into_iter().map(|(name, _)| name + "(");
                self.columns(entry).into_iter().chain(functions).chain(keywords).collect()
            }
        };
        // What fits as it was typed comes first, so that `SEL` is a keyword and `KERN` still a table.
        let starting = |start: &str| names.iter().filter(|name| name.starts_with(start)).cloned().collect();
        let exact: BTreeSet<String> = starting(word);
        let matches = if exact.is_empty() { starting(&word.to_lowercase()) } else { exact };
        Ok((before.len(), matches.into_iter().collect()))
    }
}

impl Validator for Sql {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if is_complete(context.input()) { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

/// Whether Enter runs the entry. A `;` in a string or a comment ends nothing.
fn is_complete(entry: &str) -> bool {
    let last_token = || {
        let tokens = Tokenizer::new(&GenericDialect, entry).tokenize();
        tokens.map(|tokens| tokens.into_iter().rfind(|token| !matches!(token, Token::Whitespace(_))))
    };
    commands::split(entry).is_some() || matches!(last_token(), Ok(None | Some(Token::SemiColon)))
}

impl Hinter for Sql {
    type Hint = String;
}

impl Highlighter for Sql {}

impl Helper for Sql {}
