//! npulake's analyses: one SQL view per `.sql` file of this crate.
//!
//! A file opens with a comment that says what the view answers, and then documents it in lines of
//! these forms. An indented line continues the one before.
//!
//! ```sql
//! -- column duration_ns: What the column means.
//! -- needs kernels: The profiler switch that records the table.
//! -- param interval_s = 60: What the parameter does. Views read it from `params`.
//! ```
//!
//! Views whose names start with `_` are building blocks, and are not listed.
//!
//! ```
//! let view = npulake_queries::View::named("overlap_summary").unwrap();
//! assert!(view.columns().any(|(name, _)| name == "free_ns"));
//! ```

/// Every view, by name.
pub static VIEWS: &[View] = include!(concat!(env!("OUT_DIR"), "/views.rs"));

/// A named query.
#[derive(Debug, Clone, Copy)]
pub struct View {
    /// Its name in SQL.
    pub name: &'static str,
    /// Its file's text.
    pub sql: &'static str,
}

/// A setting that views read from the one-row view `params`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    /// Its column in `params`.
    pub name: String,
    /// A SQL literal, which also gives its type.
    pub default: String,
    /// What it does.
    pub description: String,
}

const KEYWORDS: [&str; 3] = ["column ", "needs ", "param "];

impl View {
    /// The view with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        VIEWS.iter().find(|view| view.name == name)
    }

    /// The views that are meant for users.
    pub fn public() -> impl Iterator<Item = &'static Self> {
        VIEWS.iter().filter(|view| !view.name.starts_with('_'))
    }

    /// What it answers.
    pub fn description(&self) -> String {
        let mut lines = self.header();
        lines.retain(|line| !line.is_empty() && !KEYWORDS.iter().any(|keyword| line.starts_with(keyword)));
        lines.join(" ")
    }

    /// The description's first sentence.
    pub fn summary(&self) -> String {
        let description = self.description();
        description.split_inclusive(". ").next().unwrap_or_default().trim().to_owned()
    }

    /// Its columns and their meanings, but for `run_name`, `capture_id`, `rank_id` and `device_id`.
    pub fn columns(&self) -> impl Iterator<Item = (String, String)> {
        self.entries("column ")
    }

    /// The tables without which it is empty, and what records each.
    pub fn needs(&self) -> impl Iterator<Item = (String, String)> {
        self.entries("needs ")
    }

    /// The parameters that it introduces.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> {
        self.entries("param ").filter_map(|(setting, description)| {
            let (name, default) = setting.split_once(" = ")?;
            Some(Parameter { name: name.into(), default: default.into(), description })
        })
    }

    fn entries(&self, keyword: &'static str) -> impl Iterator<Item = (String, String)> + use<> {
        self.header().into_iter().filter_map(move |line| {
            let (name, text) = line.strip_prefix(keyword)?.split_once(": ")?;
            Some((name.into(), text.into()))
        })
    }

    /// The opening comment, with continued lines joined.
    fn header(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for line in self.sql.lines().map_while(|line| line.strip_prefix("--")) {
            match lines.last_mut().filter(|_| line.starts_with("  ")) {
                Some(last) => last.extend([" ", line.trim()]),
                None => lines.push(line.trim().into()),
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_split_by_keyword() {
        let sql =
            "-- Why. And how.\n--\n-- column a: One\n--   two.\n-- param n = 'x': Name.\nSELECT 1 -- column b: no";
        let view = View { name: "v", sql };
        assert_eq!((view.summary(), view.description()), ("Why.".into(), "Why. And how.".into()));
        assert_eq!(view.columns().collect::<Vec<_>>(), [("a".into(), "One two.".into())]);
        assert_eq!(view.parameters().next().unwrap().default, "'x'");
    }
}
