use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type, Int64Type};
use npulake_schemas::{Kernel, Row, Texts};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use proptest::prelude::*;

use super::*;

/// A value of each column type.
type Cells = (i64, Option<String>, Option<i32>, Option<f64>, Option<bool>);

fn round_trip(rows: &[Cells], per_batch: usize) -> Vec<Cells> {
    let texts = Texts::default();
    let kernel = |(start_ns, name, block_count, aic_time_ns, is_static): Cells| Kernel {
        start_ns,
        name: name.map(|name| texts.intern(&name)),
        block_count,
        aic_time_ns,
        is_static,
        ..Kernel::default()
    };
    let batches: Vec<_> = rows.chunks(per_batch).collect();
    let key = CaptureKey { run_name: Default::default(), rank_id: Some(7), capture_id: "c".into() };
    let mut file = Vec::new();
    let batch = |index: usize| Kernel::batch(batches[index].iter().cloned().map(kernel), &texts);
    write_file(&mut file, Kernel::TABLE, &key, batches.len(), &batch).unwrap();

    let mut read = Vec::new();
    for batch in ParquetRecordBatchReaderBuilder::try_new(Bytes::from(file)).unwrap().build().unwrap() {
        let batch = batch.unwrap();
        assert_eq!(batch.schema(), Kernel::TABLE.schema());
        assert!(batch["capture_id"].as_string::<i32>().iter().all(|id| id == Some("c")));
        assert!(batch["rank_id"].as_primitive::<Int32Type>().iter().all(|rank| rank == Some(7)));
        assert_eq!(batch["op_type"].null_count(), batch.num_rows());
        let mut names = batch["name"].as_string::<i32>().iter();
        let mut blocks = batch["block_count"].as_primitive::<Int32Type>().iter();
        let mut times = batch["aic_time_ns"].as_primitive::<Float64Type>().iter();
        let mut flags = batch["is_static"].as_boolean().iter();
        for &start in batch["start_ns"].as_primitive::<Int64Type>().values() {
            let name = names.next().unwrap().map(String::from);
            read.push((start, name, blocks.next().unwrap(), times.next().unwrap(), flags.next().unwrap()));
        }
    }
    read
}

#[test]
fn keys_of_every_width_read_back() {
    for distinct in [2, 256, 257, 65_536, 65_537] {
        let rows: Vec<Cells> = (0..distinct).map(|i| (i, Some(i.to_string()), None, None, None)).collect();
        assert!(round_trip(&rows, rows.len()) == rows, "{distinct} names");
    }
}

proptest! {
    #[test]
    fn any_rows_read_back_in_order(
        rows in prop::collection::vec((
            prop_oneof![Just(5), any::<i64>()],
            prop::option::of("[ab中]{0,2}"),
            prop::option::of(0..2),
            prop::option::of(-1e9..1e9),
            any::<Option<bool>>(),
        ), 1..200),
        per_batch in 2..130usize,
    ) {
        prop_assert_eq!(round_trip(&rows, per_batch), rows);
    }
}
