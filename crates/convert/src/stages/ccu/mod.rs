//! The CCU process: `ccu_missions`, `ccu_waits` and `ccu_channels`.

mod channels;
mod descriptions;
mod missions;

use npulake_format::Scheduler;

use self::channels::Delays;
use self::descriptions::Descriptions;
use crate::output::Output;
use crate::sources::raw::Recording;

pub(super) fn write(recording: &Recording, out: &Output) {
    let has_ccu = recording.chip.scheduler() == Some(Scheduler::StarsV6);
    let directories = recording.devices.iter().map(|device| &**device).chain([&recording.host]);
    if !has_ccu || !directories.flat_map(|it| it.streams()).any(|(stem, _)| stem.contains("ccu")) {
        return;
    }
    let descriptions = Descriptions::read(recording, &out.texts);
    let mut all = Vec::new();
    for device in &recording.devices {
        let samples = channels::read(device);
        all.extend(missions::read(device, &descriptions, &Delays::new(&samples)));
        out.extend(samples);
    }
    missions::write(all, out);
}
