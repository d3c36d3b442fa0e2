//! Arrays as people save them go in, and come out as the manual says.

use crate::npy::{assert_holds, npy, printed, with_header};
use crate::shell::Folder;

/// A folder whose `p.mlir` returns its arguments, which are tensors of these shapes and elements.
fn identity(types: &[&str]) -> Folder {
    let folder = Folder::empty();
    let list = |item: &dyn Fn(usize, &str) -> String| {
        types.iter().enumerate().map(|(n, ty)| item(n, ty)).collect::<Vec<_>>().join(", ")
    };
    let (arguments, values) = (list(&|n, ty| format!("%x{n}: tensor<{ty}>")), list(&|n, _| format!("%x{n}")));
    let results = list(&|_, ty| format!("tensor<{ty}>"));
    folder.write("p.mlir", &format!("func.func @main({arguments}) -> ({results}) {{ return {values} : {results} }}"));
    folder
}

fn round_trip<const N: usize>(flags: &str, cases: [(&str, Vec<u8>); N]) -> [Vec<u8>; N] {
    let (folder, mut script) = (identity(&cases.each_ref().map(|case| case.0)), format!("spvlower run p.mlir {flags}"));
    for (n, (_, file)) in cases.iter().enumerate() {
        folder.write(&format!("x{n}.npy"), file);
        script += &format!(" --input x{n}.npy --output y{n}.npy");
    }
    folder.run(&script, 0);
    std::array::from_fn(|n| folder.read(&format!("y{n}.npy")))
}

#[test]
fn integers_keep_their_bits() {
    let [bytes, nibbles, unsigned, odd, index, flags, whole] = round_trip(
        "--target android-2021",
        [
            ("3xi8", npy("<i8", "3,", &[-128i64, 255, 7])),
            ("3xi4", npy("|u1", "3,", &[15u8, 7, 8])),
            ("2xui16", npy(">i4", "2,", &[65535i32, 258].map(i32::swap_bytes))),
            ("2xi24", npy("<i4", "2,", &[-2, 1 << 23])),
            ("2xindex", npy("<i2", "2,", &[-1i16, 9])),
            ("5xi1", npy("|b1", "5,", &[1u8, 0, 0, 1, 1])),
            ("2xi64", npy("<f8", "2,", &[-3.0, 1e15])),
        ],
    );
    assert_holds(&bytes, "|i1", "3,", &[-128i8, -1, 7]);
    assert_holds(&nibbles, "|i1", "3,", &[-1i8, 7, -8]);
    assert_holds(&unsigned, "<u2", "2,", &[65535u16, 258]);
    assert_holds(&odd, "<i4", "2,", &[-2, -1 << 23]);
    assert_holds(&index, "<i8", "2,", &[-1i64, 9]);
    assert_holds(&flags, "|b1", "5,", &[1u8, 0, 0, 1, 1]);
    assert_holds(&whole, "<i8", "2,", &[-3, 10i64.pow(15)]);
}

#[test]
fn bools_of_one_bit_are_unpacked() {
    let flags = [1u8, 0, 0, 1, 1, 0, 1, 0, 1];
    let [got] = round_trip("--bool-bits 1", [("?xi1", npy("|b1", "9,", &flags))]);
    assert_holds(&got, "|b1", "9,", &flags);
}

#[test]
fn floats_are_rounded_once() {
    let [single, from_integer, half, brain, raw, small, complex] = round_trip(
        "",
        [
            ("2xf32", npy("<f8", "2,", &[0.1, -1e300])),
            // By way of an f64 this would be a tie, and would round down.
            ("f32", npy("<i8", "", &[(1i64 << 60) + (1 << 36) + 1])),
            ("2xf16", npy("<f4", "2,", &[1f32, 65504.0])),
            ("2xbf16", npy("<f8", "2,", &[1.001, -3.0])),
            ("2xbf16", npy("|V2", "2,", &[0x3f80u16, 0xc040])),
            ("2xf8E4M3FN", npy("<f2", "2,", &[0x3c01u16, 0x5f00])),
            ("2xcomplex<f32>", npy("<c16", "2,", &[1.0, -2.0, 0.5, 4.0])),
        ],
    );
    assert_holds(&single, "<f4", "2,", &[0.1, f32::NEG_INFINITY]);
    assert_holds(&from_integer, "<f4", "", &[((1i64 << 60) + (1 << 37)) as f32]);
    assert_holds(&half, "<f2", "2,", &[0x3c00u16, 0x7bff]);
    assert_holds(&brain, "<f4", "2,", &[1f32, -3.0]);
    assert_holds(&raw, "<f4", "2,", &[1f32, -3.0]);
    assert_holds(&small, "<f4", "2,", &[1f32, 448.0]);
    assert_holds(&complex, "<c8", "2,", &[1f32, -2.0, 0.5, 4.0]);
}

