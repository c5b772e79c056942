//! The names of data files.

/// `<stream>.slice_<number>`. A stream's bytes are its slices, joined in numeric order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SliceName<'a> {
    /// The stream, such as `aging.api_event.data` or `stars_soc.data.0`.
    pub stream: &'a str,
    /// The slice's place in it.
    pub number: u64,
}

impl<'a> SliceName<'a> {
    /// `None` for other files, such as the `.done` and `.complete` markers.
    pub fn parse(file_name: &'a str) -> Option<Self> {
        let (stream, number) = file_name.rsplit_once(".slice_")?;
        Some(Self { stream, number: number.parse().ok()? })
    }

    /// What a stream holds, whoever wrote it: its name without the `aging.` or `unaging.` of the
    /// host, the device's number, or the tag of old collectors.
    pub fn stem(stream: &str) -> &str {
        fn without_number(name: &str) -> &str {
            name.rsplit_once('.').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
        }
        let name = stream.strip_prefix("aging.").or_else(|| stream.strip_prefix("unaging.")).unwrap_or(stream);
        let name = without_number(name);
        name.strip_suffix(".dev.profiler_default_tag").map_or(name, without_number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_not_slices() {
        assert_eq!(SliceName::parse("hbm.data.3.slice_10"), Some(SliceName { stream: "hbm.data.3", number: 10 }));
        assert_eq!(SliceName::parse("hbm.data.3.slice_10.done"), None);
    }

    #[test]
    fn stems_drop_what_varies_between_writers() {
        assert_eq!(SliceName::stem("unaging.compact.task_track"), "compact.task_track");
        assert_eq!(SliceName::stem("hbm.data.12"), "hbm.data");
        assert_eq!(SliceName::stem("hbm.data.0.dev.profiler_default_tag.2"), "hbm.data");
    }
}
