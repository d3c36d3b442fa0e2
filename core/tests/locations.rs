//! A diagnostic has the `loc` of the operation at fault.

use spvlower_core::{Context, Options};

fn rendered(context: &Context) -> String {
    let mut text = Vec::new();
    context.diagnostic().render("k.mlir", &mut |piece| text.extend_from_slice(piece));
    String::from_utf8(text).unwrap()
}

/// A context that has refused a kernel with this operation.
fn refusing(operation: &str) -> Context<'static> {
    let source = format!(
        r#"#early = loc("early.py":1:2)
gpu.module @m {{
  gpu.func @k(%x: f32 loc("argument.py":1:1)) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
    %before = arith.negf %x : f32 loc("before.py":1:1)
    {operation}
    gpu.return loc("after.py":1:1)
  }} loc("function.py":1:1)
}}
#model = loc("model.py":12:3)
#layer = loc("encoder"(#model))
#nowhere = loc(unknown)
#circle = loc(fused[#circle, #circle])"#
    );
    let mut context = Context::default();
    assert!(context.compile(source.as_bytes(), &Options::default()).is_err());
    context
}

fn loc(context: &Context) -> Option<String> {
    context.diagnostic().loc().map(|loc| format!("{}:{}:{} {}", loc.file(), loc.line, loc.column, loc.name()))
}

const REFUSED: &str = "%y = ub.poison : !other.type";

#[test]
fn each_kind_of_location_is_reduced_to_a_position_and_a_name() {
    for (written, right) in [
        (r#"loc("model.py":12:3)"#, Some("model.py:12:3 ")),
        (r#"loc("model.py":12:3 to 14:9)"#, Some("model.py:12:3 ")),
        (r#"loc("C:\\a \22b\22.py":7)"#, Some(r#"C:\a "b".py:7:0 "#)),
        ("loc(#early)", Some("early.py:1:2 ")),
        ("loc(#layer)", Some("model.py:12:3 encoder")),
        (r#"loc("outer"(#layer))"#, Some("model.py:12:3 outer")),
        (r#"loc("relu")"#, Some(":0:0 relu")),
        ("loc(callsite(#model at #early))", Some("model.py:12:3 ")),
        (r#"loc(fused<"pass">[#nowhere, unknown, #layer, #early])"#, Some("model.py:12:3 encoder")),
        ("loc(#nowhere)", None),
        ("loc(#undefined)", None),
        ("loc(#circle)", None),
        ("", None),
    ] {
        let context = refusing(&format!("{REFUSED} {written}"));
        assert_eq!(loc(&context).as_deref(), right, "{written}");
        assert_eq!(context.diagnostic().location().unwrap().line, 5, "{written}");
    }
}

#[test]
fn the_reader_and_the_verifier_give_it_too() {
    for operation in [
        "%y = other.op(%x) {\n other.yield loc(#early)\n } : f32",
        "%y = arith.addf %x, %x : i32",
        "%y = arith.addi %x, %x : f32",
    ] {
        assert_eq!(loc(&refusing(&format!("{operation} loc(#model)"))).unwrap(), "model.py:12:3 ", "{operation}");
        assert_eq!(loc(&refusing(operation)), None, "{operation}");
    }
}

#[test]
fn it_is_shown_after_the_place_in_the_text() {
    let text = rendered(&refusing(&format!("{REFUSED} loc(#layer)")));
    assert!(text.starts_with("k.mlir:5:10: error: "), "{text}");
    let notes = "\nmodel.py:12:3: note: the operation comes from here\nnote: the operation comes from `encoder`\n";
    assert!(text.contains(notes), "{text}");
}

#[test]
fn a_long_path_keeps_its_end() {
    let context = refusing(&format!("{REFUSED} loc(\"{}model.py\":1:1)", "folder/".repeat(100)));
    assert!(context.diagnostic().loc().unwrap().file().ends_with("/folder/model.py"));
}

#[test]
fn the_builder_takes_locations() {
    let cx = &mut Context::default();
    let mut builder = cx.builder();
    let (float, other) = (builder.ty(cx, "f32").unwrap(), builder.ty(cx, "!other.type").unwrap());
    let x = builder.kernel(cx, "k", &[float], "{known_block_size = [1, 1, 1]}").unwrap()[0];
    builder.location(cx, "model.py", 12, 3).unwrap();
    builder.operation(cx, "ub.poison", &[], &[other], "").unwrap();
    builder.location(cx, "model.py", 13, 1).unwrap();
    assert!(builder.operation(cx, "arith.addi", &[x, x], &[float], "").is_err());
    assert_eq!(loc(cx).unwrap(), "model.py:13:1 ");
    builder.location(cx, "", 0, 0).unwrap();
    assert!(builder.operation(cx, "no.such", &[], &[], "").is_err());
    assert_eq!(loc(cx), None);
    builder.operation(cx, "gpu.return", &[], &[], "").unwrap();
    builder.end(cx).unwrap();
    let program = builder.finish(cx).unwrap();
    assert!(cx.lower(&program, &Options::default()).is_err());
    assert!(rendered(cx).starts_with("model.py:12:3: error: "), "{}", rendered(cx));
}
