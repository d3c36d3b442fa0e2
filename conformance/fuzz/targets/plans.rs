//! Whole programs. A well-formed one must compute what the interpreter does. After an edit it may also be refused.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use spvlower_conformance::oracle::TensorProgram;
use spvlower_conformance::{CLASSES, Editor};

static EDITOR: LazyLock<Editor> = LazyLock::new(Editor::default);

fuzz_target!(|bytes: &[u8]| {
    let (program, class) = (TensorProgram::from_bytes(bytes), &CLASSES[bytes.len() % CLASSES.len()]);
    if let Err(error) = program.check(class) {
        panic!("on {}: {error:#}\n{}", class.name, program.text);
    }
    // Planning is quick beside running, so each program is also edited several times.
    let random = &mut fastrand::Rng::with_seed(program.text.len() as u64);
    for _ in 0..8 {
        let edited = EDITOR.edit(&program.text, random);
        if let Err(error) = program.check_edited(&edited, class) {
            panic!("on {}: {error:#}\n{edited}", class.name);
        }
    }
});
