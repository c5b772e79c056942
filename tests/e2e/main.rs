//! End-to-end tests, in one binary so that DataFusion is linked once.

mod analyses;
mod bad_input;
mod batches;
mod cluster;
mod command_line;
mod commits;
mod communication;
mod damaged_lakes;
mod docs;
mod exported;
mod formats;
mod framework;
mod harness;
mod host_usage;
mod logs;
mod marks;
mod report;
mod round_trip;
mod s3;
mod samplers;
mod shell;
mod task_paths;
mod trace;
mod vendor;
mod views;
mod warehouses;
