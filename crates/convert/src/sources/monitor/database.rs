//! msMonitor's database. It borrows the profiler's table names, but each row is one MSPTI record.

use std::path::Path;

use foldhash::HashMap;
use npulake_format::exported::{MARKER_CONNECTION_OFFSET, process_and_thread};
use npulake_format::hccl::DATA_TYPES;
use npulake_format::host::Level;
use npulake_format::mspti::{Kind, Record, Side};
use npulake_schemas::Text;

use super::collector::Collector;
use crate::about::About;
use crate::codes::Codes;
use crate::diagnostics::{Account, Tally};
use crate::folder::name_of;
use crate::output::Output;
use crate::sources::groups::GROUPS_KEY;
use crate::sources::sqlite::{Database, Value};

pub(super) fn read(file: &Path, about: &mut About, collector: &mut Collector, out: &Output) -> Result<(), String> {
    let database = Database::open(file).map_err(|why| format!("{} {why}", name_of(file)))?;
    let whole = out.ledger.open_file(file);
    whole.read(0, 0);
    let mut reader = Reader { database: &database, collector, out };

    let mut strings: HashMap<i64, Text> = HashMap::default();
    database.scan("STRING_IDS", ["id", "value"], &reader.account("STRING_IDS"), |[id, value]| {
        strings.extend(id.integer().zip(value.text().map(|text| out.texts.intern(text))));
    });
    if strings.is_empty() {
        whole.damage("has no names: msMonitor writes STRING_IDS only when it is stopped cleanly");
    }
    let text = |id: Value| strings.get(&id.integer()?).copied();

    let mut names: HashMap<i64, Option<Text>> = HashMap::default();
    let columns = ["globalTaskId", "name"];
    database.scan("COMPUTE_TASK_INFO", columns, &reader.account("COMPUTE_TASK_INFO"), |[task, name]| {
        names.extend(task.integer().map(|task| (task, text(name))));
    });

    let columns = ["startNs", "endNs", "connectionId", "deviceId", "streamId", "globalTaskId", "taskType"];
    reader.records("TASK", columns, |[start, end, connection, device, stream, task, task_type]| {
        let it = Record { device_id: device.integer(), stream_id: stream.integer(), ..timed(start, end, connection) };
        // Without the strings, only its lack of a name tells a marker from a kernel.
        let name = task.integer().and_then(|task| names.get(&task));
        match text(task_type).map_or(name.is_none(), |it| &out.texts[it] == "MsTx") {
            true => marker(Side::Device, it),
            false => Record { kind: Kind::Kernel, name: name.copied().flatten(), variant: text(task_type), ..it },
        }
    });

    let columns = ["startNs", "endNs", "connectionId", "globalTid", "type", "name"];
    reader.records("CANN_API", columns, |[start, end, connection, thread, level, name]| {
        let kind = match level.integer().map(Level) {
            Some(Level::ACL) => Kind::AclApi,
            Some(Level::RUNTIME) => Kind::RuntimeApi,
            _ => Kind::Api,
        };
        Record { kind, name: text(name), ..on_thread(thread, timed(start, end, connection)) }
    });

    let columns = ["startNs", "endNs", "connectionId", "globalTid", "message", "domainId"];
    reader.records("MSTX_EVENTS", columns, |[start, end, connection, thread, message, domain]| {
        let it = on_thread(thread, timed(start, end, connection));
        marker(Side::Host, Record { name: text(message), domain: text(domain), ..it })
    });

    let dtypes = Codes::new(DATA_TYPES, &out.texts);
    let columns =
        ["startNs", "endNs", "connectionId", "deviceId", "opType", "groupName", "algType", "dataType", "count"];
    reader.records("COMMUNICATION_OP", columns, |[start, end, connection, device, name, group, alg, dtype, count]| {
        Record {
            kind: Kind::Communication,
            device_id: device.integer(),
            name: text(name),
            comm_name: text(group),
            alg_type: text(alg),
            data_type: dtype.integer::<u32>().and_then(|code| dtypes.get(code)),
            count: count.integer(),
            ..timed(start, end, connection)
        }
    });

    reader.records("META_DATA", ["name", "value"], |[name, value]| Record {
        kind: if name.text() == Some(GROUPS_KEY) { Kind::Groups } else { Kind::Other },
        value: value.text().map(|json| out.texts.intern(json)),
        ..Record::default()
    });
    database.scan("HOST_INFO", ["hostUid", "hostName"], &Account::default(), |[uid, name]| {
        (about.host_uid, about.host_name) = (uid.text().map(String::from), name.text().map(String::from));
    });
    Ok(())
}

struct Reader<'a, 'c> {
    database: &'a Database,
    collector: &'a mut Collector<'c>,
    out: &'a Output<'a>,
}

impl Reader<'_, '_> {
    fn account(&self, table: &str) -> Account {
        if self.database.has_table(table) { self.out.ledger.open(table, 0) } else { Account::default() }
    }

    fn records<const N: usize>(
        &mut self,
        table: &str,
        columns: [&str; N],
        record: impl Fn([Value; N]) -> Record<Text>,
    ) {
        let (account, mut tally) = (self.account(table), Tally::default());
        self.database.scan(table, columns, &account, |row| _ = tally.keep(self.collector.add(&record(row))));
        tally.settle(&account);
    }
}

fn timed(start: Value, end: Value, connection: Value) -> Record<Text> {
    let (start_ns, end_ns, correlation_id) = (start.integer(), end.integer(), connection.integer());
    Record { start_ns, end_ns, correlation_id, ..Record::default() }
}

fn on_thread(global_id: Value, record: Record<Text>) -> Record<Text> {
    let (process_id, thread_id) = global_id.integer().filter(|&id| id >= 0).map(process_and_thread).unzip();
    Record { process_id, thread_id, ..record }
}

fn marker(side: Side, record: Record<Text>) -> Record<Text> {
    let id = record.correlation_id.and_then(|connection| connection.checked_sub(MARKER_CONNECTION_OFFSET));
    Record { kind: Kind::Marker, source_kind: Some(side), id, ..record }
}
