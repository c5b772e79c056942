//! Replays GE's allocator: one pool per stream, whose blocks other streams may use too.

use std::mem;

use foldhash::HashMap;
use npulake_format::ge_log::Event;
use npulake_schemas::{GeMemoryLine, MemoryEvent, Text, Texts};

/// The allocator of one process.
#[derive(Default)]
pub(super) struct Allocator {
    /// The live and the parked blocks, by address.
    blocks: HashMap<i64, Block>,
    /// The pools' chunks by address: their stream and size.
    chunks: HashMap<i64, (Option<i32>, i64)>,
    /// The logical stream of each runtime stream.
    logical_streams: HashMap<i64, i32>,
    streams: HashMap<i32, Totals>,
    all: Totals,
    /// The most that the pools grew to since the last event. The next one reports it, so that no
    /// peak is lost when another thread shrinks a pool between an expansion and its allocation.
    expanded_to: Option<i64>,
    host_bytes: i64,
    lines: i64,
    strays: usize,
    /// The latest stamp so far. Events must stay in the order of their lines.
    now_ns: i64,
    events: Vec<MemoryEvent>,
    device_pool: Text,
    host_pool: Text,
}

#[derive(Clone, Copy)]
struct Block {
    id: i64,
    size: i64,
    stream: Option<i32>,
    kernel: Option<Text>,
    is_host: bool,
    is_model_output: bool,
    /// The stream that keeps it after its release, until it can go home.
    parked_on: Option<i32>,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    live: i64,
    /// Unknown for a model with one stream, which has no pool of this kind.
    pool: Option<i64>,
    parked: i64,
}

impl Allocator {
    pub fn new(texts: &Texts) -> Self {
        Self { device_pool: texts.intern("GE"), host_pool: texts.intern("HOST"), ..Self::default() }
    }

    /// Applies the next line, and completes its row.
    pub fn replay(&mut self, event: Event, mut row: GeMemoryLine) -> GeMemoryLine {
        row.line_id = self.lines;
        self.lines += 1;
        self.now_ns = self.now_ns.max(row.time_ns);
        match (event, row.address) {
            (Event::StreamMap, _) => self.logical_streams.extend(row.runtime_stream.zip(row.stream_id)),
            (Event::PoolExpand | Event::PoolShrink, Some(address)) => self.resize_pool(address, &mut row),
            (Event::Alloc, Some(address)) => self.allocate(address, &mut row),
            (_, Some(address)) => self.touch(event, address, &mut row),
            (_, None) => {}
        }
        let totals = |stream: Option<i32>| Some(self.streams.get(&stream?).copied().unwrap_or_default());
        let charged = totals(row.block_stream_id.or(row.stream_id));
        GeMemoryLine {
            live_bytes: self.all.live,
            pool_bytes: self.all.pool,
            stream_live_bytes: charged.map(|totals| totals.live),
            stream_pool_bytes: charged.and_then(|totals| totals.pool),
            stream_parked_bytes: totals(row.stream_id).map(|totals| totals.parked),
            ..row
        }
    }

    /// The number of lines since the last call whose block is unknown: one that is older than the
    /// log, or an input of the model.
    pub fn take_strays(&mut self) -> usize {
        mem::take(&mut self.strays)
    }

    pub fn into_events(self) -> Vec<MemoryEvent> {
        self.events
    }

    /// An expansion has a size. A shrink is charged as its expansion was.
    fn resize_pool(&mut self, address: i64, row: &mut GeMemoryLine) {
        row.stream_id = row.runtime_stream.and_then(|pointer| self.logical_streams.get(&pointer).copied());
        let former = self.chunks.remove(&address);
        if let Some((stream, size)) = former {
            self.charge(stream, |totals| add(totals.pool.get_or_insert(0), -size));
        }
        match (row.size_bytes, former) {
            (Some(size), _) => {
                self.chunks.insert(address, (row.stream_id, size));
                self.charge(row.stream_id, |totals| add(totals.pool.get_or_insert(0), size));
                self.expanded_to = self.expanded_to.max(self.all.pool);
            }
            (None, Some((stream, size))) => (row.stream_id, row.size_bytes) = (stream, Some(size)),
            (None, None) => self.strays += 1,
        }
    }

    fn allocate(&mut self, address: i64, row: &mut GeMemoryLine) {
        // A stream may reuse a block that is parked on it; a live one has lost its recycle line.
        if let Some(former) = self.blocks.remove(&address) {
            self.retire(former, address, row);
        }
        let block = Block {
            id: row.line_id,
            size: row.size_bytes.unwrap_or(0),
            stream: row.stream_id.filter(|_| !row.is_host),
            kernel: row.kernel,
            is_host: row.is_host,
            is_model_output: row.is_model_output,
            parked_on: None,
        };
        self.blocks.insert(address, block);
        self.change_live("alloc", block.size, block, address, row);
        block.describe(row);
    }

    fn touch(&mut self, event: Event, address: i64, row: &mut GeMemoryLine) {
        let Some(&block) = self.blocks.get(&address) else {
            row.is_release = false;
            return self.strays += 1;
        };
        block.describe(row);
        if !row.is_release {
            return;
        }
        row.is_release = block.parked_on.is_none();
        self.retire(block, address, row);
        if event == Event::BorrowRecycle && row.stream_id.is_some() {
            self.blocks.insert(address, Block { parked_on: row.stream_id, ..block });
            self.charge(row.stream_id, |totals| add(&mut totals.parked, block.size));
        } else {
            self.blocks.remove(&address);
        }
    }

    /// Takes a block out of the total that counts it.
    fn retire(&mut self, block: Block, address: i64, row: &GeMemoryLine) {
        match block.parked_on {
            Some(_) => self.charge(block.parked_on, |totals| add(&mut totals.parked, -block.size)),
            None => self.change_live("free", -block.size, block, address, row),
        }
    }

    fn change_live(&mut self, event: &'static str, change: i64, block: Block, address: i64, row: &GeMemoryLine) {
        let (pool, allocated, reserved_bytes) = if block.is_host {
            add(&mut self.host_bytes, change);
            (self.host_pool, self.host_bytes, None)
        } else {
            self.charge(block.stream, |totals| add(&mut totals.live, change));
            (self.device_pool, self.all.live, self.expanded_to.take().max(self.all.pool))
        };
        self.events.push(MemoryEvent {
            time_ns: self.now_ns,
            source: "ge_log",
            pool,
            event,
            address: Some(address),
            size_bytes: Some(block.size),
            allocated_bytes: Some(allocated),
            reserved_bytes,
            stream_id: block.stream.map(i64::from),
            process_id: Some(row.process_id),
            thread_id: row.thread_id,
            name: block.kernel,
            ..MemoryEvent::default()
        });
    }

    /// Changes the totals of a stream, if it is known, and those of all streams.
    fn charge(&mut self, stream: Option<i32>, change: impl Fn(&mut Totals)) {
        change(&mut self.all);
        if let Some(stream) = stream {
            change(self.streams.entry(stream).or_default());
        }
    }
}

impl Block {
    fn describe(self, row: &mut GeMemoryLine) {
        (row.block_id, row.block_stream_id, row.size_bytes) = (Some(self.id), self.stream, Some(self.size));
        (row.is_host, row.is_model_output) = (self.is_host, self.is_model_output);
    }
}

/// Sizes come from the input, so a sum can overflow.
fn add(total: &mut i64, change: i64) {
    *total = total.saturating_add(change);
}
