//! `biu_perf`.

use itertools::Itertools;
use npulake_format::biu::{PIPES, TraceEntry, TraceEvent, TraceWord, TracedCore, trace_entries};
use npulake_schemas::BiuPerf;
use rayon::prelude::*;

use crate::output::Output;
use crate::sorting::{merged_order, sort_by_key};
use crate::sources::raw::{Clock, Device, Piece, Recording, Stream};

/// A row, in a third of the room. Four bytes of input can make several.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Spell {
    start_ns: i64,
    /// [`Spell::OPEN`] until its end is seen.
    end_ns: i64,
    block: u16,
    pipe: u8,
    checkpoint: Option<u16>,
}

impl Spell {
    const OPEN: i64 = i64::MIN;
}

pub(in crate::stages) fn write(recording: &Recording, out: &Output) {
    let streams = super::streams(recording, TracedCore::TRACES);
    if streams.is_empty() {
        return;
    }
    let spells: Vec<_> = streams.par_iter().map(|(device, _, stream)| read(device, stream)).collect();
    let order = merged_order(&spells.iter().map(Vec::as_slice).collect_vec(), |spell| spell.start_ns);

    let pipes = PIPES.map(|name| out.texts.intern(name));
    let cores: Vec<_> =
        streams.iter().map(|(device, core, _)| (device.id, core.group, out.texts.intern(core.name))).collect();
    out.write(order.len(), |index| {
        let (list, nth) = order[index];
        let Spell { start_ns, end_ns, block, pipe, checkpoint } = spells[list as usize][nth as usize];
        let (device, group, core) = cores[list as usize];
        BiuPerf {
            device_id: device.into(),
            core_group: group.into(),
            core,
            block_id: (block != u16::MAX).then_some(block.into()),
            pipe: pipes[usize::from(pipe)],
            start_ns,
            end_ns,
            duration_ns: end_ns - start_ns,
            checkpoint: checkpoint.map(i32::from),
        }
    });
}

/// One core's spells, by start.
fn read(device: &Device, stream: &Stream) -> Vec<Spell> {
    let account = &stream.account;
    let words = stream.pieces(|piece: &Piece<TraceWord>, words| words.extend(piece.records()));
    let Some(cycles) = device.rated_mhz().and_then(|mhz| Clock::counter(mhz, 0, 0)) else {
        account.lose(words.len(), "without a time, as info.json has no aic_frequency");
        return Vec::new();
    };

    let mut core = Core { spells: Vec::with_capacity(words.len()), ..Core::default() };
    // The latest stamp, and the cycles since. After damage the time is unknown until the next one.
    let (mut stamp_ns, mut elapsed, mut timeless) = (None, 0, 0);
    for entry in trace_entries(&words) {
        match entry {
            TraceEntry::Stamp { tick, block } => {
                (stamp_ns, elapsed, core.block) = (device.checked_ns(device.ticks.ns(tick), account), 0, block);
            }
            TraceEntry::BrokenStamp => (stamp_ns, timeless) = (None, timeless + 1),
            TraceEntry::After(delay, event) => {
                elapsed += i64::from(delay);
                timeless += usize::from(stamp_ns.is_none());
                core.see(event, stamp_ns.map(|ns: i64| ns.saturating_add(cycles.duration_ns(elapsed))));
            }
            TraceEntry::Padding => {}
        }
    }
    account.lose(timeless, "without a whole clock stamp before them");
    core.spells.retain(|spell| spell.end_ns >= spell.start_ns);
    sort_by_key(&mut core.spells, &|spell| spell.start_ns);
    core.spells
}

/// Follows which of a core's pipes are busy.
#[derive(Default)]
struct Core {
    block: u16,
    busy: u8,
    /// Each busy pipe's place in `spells`, if its start is known.
    open: [Option<usize>; PIPES.len()],
    spells: Vec<Spell>,
}

impl Core {
    #[inline]
    fn see(&mut self, event: TraceEvent, time_ns: Option<i64>) {
        match event {
            TraceEvent::Busy(busy) => {
                let mut changed = std::mem::replace(&mut self.busy, busy) ^ busy;
                while changed != 0 {
                    let pipe = changed.trailing_zeros() as u8;
                    changed &= changed - 1;
                    self.toggle(pipe, time_ns);
                }
            }
            TraceEvent::Checkpoint(pipe, value) => {
                let checkpoint = |end_ns| Spell { end_ns, checkpoint: Some(value), ..self.begin(pipe, end_ns) };
                self.spells.extend(time_ns.map(checkpoint));
            }
            TraceEvent::Nothing => {}
        }
    }

    #[inline]
    fn toggle(&mut self, pipe: u8, time_ns: Option<i64>) {
        let open = self.open[usize::from(pipe)].take();
        let Some(time_ns) = time_ns else { return };
        if self.busy >> pipe & 1 == 1 {
            self.open[usize::from(pipe)] = Some(self.spells.len());
            self.spells.push(self.begin(pipe, time_ns));
        } else if let Some(place) = open {
            self.spells[place] = Spell { end_ns: time_ns, block: self.block, ..self.spells[place] };
        }
    }

    fn begin(&self, pipe: u8, start_ns: i64) -> Spell {
        Spell { start_ns, end_ns: Spell::OPEN, block: self.block, pipe, checkpoint: None }
    }
}
