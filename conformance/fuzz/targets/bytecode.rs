//! Any bytes after MLIR's magic number, as the source of `compile` and of the printer. A module must be valid.
#![no_main]

mod check;

use libfuzzer_sys::fuzz_target;
use spvlower_conformance::Class;
use spvlower_core::{Context, Options};

fuzz_target!(|source: &[u8]| {
    if !source.starts_with(b"ML\xefR") {
        return;
    }
    let (class, mut context) = (Class::named("latest").unwrap(), Context::default());
    context.limits.expansion = 1 << 14;
    // The printer reaches every function and constant, also those that no kernel does.
    if let Ok(program) = context.parse_in_place(source) {
        let _ = context.print(&program);
    }
    let target = context.target(&class.target()).unwrap();
    let mut options = Options::default();
    options.target = Some(&target);
    check::compile(&mut context, source, &options, class);
});
