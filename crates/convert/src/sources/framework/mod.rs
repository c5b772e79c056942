//! The `FRAMEWORK/` directory of torch_npu's profiler, with or without a raw capture beside it.

mod clock;
mod memory;
mod operators;
mod python;
mod reader;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use npulake_format::exported::{FileName, Kind};
use npulake_format::metadata::Json;
use npulake_format::torch::{self, Operator};

use self::clock::HostClock;
use self::reader::Reader;
use super::exported::exports_in;
use super::raw::wrapper;
use super::{Finder, Found, Profile, Source};
use crate::about::About;
use crate::folder::{Folder, name_of};
use crate::output::Output;

/// How much of a file is searched for its first record.
const PEEK_BYTES: u64 = 64 << 10;

pub(super) const FINDER: Finder = Finder {
    looks_for: "torch_npu's FRAMEWORK directories, with torch.op_range and its kin",
    find: |folder| {
        let found = |it: Framework| Found { home: it.wrapper.clone(), source: Box::new(it) };
        Framework::recognise(folder).map(found).into_iter().collect()
    },
};

#[derive(Debug)]
struct Framework {
    wrapper: PathBuf,
    files: Vec<PathBuf>,
}

impl Framework {
    fn recognise(folder: &Folder) -> Option<Self> {
        let wrapper = folder.path.parent().filter(|_| name_of(&folder.path) == torch::DIRECTORY)?.into();
        let files: Vec<_> = folder.files.iter().filter(|it| name_of(it).starts_with(torch::PREFIX)).cloned().collect();
        (!files.is_empty()).then_some(Self { wrapper, files })
    }

    fn info(&self) -> Json {
        wrapper::profiler_info(&self.wrapper).unwrap_or_default()
    }

    fn first_operator(&self) -> Option<torch::OpRange> {
        let mut bytes = Vec::new();
        File::open(find(&self.files, Operator::FILE)?).ok()?.take(PEEK_BYTES).read_to_end(&mut bytes).ok()?;
        let frame = Operator::FILE.frames(&bytes, bytes.len()).into_iter().next()?;
        Some(Operator::parse(&bytes[frame])?.range)
    }
}

fn find(files: &[PathBuf], file: torch::File) -> Option<&Path> {
    files.iter().map(PathBuf::as_path).find(|path| name_of(path) == file.name)
}

impl Source for Framework {
    fn kind(&self) -> &'static str {
        "framework"
    }

    fn about(&self) -> About {
        let (start_ns, end_ns) = clock::recorded_window(&self.info());
        About {
            rank: Folder::list(&self.wrapper).ok().as_ref().and_then(wrapper::rank_in),
            process_id: self.first_operator().and_then(|range| range.process.try_into().ok()),
            start_ns,
            end_ns,
            ..About::default()
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.iter().cloned().chain(wrapper::profiler_info_file(&self.wrapper)).collect()
    }

    /// Without the raw capture's anchors, these files' times can be a second off the kernels', which
    /// would tie none to its operator. An export of them was made when the anchors were still there.
    fn is_needed(&self, profile: &Profile) -> bool {
        let has_operators = |(_, name): (_, FileName)| matches!(name.kind, Kind::FrameworkDatabase | Kind::TraceView);
        let exports = || Folder::list(&self.wrapper.join(wrapper::EXPORTS));
        profile.recording.is_some() || !exports().is_ok_and(|folder| exports_in(&folder).any(has_operators))
    }

    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String> {
        let Profile { recording, activity, .. } = profile;
        let host = recording.as_ref().map(|recording| &recording.host);
        let sample = self.first_operator().map(|range| range.start);
        let clock = HostClock::new(&self.info(), host, sample, out.ledger.strays.clone())
            .ok_or("its times cannot be placed: there is no PROF_* directory, and no end_info in profiler_info.json")?;
        let reader = Reader::new(&self.files, clock, out);

        // One after the other, so that only one file's records wait to be paired at a time.
        activity.python_calls = python::read(&reader);
        activity.torch_ops = operators::read(&reader);
        let only_device = match recording.as_ref().map(|recording| &recording.devices[..]) {
            Some([device]) => Some(device.id.into()),
            _ => None,
        };
        memory::read(&reader, only_device, activity);
        Ok(())
    }
}
