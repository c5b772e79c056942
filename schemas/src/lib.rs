//! The tables of an npulake lake.
//!
//! Each file in `src/tables/` defines one table. Its row type, Arrow schema, builder and
//! documentation all come from that definition.
//!
//! ```
//! use npulake_schemas::{Kernel, Row};
//!
//! assert_eq!(Kernel::TABLE.name, "kernels");
//! assert!(Kernel::TABLE.schema().field_with_name("op_type").is_ok());
//! ```

mod cell;
mod row;
mod table;
mod text;

pub use cell::{Builder, Cell};
pub use row::{Batch, Row, Sink};
pub use table::{Column, KEY_COLUMNS, Table, Type};
pub use text::{Text, TextCache, Texts};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
