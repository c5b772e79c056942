use proptest::prelude::*;
use zerocopy::IntoBytes;

use super::*;

fn record(fixed: &[&[u8]], fields: &[(u16, &str)]) -> Vec<u8> {
    let fields: Vec<_> = fields.iter().map(|&(kind, text)| (kind, Some(text.as_bytes()))).collect();
    let mut bytes = Vec::new();
    tlv::write(&mut bytes, 1, &fixed.concat(), &fields);
    bytes
}

#[test]
fn all_three_operator_layouts_give_the_same_texts() {
    let range = [1u64, 2, 3, 4, 5, 5, 0];
    let layouts = [
        record(&[range.as_bytes(), &[0]], &[(3, "add"), (4, "float"), (5, "2,3"), (6, "a.py(1): f"), (8, "x:1")]),
        record(&[range.as_bytes(), &[7, 1]], &[(3, "add"), (4, "float"), (5, "2,3"), (6, "t"), (8, "a.py(1): f")]),
        record(&[range.as_bytes(), &[7, 0]], &[(2, "add"), (3, "float"), (4, "2,3"), (5, "t"), (8, "a.py(1): f")]),
    ];
    for bytes in layouts {
        let Operator { range, name, dtypes, shapes, stack } = Operator::parse(&bytes).unwrap();
        assert_eq!([name, dtypes.unwrap(), shapes.unwrap(), stack.unwrap()].join(&b'|'), b"add|float|2,3|a.py(1): f");
        assert_eq!([range.start, range.end, range.thread], [1, 2, 5]);
    }
}

#[test]
fn a_memory_record_s_length_gives_its_layout() {
    let read = |totals: &[i64], flags: &[u8]| {
        let bytes = record(&[[9i64, 8, -512, 6, 7].as_bytes(), totals.as_bytes(), flags, [3u64, 4].as_bytes()], &[]);
        let it = MemoryUsage::parse(&bytes)?;
        assert_eq!((it.size, it.reserved, it.device_type, it.device, it.thread, it.process), (-512, 7, 20, 5, 3, 4));
        Some((it.active, it.stream, it.component, it.action, it.allocator))
    };
    assert_eq!(read(&[], &[20, 5]), Some((-1, -1, 0, 0, 0)));
    assert_eq!(read(&[10, 46], &[20, 5, 2]), Some((10, 46, 0, 2, 0)));
    assert_eq!(read(&[10, 46], &[20, 5, 2, 1]), Some((10, 46, 0, 2, 1)));
    assert_eq!(read(&[10, 46], &[20, 5, 1, 2, 0]), Some((10, 46, 1, 2, 0)));
    assert_eq!(read(&[10, 46], &[20, 5]), None);
}

#[test]
fn a_name_may_have_its_old_type() {
    let mark = record(&[[1u64, 3, 7, 4, 5].as_bytes()], &[(2, "aclnnAdd")]);
    assert_eq!(QueueMark::parse(&mark).unwrap().name, b"aclnnAdd");
    assert_eq!(CallName::parse(&record(&[9u64.as_bytes()], &[(2, "f")])).unwrap().name, b"f");
}

proptest! {
    #[test]
    fn damage_costs_only_the_records_that_it_touches(at in 0..1500usize, bytes in 1..60usize, is_cut_out: bool) {
        let mut file = Vec::new();
        for n in 0..20 {
            let range = OpRange { start: n, end: n, thread: 77, ..Default::default() };
            Operator { range, name: b"aten::add", stack: Some(b"train.py(1): main"), ..Default::default() }.write(&mut file);
        }
        let size = file.len() / 20;
        if is_cut_out {
            file.drain(at..at + bytes);
        } else {
            file[at..at + bytes].fill(0);
        }
        let frames = Operator::FILE.frames(&file, file.len());
        let read: Vec<u64> = frames.into_iter().map(|frame| Operator::parse(&file[frame]).unwrap().range.start).collect();
        for n in (0..20).filter(|n| (n + 1) * size <= at || n * size >= at + bytes) {
            prop_assert!(read.contains(&(n as u64)), "{n} is not in {read:?}");
        }
    }
}