#[test]
fn any_order_and_any_size_will_do() {
    let fortran = "{'descr': '<i4', 'fortran_order': True, 'shape': (2, 1, 3)}";
    // More than the runner copies at once.
    let large: Vec<i32> = (0..2_200_000).collect();
    let [ordered, empty, long] = round_trip(
        "",
        [
            ("2x?x3xi32", with_header(fortran, &[1, 4, 2, 5, 3, 6])),
            ("?x2xf32", npy::<f32>("<f4", "0, 2", &[])),
            ("?xf32", npy("<f4", "2200000,", &large.iter().map(|&n| n as f32).collect::<Vec<_>>())),
        ],
    );
    assert_holds(&ordered, "<i4", "2, 1, 3", &[1, 2, 3, 4, 5, 6]);
    assert_holds::<f32>(&empty, "<f4", "0, 2", &[]);
    assert_holds(&long, "<f4", "2200000,", &large.iter().map(|&n| n as f32).collect::<Vec<_>>());
}

#[test]
fn without_outputs_the_first_values_are_printed() {
    let folder = identity(&["3x3xf32", "i1"]);
    folder.write("a.npy", &npy("<f4", "3, 3", &[0.1f32; 9]));
    folder.write("b.npy", &npy("|b1", "", &[1u8]));
    assert_eq!(
        printed(&folder, "spvlower run p.mlir --input a.npy --input - < b.npy"),
        format!("output 0: 3x3xf32 = [{}...]\noutput 1: i1 = true\n", "0.1, ".repeat(8))
    );
}

#[test]
fn an_array_that_does_not_fit_is_refused() {
    let whole = npy("<i4", "2,", &[1, 2]);
    for (ty, file, cause) in [
        (
            "2xi8",
            npy("<i4", "2,", &[1, 256]),
            "argument 0 of @main is 2xi8, but element 1 is 256, which does not fit i8",
        ),
        ("2xi8", npy("<i4", "2,", &[-129, 0]), "element 0 is -129"),
        ("2xui8", npy("|i1", "2,", &[0i8, -1]), "element 1 is -1"),
        ("2xi1", npy("<i4", "2,", &[1, 2]), "element 1 is 2"),
        ("2xindex", npy("<u4", "2,", &[0, 1u32 << 31]), "element 1 is 2147483648"),
        ("2xi32", npy("<f8", "2,", &[1.5, 0.0]), "element 0 is 1.5"),
        ("2xi32", npy("<f4", "2,", &[0.0, f32::NAN]), "element 1 is NaN"),
        ("2xf32", npy("<c8", "2,", &[0f32; 4]), "complex64 cannot be converted to f32"),
        ("3xi32", whole.clone(), "argument 0 of @main is 3xi32, but this array has the shape (2,)"),
        ("?x?xi32", whole.clone(), "is ?x?xi32, but"),
        ("2xi32", whole[..whole.len() - 1].to_vec(), "takes 8 bytes, but 7 follow"),
        ("2xi32", whole[..20].to_vec(), "ends within its header"),
        ("2xi32", npy("<i4", "4294967296, 4294967296", &[0; 0]), "but 0 follow"),
        ("2xi32", npy("<U1", "2,", &[65, 66]), "is not a number"),
        ("2xi32", with_header("{'descr': ", &[1, 2]), "header is damaged"),
        ("2xi32", b"PK\x03\x04".to_vec(), ".npz"),
        ("2xi32", b"1, 2\n".to_vec(), "not a .npy file"),
    ] {
        let folder = identity(&[ty]);
        folder.write("x.npy", &file);
        let message = folder.refusal("spvlower plan p.mlir --input x.npy -o out", 1);
        assert!(message.starts_with("x.npy: error: ") && message.contains(cause), "{message}");
        folder.run("test ! -e out", 0);
    }
}
