//! The rules of `docs/types.md`, one by one.

use spvlower_core::{BoolBits, Capability, Context, Extension, IndexBits, Layout, Options, TypeRules};

const BARE: &str = "android-2021";
const NARROW: &str = "android-15";
const OPENCL: &str = "opencl1.2";
const STORAGE: &str = "#spirv.target_env<#spirv.vce<v1.5, [Shader, StorageBuffer8BitAccess, StorageBuffer16BitAccess], []>, #spirv.resource_limits<>>";

fn query<T>(ty: &str, target: &str, change: impl Fn(&mut Options), read: impl Fn(Layout) -> T) -> Result<T, String> {
    let mut context = Context::default();
    let target = context.target(target).unwrap();
    let mut options = Options::default();
    options.target = Some(&target);
    change(&mut options);
    let answer = context.layout(ty, &options).map(read);
    answer.map_err(|_| format!("{}; {}", context.diagnostic().message(), context.diagnostic().help().unwrap_or("")))
}

/// The type without `!spirv.`, or the refusal.
fn spelled(ty: &str, target: &str, rules: TypeRules) -> String {
    query(ty, target, |options| options.type_rules = rules, |layout| layout.spirv_type.replace("!spirv.", ""))
        .unwrap_or_else(|refusal| format!("refused: {refusal}"))
}

#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    for (ty, target, mlir, default) in cases {
        for (rules, expected) in
            [(TypeRules::Mlir, mlir), (TypeRules::Default, if *default == "=" { mlir } else { default })]
        {
            let got = spelled(ty, target, rules);
            let is_right = match expected.strip_prefix("no: ") {
                Some(reason) => got.starts_with("refused: ") && got.contains(reason),
                None => got == *expected || got.contains(&format!("({expected}")),
            };
            assert!(is_right, "{ty} on {target} by {rules:?}: got {got}, expected {expected}");
        }
    }
}

#[test]
fn values() {
    check(&[
        ("i1", BARE, "i1", "="),
        ("index", BARE, "i32", "="),
        ("i4", NARROW, "i32", "="),
        ("i8", BARE, "i32", "="),
        ("i8", STORAGE, "i32", "="),
        ("i8", NARROW, "i8", "="),
        ("si16", BARE, "si32", "i32"),
        ("i13", BARE, "no: power of two", "i32"),
        ("i64", BARE, "no: Int64, which android-2021 lacks", "vector<2xi32>"),
        ("i65", OPENCL, "no: 1 to 64 bits", "="),
        ("f16", BARE, "f32", "="),
        ("f64", NARROW, "no: Float64", "="),
        ("bf16", NARROW, "no: BFloat16TypeKHR", "f32"),
        ("f8E5M2", BARE, "i8", "f32"),
        ("f80", OPENCL, "no: f80", "="),
        ("complex<f32>", BARE, "vector<2xf32>", "="),
        ("complex<f16>", BARE, "no: Float16", "vector<2xf32>"),
        ("vector<f32>", BARE, "f32", "="),
        ("vector<3xi8>", BARE, "vector<3xi32>", "="),
        ("vector<8xf32>", BARE, "vector<8xf32>", "array<8 x f32>"),
        ("vector<5xf32>", BARE, "no: 1, 2, 3, 4, 8 or 16", "array<5 x f32>"),
        ("vector<2x2xi4>", BARE, "vector<2x2xi32>", "vector<4xi32>"),
        ("vector<[4]xf32>", BARE, "no: scalable", "="),
        ("tensor<2x3xi16>", BARE, "array<6 x i32>", "="),
        ("tensor<2xi1>", BARE, "no: whole bytes", "array<2 x i1>"),
        ("tensor<?xf32>", BARE, "no: static shape", "="),
    ]);
}

