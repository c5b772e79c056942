use proptest::prelude::*;

use super::*;

fn message(text: &str) -> Option<Result<Message<'_>, Garbled>> {
    Message::parse(text.as_bytes())
}

#[test]
fn a_prefix_gives_process_thread_and_time() {
    let text = b"[rank0]: 50%|[INFO] GE(41,python3.11):2024-02-29-23:59:59.001.002 [a.cc:3][EVENT]47 F:[MEM]x";
    let Line { process, process_name, local_us, thread, message } = Line::parse(text).unwrap();
    assert_eq!((process, thread, local_us), (41, Some(47), Some(1_709_251_199_001_002)));
    assert_eq!([process_name, message], [&b"python3.11"[..], b"[MEM]x"]);
    assert_eq!(Line::parse(b"[INFO] RUNTIME(41,p):2024-02-29-23:59:59.001.002 [a.cc:3]47 F:[MEM]x"), None);
}

#[test]
fn tails_are_allowed_and_the_first_size_counts() {
    let text =
        "[KernelTrace][Alloc_a[0]/b_7][MEM]Alloc memory at stream 2, block (nil), address 0x10, size 64, tensor size 9";
    let it = message(text).unwrap().unwrap();
    assert_eq!((it.stream, it.address, it.size, it.tensor_size()), (Some(2), Some(16), Some(64), Some(9)));
    assert_eq!(it.kernel, b"Alloc_a[0]/b_7");
}

#[test]
fn the_catch_all_patterns_take_only_what_no_other_does() {
    let event = |word: &str| {
        let text = format!("[KernelTrace][k][MEM]Send memory {word} event from stream 0, event id 3, address 0x1");
        message(&text).unwrap().unwrap().event
    };
    assert_eq!(
        ["recycling", "migration", "new"].map(event),
        [Event::RecyclingSent, Event::MigrationSent, Event::OtherSent]
    );
}

#[test]
fn other_messages_are_no_errors_but_cut_ones_are() {
    for text in ["[KernelTrace][k]", "[KernelTrace] Start model tracing.", "[KernelTrace][k][MEM]StreamCopy, size 4"] {
        assert_eq!(message(text), None);
    }
    assert_eq!(message("[MEM]Expand memory pool at stream 0xa0, addr"), Some(Err(Garbled)));
}

proptest! {
    #[test]
    fn no_damage_panics(cut in 0..170usize, at in 0..170usize, byte: u8) {
        let mut text = b"[INFO] GE(41,p):2026-03-02-09:15:00.120.345 [m.cc:385]47 F:[KernelTrace][k][MEM]\
                         Alloc memory at stream 0, block 0x7f10, address 0xffffffffffffffff, size 9223372036854775807".to_vec();
        text[at] = byte;
        for text in [&text[..cut], &text] {
            let size = Line::parse(text).and_then(|line| Message::parse(line.message)?.ok()?.size);
            prop_assert!(size.is_none_or(|size| size >= 0));
        }
    }
}
