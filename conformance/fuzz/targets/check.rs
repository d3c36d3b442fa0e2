//! What every source must give, whatever its form.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::BuildHasher;

use spvlower_conformance::{Class, validate};
use spvlower_core::{CacheKey, Context, Module, Options};

thread_local! {
    /// The hashes of the modules that passed: the validator takes far longer than the lowering.
    static VALID: RefCell<HashSet<u64>> = RefCell::default();
}

/// Compiles a source to a valid module, or to a diagnostic that is safe to print.
pub fn compile(context: &mut Context, source: &[u8], options: &Options, class: &Class) {
    match context.compile(source, options) {
        Ok(module) if VALID.with_borrow_mut(|valid| valid.insert(valid.hasher().hash_one(module.words()))) => {
            validate(module.words(), class).unwrap_or_else(|error| panic!("on {}: {error:#}", class.name));
            save_and_load(module);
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

/// A module comes back from its saved bytes with the same words and reflection.
fn save_and_load(module: &Module) {
    const KEY: CacheKey = [0; 32];
    let json = |module: &Module| {
        let mut text = Vec::<u8>::new();
        module.write_json(&mut |piece| text.extend(piece));
        text
    };
    let mut saved = Vec::new();
    module.save(&KEY, &mut |piece| saved.extend(piece));
    let mut context = Context::default();
    let loaded = context.load_module(&KEY, &saved).expect("the saved module was refused").expect("it was a miss");
    assert!(loaded.words() == module.words() && json(&loaded) == json(module), "the loaded module differs");
}
