//! Converts captures one after the other, without DataFusion: a quick build for profiling.
//!
//! `cargo run --release -p npulake-convert --example to_lake -- INPUT LAKE`

use std::error::Error;
use std::time::Instant;

use npulake_convert::{Options, discover};
use npulake_lake::{CaptureKey, Lake, Origin};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, lake] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: to_lake INPUT LAKE".into());
    };
    let (lake, options) = (Lake::create(lake)?, Options::default());
    for capture in discover(&[input])?.captures {
        let started = Instant::now();
        let key = CaptureKey { run_name: Default::default(), rank_id: capture.rank(), capture_id: capture.id().into() };
        let transaction = lake.begin(key)?;
        let outcome = capture.convert(&options, &transaction)?;
        transaction.commit(Origin { fingerprint: capture.fingerprint(&options).hash, ..Origin::default() })?;
        println!("{}: {:?} in {:.2?}", capture.id(), outcome.status, started.elapsed());
    }
    Ok(())
}
