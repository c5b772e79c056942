//! task_paths
