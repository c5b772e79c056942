//! A file that is recognised but cannot be read. It makes a failed capture that says why.

use std::path::{Path, PathBuf};

use super::{Found, Profile, Source};
use crate::about::About;
use crate::output::Output;

#[derive(Debug)]
struct Refused {
    kind: &'static str,
    file: PathBuf,
    reason: String,
}

pub(super) fn refused(kind: &'static str, file: &Path, reason: String) -> Found {
    Found { home: file.into(), source: Box::new(Refused { kind, file: file.into(), reason }) }
}

impl Source for Refused {
    fn kind(&self) -> &'static str {
        self.kind
    }

    fn about(&self) -> About {
        About::default()
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.file.clone()]
    }

    fn read(&self, _: &mut Profile, _: &Output) -> Result<(), String> {
        Err(self.reason.clone())
    }
}
