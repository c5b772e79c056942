//! A query's rows as slices.

use std::collections::HashMap;
use std::io::Write;

use datafusion::logical_expr::utils::disjunction;
use datafusion::prelude::{DataFrame, col, lit};
use futures::TryStreamExt;

use super::flows::{CAUSE_COLUMNS, Flows, Node, OWN_COLUMNS};
use super::lanes::{Lanes, Slice};
use super::packets::{Folders, Packets};
use super::proto::{Message, annotation, event, interned};
use super::selection::Window;
use crate::Result;
use crate::cells::{Cell, Column, NamedColumns};

/// Writes the slices that reach into a window, whole, and returns their number.
pub async fn write(
    rows: DataFrame,
    windows: &[Window],
    flows: &mut Flows,
    folders: &mut Folders,
    packets: &mut Packets<impl Write>,
) -> Result<u64> {
    let reaches = |window: &Window| {
        let is_late_enough = col("end_ns").gt(lit(window.start)).or(col("start_ns").gt_eq(lit(window.start)));
        col("start_ns").lt(lit(window.end)).and(is_late_enough)
    };
    let rows = rows.filter(disjunction(windows.iter().map(reaches)).unwrap_or(lit(false)))?;
    let mut batches = rows.execute_stream().await?;

    let (mut lanes, mut count) = (Lanes::default(), 0);
    let mut tracks: HashMap<u64, HashMap<String, usize>> = HashMap::new();
    while let Some(batch) = batches.try_next().await? {
        let mut columns = NamedColumns::new(&batch)?;
        let [folder, track, name, start, end] = columns.take(["folder", "track", "name", "start_ns", "end_ns"]);
        let (own, cause) = (columns.take(OWN_COLUMNS), columns.take(CAUSE_COLUMNS));
        for row in 0..batch.num_rows() {
            let [Some(start_ns), Some(end_ns)] = [&start, &end].map(|it| it.get(row).integer()) else { continue };
            let [folder, track, name] = [&folder, &track, &name].map(|it| it.get(row).text().unwrap_or_default());
            lanes.advance(start_ns, packets)?;

            let folder = packets.folder(folders, folder)?;
            let known = tracks.entry(folder).or_default();
            let track = match known.get(track) {
                Some(&index) => index,
                None => *known.entry(track.into()).or_insert(lanes.add_track(folder, track)),
            };
            let mut fields = Message::default();
            fields.varint(event::NAME_IID, packets.intern(interned::EVENT_NAMES, name));
            for (name, column) in columns.rest() {
                annotate(name, column.get(row), &mut fields, packets);
            }
            flows.attach(node(&own, row), node(&cause, row), &mut fields);
            lanes.push(Slice { track, start_ns, end_ns, fields });
            count += 1;
        }
    }
    lanes.finish(packets)?;
    Ok(count)
}

fn node(columns: &[Column], row: usize) -> Option<Node> {
    columns.iter().enumerate().find_map(|(kind, column)| Some(Node { kind, id: column.get(row).integer()? }))
}

fn annotate(name: &str, value: Cell, fields: &mut Message, packets: &mut Packets<impl Write>) {
    if matches!(value, Cell::Null) {
        return;
    }
    fields.message(event::DEBUG_ANNOTATIONS, |it| {
        it.varint(annotation::NAME_IID, packets.intern(interned::DEBUG_ANNOTATION_NAMES, name));
        match value {
            Cell::Null => it,
            Cell::Integer(integer) | Cell::Micros(integer) => it.varint(annotation::INT_VALUE, integer as u64),
            Cell::Float(float) => it.fixed64(annotation::DOUBLE_VALUE, float.to_bits()),
            Cell::Text(text) | Cell::Printed(text) => {
                it.varint(annotation::STRING_VALUE_IID, packets.intern(interned::DEBUG_ANNOTATION_STRING_VALUES, text))
            }
        }
    });
}
