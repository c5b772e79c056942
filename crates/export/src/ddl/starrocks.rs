//! StarRocks: a view per table.

use super::{FILES, Source, backslashed};

pub(super) const PREAMBLE: &str = "\
-- An npulake lake for StarRocks 3.4.1 or later. A directory must be mounted at the same path on every node.
-- For S3, add aws.s3.region or aws.s3.endpoint to FILES. Keys come from the nodes' environment.
-- A table without files is defined as empty. Print and run this again once it has some.
";

/// Hadoop's pattern, and the comma that separates paths.
pub(super) const UNQUOTABLE: &str = r"*?[]{}\,";

pub(super) fn define(source: &Source) -> String {
    let query = if source.has_files {
        let is_s3 = source.directory.starts_with("s3://");
        format!(
            "SELECT\n{}\nFROM FILES('path' = {}, 'format' = 'parquet'{})",
            source.columns(|it| format!("`{}`", it.name)),
            backslashed(&format!("{}/{FILES}", source.url())),
            if is_s3 { ", 'aws.s3.use_aws_sdk_default_behavior' = 'true'" } else { "" },
        )
    } else {
        source.nothing('`')
    };
    format!(
        "CREATE OR REPLACE VIEW `{}` (\n{}\n) COMMENT {}\nAS {query};\n",
        source.table.name,
        source.columns(|it| format!("`{}` COMMENT {}", it.name, backslashed(&it.description()))),
        backslashed(&source.table.description()),
    )
}
