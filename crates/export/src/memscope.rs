//! A capture's allocations and Python calls as an msMemScope database, which MindStudio Insight opens.

use std::io;
use std::path::Path;

use npulake_lake::{Commit, Lake};
use npulake_query::Session;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};

use crate::Result;
use crate::cells::Cell;
use crate::pipeline::NewFile;
use crate::rows::{each_row, rows};

/// The columns are in the order of the table's. SQLite makes the JSON, so that it is escaped.
const EVENTS: &str = "
    SELECT
        CASE event WHEN 'alloc' THEN 'MALLOC' ELSE 'FREE' END,
        CASE pool WHEN 'WORKSPACE' THEN 'PTA' ELSE pool END,
        coalesce(name, 'N/A'), time_ns, process_id, thread_id,
        CASE WHEN starts_with(pool, 'HOST') THEN 'cpu' ELSE CAST(coalesce(device_id, -1) AS VARCHAR) END,
        '0x' || to_hex(address),
        CASE event WHEN 'alloc' THEN size_bytes ELSE -size_bytes END,
        allocated_bytes, reserved_bytes, stream_id,
        coalesce(owner, CASE pool WHEN 'WORKSPACE' THEN 'PTA_WORKSPACE' WHEN 'PTA' THEN 'PTA' END) AS owned_by,
        coalesce(python_frame, '')
    FROM memory_events
    ORDER BY event_id";

const CREATE_EVENTS: &str = r#"
    CREATE TABLE leaks_dump (
        "ID" INTEGER PRIMARY KEY, "Event" TEXT, "Event Type" TEXT, "Name" TEXT, "Timestamp(ns)" INTEGER,
        "Process Id" INTEGER, "Thread Id" INTEGER, "Device Id" TEXT, "Ptr" TEXT, "Attr" TEXT,
        "Call Stack(Python)" TEXT, "Call Stack(C)" TEXT
    )"#;

/// Patching an empty object leaves out the keys whose value is unknown.
const INSERT_EVENT: &str = "
    INSERT INTO leaks_dump VALUES (
        NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, coalesce(?8, 'N/A'),
        json_patch('{}', json_object(
            'addr', ?8, 'size', ?9 || '', 'used', ?10 || '', 'total', ?11 || '', 'stream_ptr', ?12 || '', 'owner', ?13
        )),
        ?14, ''
    )";

const PROCESSES: &str = "SELECT DISTINCT coalesce(process_id, 0) FROM python_calls WHERE kind <> 'gc' ORDER BY 1";

/// Writes one capture's database into `folder`, and returns its name, unless it would be empty.
pub async fn export(lake: &Lake, capture: &Commit, folder: &Path) -> Result<Vec<String>> {
    if !["memory_events", "python_calls"].iter().any(|&table| capture.tables.contains_key(table)) {
        return Ok(Vec::new());
    }
    let session = Session::over(lake, [capture.clone()])?;
    // Insight knows the file by this name, with any digits.
    let name = "leaks_dump_0.db";
    let file = NewFile::create(&folder.join(name))?;
    let draft = file.draft_path().to_owned();
    file.fill(async |_| fill(&session, &draft).await.map(|()| true)).await?;
    Ok(vec![name.into()])
}

async fn fill(session: &Session, path: &Path) -> Result<()> {
    let database = Connection::open(path)?;
    // The file is a draft until it is whole, so it needs no journal.
    database.execute_batch(&format!("PRAGMA journal_mode = OFF; BEGIN; {CREATE_EVENTS}"))?;
    copy::<14>(session, EVENTS, &database, INSERT_EVENT).await?;

    for process in rows(session, PROCESSES, |[process]| process.integer().unwrap_or(0)).await? {
        let table = format!("\"python_trace_{process}\"");
        database.execute_batch(&format!(
            r#"CREATE TABLE {table} (
                "FuncInfo" TEXT, "StartTime(ns)" TEXT, "EndTime(ns)" TEXT, "Thread Id" INTEGER, "Process Id" INTEGER
            )"#
        ))?;
        let calls = format!(
            "SELECT name, start_ns, end_ns, thread_id, process_id FROM python_calls
             WHERE kind <> 'gc' AND coalesce(process_id, 0) = {process} ORDER BY python_call_id"
        );
        copy::<5>(session, &calls, &database, &format!("INSERT INTO {table} VALUES (?, ?, ?, ?, ?)")).await?;
    }
    Ok(database.execute_batch("COMMIT")?)
}

/// Runs `insert` with each row of `query`, which has `N` columns.
async fn copy<const N: usize>(session: &Session, query: &str, database: &Connection, insert: &str) -> Result<()> {
    let mut insert = database.prepare(insert)?;
    each_row::<N>(session, query, |row| Ok(insert.execute(params_from_iter(row.map(value))).map(drop)?)).await
}

fn value(cell: Cell) -> ValueRef {
    match cell {
        Cell::Null => ValueRef::Null,
        Cell::Integer(integer) | Cell::Micros(integer) => ValueRef::Integer(integer),
        Cell::Float(float) => ValueRef::Real(float),
        Cell::Text(text) | Cell::Printed(text) => text.into(),
    }
}

impl From<rusqlite::Error> for crate::Error {
    fn from(error: rusqlite::Error) -> Self {
        io::Error::other(error).into()
    }
}
