//! Trino: an external table of the Hive connector per table.

use npulake_schemas::Column;

use super::{Source, standard};

/// Glue and older Hive metastores reject a longer comment on a column.
const MAX_COMMENT_CHARS: usize = 255;

pub(super) fn preamble(schema: &str) -> String {
    format!(
        "-- An npulake lake for Trino. Run this in a Hive catalog, whose properties hold any keys and endpoint.\n\
         -- After converting a new run, repeat the CALL statements.\n\
         -- A table without files is an empty view. Once it has some, drop that, and print and run this again.\n\
         CREATE SCHEMA IF NOT EXISTS {};\n",
        identifier(schema)
    )
}

pub(super) fn define(source: &Source, schema: &str) -> String {
    let name = format!("{}.{}", identifier(schema), identifier(source.table.name));
    let comment = standard(&source.table.description());
    if !source.has_files {
        let (query, comments) = (source.nothing('"'), source.column_comments(&name));
        return format!("CREATE OR REPLACE VIEW {name} COMMENT {comment} AS {query};\n{comments}");
    }
    // By default the connector skips subdirectories, unless they are partitions.
    format!(
        "CREATE TABLE IF NOT EXISTS {name} (\n{},\n    \"run\" VARCHAR COMMENT 'The directory: the same as `run_name`.'\n) \
         COMMENT {comment}\nWITH (format = 'PARQUET', external_location = {}, partitioned_by = ARRAY['run']);\n\
         CALL system.sync_partition_metadata({}, {}, 'FULL');\n",
        source.columns(declaration),
        standard(&source.url()),
        standard(schema),
        standard(source.table.name),
    )
}

fn declaration(column: &Column) -> String {
    let comment: String = column.description().chars().take(MAX_COMMENT_CHARS).collect();
    format!("{} {} COMMENT {}", identifier(column.name), column.data_type.sql(), standard(&comment))
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