#[test]
fn memrefs() {
    check(&[
        ("memref<f32>", BARE, "array<1 x f32, stride=4>", "="),
        ("memref<3x?xindex>", BARE, "rtarray<i32, stride=4>", "="),
        ("memref<9xi8>", BARE, "array<3 x i32, stride=4>", "="),
        ("memref<9xi8>", STORAGE, "array<9 x i8, stride=1>", "="),
        ("memref<9xi8, 3>", STORAGE, "array<3 x i32>)>, Workgroup", "="),
        ("memref<9xi1>", STORAGE, "array<9 x i8, stride=1>", "="),
        ("memref<9xi4>", NARROW, "array<2 x i32, stride=4>", "="),
        ("memref<9xf16>", BARE, "array<5 x f32, stride=4>", "array<5 x i32, stride=4>"),
        ("memref<9xbf16>", STORAGE, "no: BFloat16TypeKHR", "array<9 x i16, stride=2>"),
        ("memref<9xi24>", BARE, "no: power of two", "array<9 x i32, stride=4>"),
        ("memref<9xi64>", BARE, "no: Int64", "array<18 x i32, stride=4>"),
        ("memref<0xf32>", BARE, "no: empty", "array<1 x f32, stride=4>"),
        ("memref<2xvector<4xi8>>", STORAGE, "array<2 x vector<4xi8>, stride=4>", "="),
        ("memref<5xvector<4xi8>>", BARE, "array<2 x vector<4xi32>, stride=16>", "array<5 x i32, stride=4>"),
        ("memref<2xvector<3xf32>>", BARE, "array<2 x vector<3xf32>, stride=12>", "array<6 x f32, stride=4>"),
        ("memref<2xvector<3xf32>, 3>", BARE, "array<2 x vector<3xf32>>", "="),
        ("memref<2xvector<2x4xf32>>", BARE, "no: one dimension", "array<4 x vector<4xf32>, stride=16>"),
        ("memref<6xf32, 4>", BARE, "array<6 x f32, stride=4>", "array<2 x vector<4xf32>, stride=16>"),
        ("memref<?xf32, 3>", BARE, "rtarray<f32>", "no: only a storage buffer"),
        ("memref<4x2xf32, strided<[8, 1], offset: 3>>", BARE, "array<35 x f32, stride=4>", "="),
        ("memref<4xi1, strided<[8]>>", BARE, "array<1 x i32, stride=4>", "array<7 x i32, stride=4>"),
        ("memref<4xf32, strided<[?]>>", BARE, "no: static offset and strides", "rtarray<f32, stride=4>"),
        ("memref<*xf32>", BARE, "no: unranked", "="),
        ("memref<4xf32, 2>", BARE, "no: no storage class", "="),
        ("memref<4xf32, 9>", BARE, "array<4 x f32>)>, Input", "no: a Vulkan kernel"),
        (
            "memref<4xf32>",
            "vulkan1.0",
            "array<4 x f32, stride=4> [0])>, StorageBuffer",
            "array<4 x f32, stride=4> [0]), BufferBlock>, Uniform",
        ),
        ("memref<4xi8>", OPENCL, "ptr<array<4 x i8>, CrossWorkgroup>", "="),
        ("memref<?xf32, 3>", OPENCL, "ptr<f32, Workgroup>", "="),
        ("memref<4xf32, 5>", OPENCL, "ptr<array<4 x f32>, Private>", "ptr<array<4 x f32>, Function>"),
    ]);
}

#[test]
fn options_change_the_answer() {
    let bits = |ty, change: fn(&mut Options)| query(ty, BARE, change, |layout| layout.element_bits);
    assert_eq!(bits("memref<4xi1>", |options| options.bool_bits = BoolBits::One), Ok(1));
    assert_eq!(bits("memref<4xindex>", |options| options.index_bits = IndexBits::SixtyFour), Ok(64));
    for (ty, capability) in
        [("i8", "Int8"), ("vector<2xf16>", "Float16"), ("memref<4xi16>", "StorageBuffer16BitAccess")]
    {
        for rules in [TypeRules::Default, TypeRules::Mlir] {
            let change = |options: &mut Options| (options.type_rules, options.no_narrow_emulation) = (rules, true);
            let refusal = query(ty, BARE, change, |_| ()).unwrap_err();
            assert!(refusal.contains(capability) && refusal.contains("--no-narrow-emulation"), "{refusal}");
        }
    }
}

#[test]
fn bytes_are_the_same_on_every_target() {
    let cases =
        [("memref<5xi1>", 8), ("memref<9xi4>", 8), ("memref<3xvector<3xf16>>", 20), ("memref<3xi33>", 24), ("i8", 4)];
    for (ty, bytes) in cases {
        for target in [BARE, NARROW, STORAGE, OPENCL] {
            assert_eq!(query(ty, target, |_| {}, |layout| layout.bytes), Ok(Some(bytes)), "{ty} on {target}");
        }
    }
    let shapes: [&[u64]; 4] = [&[3, 3], &[], &[u64::MAX, 2], &[u64::MAX, 2, 0]];
    let sizes = query("memref<?x?xi4>", BARE, |_| {}, |layout| shapes.map(|shape| layout.bytes_for(shape)));
    assert_eq!(sizes, Ok([Some(8), Some(4), None, Some(0)]));
}

#[test]
fn a_layout_lists_what_it_takes() {
    let takes = |ty, target| {
        let list = |layout: Layout| (layout.features.capabilities().collect(), layout.features.extensions().collect());
        query::<(Vec<_>, Vec<_>)>(ty, target, |_| {}, list).unwrap()
    };
    assert_eq!(takes("memref<4xi8>", BARE), (vec![], vec![Extension::StorageBufferStorageClass]));
    assert_eq!(takes("memref<4xi8>", NARROW), (vec![Capability::StorageBuffer8BitAccess], vec![]));
    assert_eq!(takes("memref<4xi8, 3>", NARROW), (vec![Capability::Int8], vec![]));
}
