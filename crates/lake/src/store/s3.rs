//! A lake in S3, or in a service that speaks its protocol. The client reads the `AWS_*` variables.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};
use std::{env, fmt};

use futures::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::buffered::BufWriter;
use object_store::path::Path as ObjectPath;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use tokio::io::AsyncWriteExt;
use tokio::runtime::Runtime;
use url::Url;

use super::{Entry, Staging, Store};
use crate::error::At;
use crate::{Error, Result};

/// Requests in flight, for small objects.
const CONCURRENCY: usize = 32;
const PART_BYTES: u64 = 8 << 20;
const PARTS_IN_FLIGHT: usize = 2;
/// Long enough for a hiccup; a server that is gone fails each capture within seconds.
const RETRIES: usize = 5;

/// A lake is used from plain threads and from inside other runtimes, so its requests run on their own.
static RUNTIME: LazyLock<io::Result<Runtime>> =
    LazyLock::new(|| tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build());

pub(super) struct S3 {
    /// `s3://bucket`.
    bucket: String,
    prefix: ObjectPath,
    client: Arc<dyn ObjectStore>,
}

impl S3 {
    pub fn new(location: &str) -> Result<Self> {
        // The message does not repeat the URL, which may hold a secret.
        let url = Url::parse(location).ok().filter(|url| {
            url.scheme() == "s3" && url.username().is_empty() && url.password().is_none() && url.query().is_none()
        });
        let url = url.ok_or(Error::BadUrl)?;
        let bucket = url.host_str().ok_or(Error::BadUrl)?;
        let prefix = ObjectPath::from_url_path(url.path()).map_err(|_| Error::BadUrl)?;

        let mut builder = AmazonS3Builder::from_env()
            .with_bucket_name(bucket)
            .with_retry(RetryConfig { max_retries: RETRIES, ..RetryConfig::default() });
        let endpoints =
            [AmazonS3ConfigKey::Endpoint, AmazonS3ConfigKey::S3Endpoint].map(|key| builder.get_config_value(&key));
        if endpoints.iter().flatten().any(|endpoint| endpoint.starts_with("http://")) {
            builder = builder.with_allow_http(true);
        }
        let client = builder.build().map_err(|error| failure(location, &error))?;
        Ok(Self { bucket: format!("s3://{bucket}"), prefix, client: Arc::new(client) })
    }

    fn run<T: Send + 'static, F>(&self, request: impl FnOnce(Arc<dyn ObjectStore>) -> F) -> Result<T>
    where
        F: Future<Output = object_store::Result<T>> + Send + 'static,
    {
        let fail = |error: &dyn fmt::Display| failure(&self.to_string(), error);
        let task = RUNTIME.as_ref().map_err(|error| fail(error))?.spawn(request(self.client.clone()));
        futures::executor::block_on(task).map_err(|error| fail(&error))?.map_err(|error| fail(&error))
    }

    fn object_paths(&self, paths: &[String]) -> Vec<ObjectPath> {
        paths.iter().map(|path| self.object_path(path)).collect()
    }
}

impl Store for S3 {
    fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let paths = self.object_paths(paths);
        self.run(|client| {
            let get = move |path: ObjectPath| {
                let client = client.clone();
                async move { if_present(async { Ok(client.get(&path).await?.bytes().await?.into()) }.await) }
            };
            stream::iter(paths).map(get).buffered(CONCURRENCY).try_collect()
        })
    }

    fn list(&self, directories: &[String]) -> Result<Vec<Entry>> {
        let tops = self.object_paths(directories);
        let objects: Vec<_> = self.run(|client| {
            stream::iter(tops).flat_map_unordered(CONCURRENCY, move |top| client.list(Some(&top))).try_collect()
        })?;
        let entry = |object: object_store::ObjectMeta| {
            let path: ObjectPath = object.location.prefix_match(&self.prefix)?.collect();
            let age = SystemTime::from(object.last_modified).elapsed().unwrap_or_default();
            Some(Entry { path: path.into(), bytes: object.size, age })
        };
        Ok(objects.into_iter().filter_map(entry).collect())
    }

    fn publish(&self, files: &[(&Path, &str)]) -> Result<()> {
        let files: Vec<_> = files.iter().map(|(staged, path)| (staged.to_path_buf(), self.object_path(path))).collect();
        self.run(|client| {
            stream::iter(files)
                .map(move |(staged, path)| upload(client.clone(), staged, path))
                .buffer_unordered(4)
                .try_collect()
        })
    }

    fn delete(&self, paths: &[String]) -> Result<()> {
        let paths = self.object_paths(paths);
        self.run(|client| {
            let delete = move |path: ObjectPath| {
                let client = client.clone();
                async move { if_present(client.delete(&path).await).map(drop) }
            };
            stream::iter(paths).map(delete).buffer_unordered(CONCURRENCY).try_collect()
        })
    }

    fn staging(&self, _owner: &str) -> Result<Staging> {
        Ok(Staging { directory: tempfile::tempdir().at(&tempfile::env::temp_dir())?, _lock: None })
    }

    fn clear_staging(&self, _: &dyn Fn(&str) -> bool, _: Duration) -> Result<()> {
        Ok(()) // Files are staged on the converter's machine.
    }

    fn lock(&self, _name: &str) -> Option<File> {
        None
    }

    fn object_store(&self) -> (&str, Arc<dyn ObjectStore>) {
        (&self.bucket, self.client.clone())
    }

    fn object_path(&self, path: &str) -> ObjectPath {
        self.prefix.parts().chain(ObjectPath::from(path).parts()).collect()
    }
}

/// A large file goes in parts, and becomes visible with the last.
async fn upload(client: Arc<dyn ObjectStore>, staged: PathBuf, path: ObjectPath) -> object_store::Result<()> {
    let mut writer = BufWriter::with_capacity(client, path, PART_BYTES as usize).with_max_concurrency(PARTS_IN_FLIGHT);
    let copy = async {
        let mut file = File::open(staged)?;
        loop {
            let mut part = Vec::new();
            if (&mut file).take(PART_BYTES).read_to_end(&mut part)? == 0 {
                return writer.shutdown().await;
            }
            writer.put(part.into()).await?;
        }
    };
    copy.await.map_err(|error: io::Error| object_store::Error::Generic { store: "upload", source: error.into() })
}

fn if_present<T>(result: object_store::Result<T>) -> object_store::Result<Option<T>> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        other => other.map(Some),
    }
}

fn failure(location: &str, cause: &dyn fmt::Display) -> Error {
    Error::Remote { location: location.into(), cause: without_credentials(&cause.to_string()) }
}

/// A message with the environment's AWS credentials blanked out. Servers repeat them in errors.
pub fn without_credentials(message: &str) -> String {
    let secrets = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"].map(env::var);
    secrets
        .iter()
        .flatten()
        .filter(|secret| !secret.is_empty())
        .fold(message.into(), |text, secret| text.replace(secret, "***"))
}

impl fmt::Display for S3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.bucket, self.prefix)
    }
}

// The client's own would print its credentials' provider.
impl fmt::Debug for S3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
