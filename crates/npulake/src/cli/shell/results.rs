//! How the shell shows a result.

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::util::display::array_value_to_string;
use datafusion::logical_expr::LogicalPlan;
use datafusion::prelude::{DataFrame, SessionContext};

use crate::cli::print::{self, Format, Numbers, harmless_lines, units};

const DEFAULT_ROWS: usize = 40;
/// What is shown is held in memory. `.save` streams any number.
pub const MAX_ROWS: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub numbers: Numbers,
    pub rows: usize,
}

/// The start of a result.
pub struct Page {
    pub text: String,
    /// Such as "3 rows".
    pub extent: String,
    pub advice: &'static str,
    /// The whole query, if running it again does no harm.
    pub query: Option<DataFrame>,
}

impl Style {
    pub fn new(format: Format) -> Self {
        Self { format, numbers: Numbers::Exact, rows: DEFAULT_ROWS }
    }

    /// Runs a statement, no further than its first rows need.
    pub async fn page(self, result: DataFrame) -> anyhow::Result<Page> {
        let done = |text| Page { text, extent: "Done".into(), advice: "", query: None };
        match result.logical_plan() {
            LogicalPlan::Explain(_) | LogicalPlan::Analyze(_) => Ok(done(plans(&print::collect(result).await?)?)),
            LogicalPlan::Copy(_) | LogicalPlan::Dml(_) => Ok(done(self.text(print::collect(result).await?).await?)),
            // `CREATE VIEW` and the like have no columns.
            plan if plan.schema().fields().is_empty() => Ok(done(String::new())),
            _ => {
                let rows = print::collect(result.clone().limit(0, Some(self.rows + 1))?).await?;
                let shown = rows.num_rows().min(self.rows);
                let count = units::counted(shown, "row");
                let (extent, advice) = match rows.num_rows() > shown {
                    true => (format!("The first {count}"), ". `.rows N` shows more, and `.save FILE` writes all."),
                    false => (count, ""),
                };
                Ok(Page { text: self.text(rows.slice(0, shown)).await?, extent, advice, query: Some(result) })
            }
        }
    }

    pub async fn text(self, rows: RecordBatch) -> anyhow::Result<String> {
        let Some(format) = self.format.exact() else { return Ok(print::table(&rows, self.numbers)? + "\n") };
        Ok(print::shown(SessionContext::new().read_batch(rows)?, format).await? + "\n")
    }
}

/// A plan's lines would be lost in a table's cell.
fn plans(rows: &RecordBatch) -> anyhow::Result<String> {
    let cells = (0..rows.num_rows()).flat_map(|row| rows.columns().iter().map(move |column| (column, row)));
    cells.map(|(column, row)| Ok(harmless_lines(&array_value_to_string(column, row)?) + "\n")).collect()
}
