//! A run's findings and charts, as one HTML file that needs no network.
//!
//! Each chart is a query in `sql/`, which does all the arithmetic and bounds its own number of rows.
//! `page/report.js` only draws the rows.

mod chart;

use std::collections::BTreeMap;

use datafusion::common::runtime::SpawnedTask;
use datafusion::error::DataFusionError;
use futures::future::try_join_all;
use npulake_query::{Result, Session};

use crate::chart::Chart;

const PAGE: &str = include_str!("../page/page.html");
const STYLE: &str = include_str!("../page/report.css");
const LIBRARY: &str = include_str!("../page/echarts/echarts.min.js");
const SCRIPT: &str = concat!(include_str!("../page/draw.js"), include_str!("../page/report.js"));

/// The report on a session that holds one run. `has_rows` says whether a table was recorded.
pub async fn render(session: &Session, has_rows: impl Fn(&str) -> bool) -> Result<String> {
    let charts = chart::queries().map(|query| {
        // Planning takes much of the time, so each query has a task of its own.
        let task = SpawnedTask::spawn(chart::rows(session.clone(), query.sql));
        let has_rows = &has_rows;
        async move {
            let rows = task.join_unwind().await.map_err(|error| DataFusionError::ExecutionJoin(error.into()))??;
            Result::Ok((query.name, Chart::new(query, rows, has_rows)))
        }
    });
    let charts: BTreeMap<_, _> = try_join_all(charts).await?.into_iter().collect();
    Ok(page(&serde_json::to_string(&charts).map_err(chart::json_error)?))
}

fn page(charts: &str) -> String {
    // Without a `<`, no name can end the element that holds the data.
    let charts = charts.replace('<', "\\u003c");
    format!(
        "{PAGE}<style>{STYLE}</style>\n<script id=\"charts\" type=\"application/json\">{charts}</script>\n\
         <script>{LIBRARY}</script>\n<script>{SCRIPT}</script>\n"
    )
}
