//! Every format is read and written, and what an image cannot do is refused.

use spvlower_conformance::{Checker, Kernel};

const IMAGE: &str = "#spirv.storage_class<Image>";

#[track_caller]
fn check(directives: &str, arguments: &str, body: &str) {
    let source = format!(
        "{directives}
         // flags: --workgroup-size 2,1,1
         gpu.module @m {{ gpu.func @main({arguments}) kernel {{ %i = gpu.thread_id x\n{body}\ngpu.return }} }}"
    );
    let kernel = Kernel::parse("images", &source).unwrap().remove(0);
    Checker::new(kernel).check_all().unwrap_or_else(|error| panic!("{error:#}\n{source}"));
}

/// Copies two texels from an image to a buffer, and two from another buffer to an image.
fn copies(element: &str, numeric: &str, values: [&str; 8]) {
    let (stored, bits) = (element.trim_start_matches('u'), element.trim_start_matches(char::is_alphabetic));
    for lanes in 1..=4 {
        let channels = if lanes == 3 { 4 } else { lanes };
        let format: String = "RGBA".chars().take(channels).map(|channel| format!("{channel}{bits}")).collect();
        let dense = values[..2 * lanes].join(" ");
        let texels: Vec<_> = values.chunks(lanes).take(2).map(|texel| texel.join(" ")).collect();
        let texels = texels.join(if lanes == 3 { " 0 " } else { " " }) + if lanes == 3 { " 0" } else { "" };
        let directives = format!(
            "// classes: formats latest
             // sampled a {stored} {format}_{numeric} 2x1: {texels}
             // buffer b {stored}: 9*{}
             // buffer c {stored}: {dense}
             // image d {stored} {format}_{numeric} 2x1: 9*{}
             // expect b: {dense}
             // expect d: {texels}",
            2 * lanes,
            2 * channels
        );
        let texel = if lanes == 1 { element.into() } else { format!("vector<{lanes}x{element}>") };
        let (image, buffer) = (format!("memref<1x2x{texel}, {IMAGE}>"), format!("memref<2x{texel}>"));
        let body = format!(
            "%x = affine.load %a[0, symbol(%i)] : {image} memref.store %x, %b[%i] : {buffer}
             %y = memref.load %c[%i] : {buffer} affine.store %y, %d[0, symbol(%i)] : {image}"
        );
        check(&directives, &format!("%a: {image}, %b: {buffer}, %c: {buffer}, %d: {image}"), &body);
    }
}

#[test]
fn integers_keep_their_bits() {
    for (bits, most, least) in [(8, "127", "-128"), (16, "32767", "-32768"), (32, "2147483647", "-2147483648")] {
        let values = [least, "-1", most, "0", "1", "-2", "3", "-4"];
        copies(&format!("i{bits}"), "SINT", values);
        copies(&format!("ui{bits}"), "UINT", values);
    }
}

#[test]
fn floats_keep_their_values() {
    let values = ["-1.5", "inf", "65504", "0.333251953125", "nan", "-2", "3", "0.00006103515625"];
    copies("f16", "SFLOAT", values);
    copies("f32", "SFLOAT", values);
}

#[test]
fn a_narrow_integer_wraps_before_it_is_written() {
    let image = format!("memref<2xi8, {IMAGE}>");
    check(
        "// classes: formats latest\n// image x i8 R8_SINT 2: 100 -100\n// expect x: -56 56",
        &format!("%x: {image}"),
        &format!("%a = memref.load %x[%i] : {image} %b = arith.addi %a, %a : i8 memref.store %b, %x[%i] : {image}"),
    );
}

#[test]
fn what_no_image_can_be_is_refused() {
    let formatless =
        ["i1", "i4", "i24", "i64", "bf16", "f64", "vector<5xf32>"].map(|it| (format!("2x{it}"), "a texel"));
    let misshapen = [
        ("f32", "1 to 3 dimensions"),
        ("1x1x1x1xf32", "1 to 3 dimensions"),
        ("0xf32", "cannot be empty"),
        ("2xf32, strided<[2]>", "no layout"),
    ];
    for (memref, cause) in formatless.into_iter().chain(misshapen.map(|(memref, cause)| (memref.into(), cause))) {
        check(&format!("// classes: full\n// error: {cause}"), &format!("%x: memref<{memref}, {IMAGE}>"), "");
    }
    check("// classes: opencl\n// error: only lowered for Vulkan", &format!("%x: memref<2xf32, {IMAGE}>"), "");
}

#[test]
fn what_no_image_can_do_is_refused() {
    let (words, bytes) = (format!("memref<4xi32, {IMAGE}>"), format!("memref<4xi8, {IMAGE}>"));
    let arguments = format!("%words: {words}, %bytes: {bytes}, %word: i32, %byte: i8");
    let refusals = [
        (format!("%a = memref.atomic_rmw addi %word, %words[%i] : (i32, {words}) -> i32"), "an atomic cannot"),
        (format!("%a = memref.atomic_rmw muli %word, %words[%i] : (i32, {words}) -> i32"), "an atomic cannot"),
        (format!("%a = memref.view %bytes[%i][] : {bytes} to memref<1xi16, {IMAGE}>"), "`memref.view` cannot"),
        (format!("memref.store %byte, %bytes[%i] : {bytes}"), "needs StorageImageExtendedFormats"),
    ];
    for (body, cause) in refusals {
        check(&format!("// classes: bare\n// error: {cause}"), &arguments, &body);
    }
    let at_0 = "{spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}";
    check("// error: both at set 0, binding 0", &format!("%a: {words} {at_0}, %b: {bytes} {at_0}"), "");
}
