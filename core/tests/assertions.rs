//! The reflection of `cf.assert`. The conformance kernels run assertions.

use spvlower_core::{Context, Options, Scalars};

const KERNEL: &str = r#"
gpu.module @m {
  gpu.func @main(%m: memref<4xi1>, %flag: i1) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    cf.assert %flag, "say \"no\" \FF\0A"
    %t = gpu.thread_id x
    %own = memref.load %m[%t] : memref<4xi1>
    cf.assert %own, "second" loc("model.py":12:3)
    gpu.return
  }
}"#;

#[test]
fn each_assertion_has_its_number_message_and_place() {
    let mut context = Context::default();
    let module = context.compile(KERNEL.as_bytes(), &Options::default()).unwrap();
    let kernel = module.entry_points().next().unwrap();
    let found: Vec<_> = kernel.assertions().map(|it| (it.number, it.message, it.file, it.line, it.column)).collect();
    assert_eq!(found, [(1, "say \"no\" \u{fffd}\n", "", 4, 5), (2, "second", "model.py", 12, 3)]);

    let mut json = Vec::new();
    module.write_json(&mut |bytes| json.extend(bytes));
    let row = r#"{"number": 1, "message": "say \"no\" \ufffd\u000a", "file": "", "line": 4, "column": 5}"#;
    assert!(String::from_utf8(json).unwrap().contains(row));
}

#[test]
fn the_word_follows_every_other_binding() {
    let mut context = Context::default();
    for (scalars, binding) in [(Scalars::Push, 1), (Scalars::Buffer, 2), (Scalars::Uniform, 3)] {
        let mut options = Options::default();
        options.scalars = scalars;
        let module = context.compile(KERNEL.as_bytes(), &options).unwrap();
        let word = *module.entry_points().next().unwrap().bindings().last().unwrap();
        assert_eq!((word.argument, word.set, word.binding, word.bytes), (None, 0, binding, Some(4)));
    }
}
