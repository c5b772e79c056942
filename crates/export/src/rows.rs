//! A query's rows, one at a time, for what SQL cannot finish.

use futures::TryStreamExt;
use npulake_query::Session;

use crate::Result;
use crate::cells::{Cell, Column};

/// Shows `visit` each row of a query that has `N` columns.
pub(crate) async fn each_row<const N: usize>(
    session: &Session,
    sql: &str,
    mut visit: impl FnMut([Cell; N]) -> Result<()>,
) -> Result<()> {
    let mut batches = session.sql(sql).await?.execute_stream().await?;
    while let Some(batch) = batches.try_next().await? {
        let columns = Column::all(&batch)?;
        (0..batch.num_rows()).try_for_each(|row| visit(std::array::from_fn(|column| columns[column].get(row))))?;
    }
    Ok(())
}

/// What `item` makes of each row.
pub(crate) async fn rows<T, const N: usize>(
    session: &Session,
    sql: &str,
    item: impl Fn([Cell; N]) -> T,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    each_row(session, sql, |row| {
        items.push(item(row));
        Ok(())
    })
    .await?;
    Ok(items)
}

pub(crate) async fn integers<const N: usize>(session: &Session, sql: &str) -> Result<Vec<[Option<i64>; N]>> {
    rows(session, sql, |row| row.map(Cell::integer)).await
}

/// The value of a query that has one column and at most one row.
pub(crate) async fn integer(session: &Session, sql: &str) -> Result<Option<i64>> {
    Ok(rows(session, sql, |[cell]| cell.integer()).await?.pop().flatten())
}

/// Likewise, as text.
pub(crate) async fn text(session: &Session, sql: &str) -> Result<Option<String>> {
    Ok(rows(session, sql, |[cell]| cell.text().map(String::from)).await?.pop().flatten())
}
