//! A query's rows as counters.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use datafusion::prelude::{DataFrame, col, lit};
use futures::TryStreamExt;

use super::packets::{Folders, Packets};
use super::proto::{Message, event};
use super::selection::Window;
use crate::Result;
use crate::cells::{Cell, NamedColumns};

/// Writes the values within the windows, and those in force when each opens. Returns how many
/// were recorded within them.
pub async fn write(
    rows: DataFrame,
    windows: &[Window],
    folders: &mut Folders,
    packets: &mut Packets<impl Write>,
) -> Result<u64> {
    let last_ns = windows.iter().map(|window| window.end).max().unwrap_or(i64::MIN);
    let mut batches = rows.filter(col("time_ns").lt(lit(last_ns)))?.execute_stream().await?;

    let mut tracks: HashMap<(u64, String), u64> = HashMap::new();
    let (mut samples, mut count) = (Samples::default(), 0);
    while let Some(batch) = batches.try_next().await? {
        let mut columns = NamedColumns::new(&batch)?;
        let [folder, track, time] = columns.take(["folder", "track", "time_ns"]);
        for row in 0..batch.num_rows() {
            let Some(time_ns) = time.get(row).integer() else { continue };
            let Some(window) = windows.iter().find(|window| time_ns < window.end) else { continue };
            let [folder, track] = [&folder, &track].map(|it| it.get(row).text().unwrap_or_default());
            samples.advance(time_ns.max(window.start), packets)?;

            for (name, column) in columns.rest() {
                let mut value = Message::default();
                match column.get(row) {
                    Cell::Integer(integer) => value.varint(event::COUNTER_VALUE, integer as u64),
                    Cell::Float(float) => value.fixed64(event::DOUBLE_COUNTER_VALUE, float.to_bits()),
                    _ => continue,
                };
                let key = (packets.folder(folders, folder)?, format!("{track} {name}"));
                let uuid = match tracks.get(&key) {
                    Some(&uuid) => uuid,
                    None => *tracks.entry(key.clone()).or_insert(packets.counter_track(key.0, &key.1)?),
                };
                samples.values.insert(uuid, value);
                count += u64::from(window.contains(&time_ns));
            }
        }
    }
    samples.advance(i64::MAX, packets)?;
    Ok(count)
}

/// Each track's last value at one instant.
#[derive(Default)]
struct Samples {
    time_ns: i64,
    values: BTreeMap<u64, Message>,
}

impl Samples {
    /// Moves to an instant, and writes the values of the one before.
    fn advance(&mut self, time_ns: i64, packets: &mut Packets<impl Write>) -> io::Result<()> {
        if time_ns == self.time_ns {
            return Ok(());
        }
        let past = std::mem::replace(self, Self { time_ns, values: BTreeMap::new() });
        for (&track, value) in &past.values {
            packets.event(past.time_ns, track, event::TYPE_COUNTER, &value.0)?;
        }
        Ok(())
    }
}
