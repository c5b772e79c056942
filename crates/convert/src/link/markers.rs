//! Names the device's side of each marker, which repeats only the id of the host's.

use foldhash::HashMap;

use crate::activity::Activity;

pub(super) fn link(Activity { markers, device_markers, .. }: &mut Activity) {
    if device_markers.is_empty() {
        return;
    }
    let on_host: HashMap<i64, _> = markers.iter().filter_map(|it| Some((it.marker_id?, it))).collect();
    for marker in device_markers {
        if let Some(host) = marker.marker_id.and_then(|id| on_host.get(&id)) {
            (marker.name, marker.domain) = (marker.name.or(Some(host.name)), marker.domain.or(host.domain));
        }
    }
}
