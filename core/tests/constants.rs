//! Large constants stay in the source until their values are needed.

use allocator_api2::alloc::System;
use spvlower_core::{Context, Error, Metered, Options};

fn hex(bytes: impl IntoIterator<Item = u8>) -> String {
    bytes.into_iter().map(|byte| format!("{byte:02X}")).collect()
}

/// A kernel that copies one element of a table, and the resource `table`.
fn kernel(ty: &str, count: usize, value: &str, resource: &str) -> String {
    format!(
        "gpu.module @m {{ gpu.func @k(%out: memref<?x{ty}>) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
           %table = arith.constant {value} : tensor<{count}x{ty}>
           %i = gpu.global_id x
           %x = tensor.extract %table[%i] : tensor<{count}x{ty}>
           memref.store %x, %out[%i] : memref<?x{ty}>
           gpu.return
         }} }}
         {{-# dialect_resources: {{ builtin: {{ table: \"0x08000000{resource}\" }} }} #-}}"
    )
}

fn compile(source: &str) -> Result<Vec<u32>, String> {
    let mut context = Context::default();
    let words = context.compile(source.as_bytes(), &Options::default()).map(|module| module.words().to_vec());
    words.map_err(|_| {
        let at = context.diagnostic().location().unwrap().offset as usize;
        format!("{} at `{}`", context.diagnostic().message(), &source[at..at + 5])
    })
}

#[test]
fn every_spelling_has_the_values_of_a_list() {
    for (ty, bits) in [("i1", 1usize), ("i4", 4), ("i8", 8), ("i16", 16), ("i32", 32)] {
        for count in [11, 3001] {
            let values: Vec<u64> = (0..count as u64).map(|n| ((n * n * 2_654_435_761) >> 7) % (1 << bits)).collect();
            let bytes = hex(values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(bits.div_ceil(8))));
            let right = compile(&kernel(ty, count, &format!("dense<{values:?}>"), "")).unwrap();
            let mut spellings = vec![format!("dense<\"0x{}\">", bytes.to_lowercase()), "dense_resource<table>".into()];
            if bits == 1 {
                let packed = values.chunks(8).map(|bits| bits.iter().rfold(0, |high, &bit| high << 1 | bit as u8));
                spellings.push(format!("dense<\"0x{}\">", hex(packed)));
            }
            for spelling in spellings {
                let (source, mut context) = (kernel(ty, count, &spelling, &bytes), Context::default());
                assert!(compile(&source).unwrap() == right, "{count} of {ty} as {spelling:.20}");
                // A program that outlives its source, and that program printed.
                let program = context.parse(&source.into_bytes()).unwrap();
                assert!(context.lower(&program, &Options::default()).unwrap().words() == right);
                assert!(compile(context.print(&program).unwrap()).unwrap() == right);
            }
        }
    }
}

#[test]
fn data_that_is_missing_or_malformed_is_refused_where_it_is_needed() {
    let bad = format!("{}0G123456{}", "01".repeat(1000), "02".repeat(996));
    for (value, resource, refusal) in [
        ("dense_resource<__elided__>", "", "the data of this constant was elided at `arith`"),
        ("dense_resource<other>", "", "the file does not hold the data of the resource `other` at `arith`"),
        ("dense_resource<table>", "0102", "`tensor<500xi32>` needs 2000 bytes of data, found 2 at `arith`"),
        ("dense_resource<table>", &bad, "expected a hexadecimal digit at `G1234`"),
        (&format!("dense<\"0x{bad}\">"), "", "expected a hexadecimal digit at `G1234`"),
        (&format!("dense<\"0x{bad}00\">"), "", "expected 2000 bytes, found 2001 at `\"0x01`"),
    ] {
        assert_eq!(compile(&kernel("i32", 500, value, resource)).unwrap_err(), refusal);
    }
}

#[test]
fn weights_take_no_memory_and_do_not_count_as_input() {
    let weights = hex((0..=u8::MAX).cycle().take(1 << 20));
    let source = format!(
        "func.func @model() -> tensor<262144xf32> {{
           %w = arith.constant dense<\"0x{weights}\"> : tensor<262144xf32>
           return %w : tensor<262144xf32>
         }} {}",
        kernel("i32", 2, "dense<[1, 2]>", &weights)
    );
    let allocator = Metered::new(System);
    let mut context = Context::new(&allocator);
    context.limits.input_bytes = 1000;
    let program = context.parse_in_place(source.as_bytes()).unwrap();
    context.lower(&program, &Options::default()).unwrap();
    assert!(allocator.peak() < 1 << 20, "{} bytes", allocator.peak());
    context.limits.input_bytes = 500;
    assert_eq!(context.parse_in_place(source.as_bytes()).err(), Some(Error::Limit));
}
