//! Streams a query's result into text, on all cores.

use std::fs::{self, File};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, thread};

use datafusion::arrow::array::RecordBatch;
use datafusion::prelude::DataFrame;
use futures::{Stream, StreamExt};
use tempfile::NamedTempFile;

use crate::{Error, Result};

/// What `render` makes of each batch that has rows, in the result's order.
pub(crate) async fn rendered<T: Send + 'static>(
    result: DataFrame,
    render: impl Fn(&RecordBatch) -> Result<T> + Send + Sync + 'static,
) -> Result<impl Stream<Item = Result<T>> + Unpin> {
    let render = Arc::new(render);
    let batches = result.execute_stream().await?;
    let jobs = batches.filter(|batch| std::future::ready(!batch.as_ref().is_ok_and(|it| it.num_rows() == 0))).map(
        move |batch| {
            let render = render.clone();
            async move { tokio::task::spawn_blocking(move || render(&batch?)).await.map_err(io::Error::other)? }
        },
    );
    Ok(Box::pin(jobs.buffered(thread::available_parallelism().map_or(1, NonZero::get) + 1)))
}

/// A file that appears under its name only when it is whole.
pub(crate) struct NewFile {
    path: PathBuf,
    draft: NamedTempFile,
}

impl NewFile {
    pub fn create(path: &Path) -> Result<Self> {
        let directory = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // `make_in` leaves permissions to the umask, as users expect of an export.
        let draft = fs::create_dir_all(directory)
            .and_then(|()| tempfile::Builder::new().make_in(directory, |it| File::create_new(it)));
        Ok(Self { path: path.into(), draft: draft.map_err(|error| Error::from(error).at(path))? })
    }

    /// Where the file lies until then, for a library that opens files itself.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Keeps the file if `write` says that it wrote something worth keeping, and says so too.
    pub async fn fill(mut self, write: impl AsyncFnOnce(&mut File) -> Result<bool>) -> Result<bool> {
        let keep = write(self.draft.as_file_mut()).await.map_err(|error| error.at(&self.path))?;
        if keep {
            self.draft.persist(&self.path).map_err(|error| Error::from(error.error).at(&self.path))?;
        }
        Ok(keep)
    }
}
