//! What every source must give, whatever its form.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::BuildHasher;

use spvlower_conformance::{Class, validate};
use spvlower_core::{Context, Options};

thread_local! {
    /// The hashes of the modules that passed: the validator takes far longer than the lowering.
    static VALID: RefCell<HashSet<u64>> = RefCell::default();
}

/// Compiles a source to a valid module, or to a diagnostic that is safe to print.
pub fn compile(context: &mut Context, source: &[u8], options: &Options, class: &Class) {
    match context.compile(source, options) {
        Ok(module) if VALID.with_borrow_mut(|valid| valid.insert(valid.hasher().hash_one(module.words()))) => {
            validate(module.words(), class).unwrap_or_else(|error| panic!("on {}: {error:#}", class.name));
        }
        Ok(_) => {}
        Err(error) => {
            assert_eq!(context.diagnostic().error(), error);
            context
                .diagnostic()
                .render("input", &mut |text| assert!(text.iter().all(|byte| matches!(byte, b'\n' | b' '..=b'~'))));
        }
    }
}
