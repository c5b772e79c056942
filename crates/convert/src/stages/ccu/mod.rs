//! The CCU process: `ccu_missions`, `ccu_waits` and `ccu_channels`.

mod channels;
mod descriptions;
mod missions;

use npulake_format::ccu::DIES;

use self::channels::Delays;
use self::descriptions::Descriptions;
use self::missions::Unit;
use crate::output::Output;
use crate::sources::raw::Recording;

pub(super) fn write(recording: &Recording, out: &Output) {
    let mut directories = recording.devices.iter().map(|device| &**device).chain([&recording.host]);
    if !directories.any(|it| it.streams().any(|(stem, _)| stem.contains("ccu"))) {
        return;
    }
    let descriptions = &Descriptions::read(recording, &out.texts);
    let mut delays = Vec::new();
    for device in &recording.devices {
        let samples = channels::read(device);
        delays.push(Delays::new(&samples));
        out.extend(samples);
    }
    let units = recording.devices.iter().zip(&delays);
    let units = units.flat_map(|(device, delays)| (0..DIES).map(move |die| Unit { device, die, descriptions, delays }));
    missions::write(&units.collect::<Vec<_>>(), out);
}
