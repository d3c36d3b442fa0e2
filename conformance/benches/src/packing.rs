//! Packing and unpacking on the host, beside a plain copy of the unpacked values.

use std::hint::black_box;

use anyhow::Result;
use spvlower_core::Packing;

use crate::measure::{quickest, table};

/// Few enough to stay in the cache, so that memory does not hide the difference.
const COUNT: usize = 1 << 16;
const RUNS: usize = 2000;

pub fn print() -> Result<()> {
    table(&["65,536 elements", "Pack", "Unpack", "`memcpy`"]);
    let mut values: Vec<u8> = (0..COUNT).map(|_| fastrand::u8(..2)).collect();
    let mut buffer = vec![0; COUNT];
    let copy = quickest(RUNS, || {
        black_box(&mut buffer).copy_from_slice(black_box(&values));
        Ok(())
    })?;
    for (label, packing) in [
        ("Bools in bytes", Packing::Bool8),
        ("Bools in bits", Packing::Bool1),
        ("`i2`", Packing::I2),
        ("`i4`", Packing::I4),
    ] {
        let pack = quickest(RUNS, || Ok(packing.pack(black_box(&values), black_box(&mut buffer))?))?;
        let unpack = quickest(RUNS, || Ok(packing.unpack(black_box(&buffer), black_box(&mut values))?))?;
        println!("| {label} | {:.1} µs | {:.1} µs | {:.1} µs |", pack * 1e6, unpack * 1e6, copy * 1e6);
    }
    Ok(())
}
