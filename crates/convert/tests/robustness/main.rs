//! No input breaks a conversion. These tests convert in their own process, where they can weigh its memory.

mod damage;
mod harness;
mod limits;
mod samples;
mod times;
