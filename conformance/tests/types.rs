//! Random types on random targets: the layout query against the emitted module, and MLIR's rules against `mlir-opt`.

use std::collections::HashMap;

use fastrand::Rng;
use spirv::{Decoration, Op, StorageClass};
use spvlower_conformance::{Class, llvm, validate};
use spvlower_core::{BoolBits, Context, IndexBits, Options, TypeRules};

const SCALARS: &str = "i1 i2 i4 si4 i7 i8 ui8 i16 si16 i24 i32 ui32 i48 i64 index f8E4M3FN f16 bf16 f32 f64";

fn pick<'w>(random: &mut Rng, words: &'w str) -> &'w str {
    random.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

fn element(random: &mut Rng) -> String {
    match random.u8(..8) {
        0 => format!("complex<{}>", pick(random, "f16 f32 f64 i8 i32")),
        1..=3 => format!("vector<{}{}>", pick(random, " 1x 2x 3x 4x 6x 8x 16x 2x2x"), pick(random, SCALARS)),
        _ => pick(random, SCALARS).to_owned(),
    }
}

/// A memref and its rank.
fn memref(random: &mut Rng, element: &str, space: &str) -> (String, usize) {
    let rank = random.usize(..3);
    let mut number = |most| if random.u8(..6) == 0 { "?".to_owned() } else { random.u8(1..most).to_string() };
    let shape: String = (0..rank).map(|_| number(12) + "x").collect();
    let strides: Vec<_> = (0..rank).map(|_| number(20)).collect();
    let layout = format!(", strided<[{}], offset: {}>", strides.join(", "), number(9));
    let layout = if random.u8(..4) == 0 { &layout } else { "" };
    (format!("memref<{shape}{element}{layout}, #spirv.storage_class<{space}>>"), rank)
}

/// The types and decorations of a binary.
struct Declarations<'w> {
    by_id: HashMap<u32, (Op, &'w [u32])>,
    decorations: HashMap<(u32, u32), &'w [u32]>,
    variables: Vec<u32>,
}

impl<'w> Declarations<'w> {
    fn new(words: &'w [u32]) -> Self {
        let mut all = Self { by_id: HashMap::new(), decorations: HashMap::new(), variables: Vec::new() };
        let mut rest = &words[5..];
        while let Some(first) = rest.first() {
            let (op, operands) = (Op::from_u32(first & 0xffff).unwrap(), &rest[1..*first as usize >> 16]);
            rest = &rest[operands.len() + 1..];
            match op {
                Op::Decorate => drop(all.decorations.insert((operands[0], operands[1]), &operands[2..])),
                Op::MemberDecorate => drop(all.decorations.insert((operands[0], operands[2]), &operands[3..])),
                Op::Constant => drop(all.by_id.insert(operands[1], (op, &operands[2..]))),
                Op::Variable | Op::FunctionParameter => all.variables.push(operands[0]),
                _ if op.is_type() => drop(all.by_id.insert(operands[0], (op, &operands[1..]))),
                _ => {}
            }
        }
        all
    }

    fn decoration(&self, id: u32, kind: Decoration, template: &str) -> String {
        let found = self.decorations.get(&(id, kind as u32));
        found.map(|value| template.replace('N', &value.first().unwrap_or(&0).to_string())).unwrap_or_default()
    }

    fn spell(&self, id: u32) -> String {
        let stride = self.decoration(id, Decoration::ArrayStride, ", stride=N");
        match self.by_id[&id] {
            (Op::Constant, &[value, ..]) => value.to_string(),
            (Op::TypeInt, &[bits, ..]) => format!("i{bits}"),
            (Op::TypeFloat, &[bits]) => format!("f{bits}"),
            (Op::TypeVector, &[lane, lanes]) => format!("vector<{lanes}x{}>", self.spell(lane)),
            (Op::TypeArray, &[word, length]) => {
                format!("!spirv.array<{} x {}{stride}>", self.spell(length), self.spell(word))
            }
            (Op::TypeRuntimeArray, &[word]) => format!("!spirv.rtarray<{}{stride}>", self.spell(word)),
            (Op::TypeStruct, &[array]) => {
                let offset = self.decoration(id, Decoration::Offset, " [N]");
                let legacy = self.decoration(id, Decoration::BufferBlock, ", BufferBlock");
                format!("!spirv.struct<({}{offset}){legacy}>", self.spell(array))
            }
            (Op::TypePointer, &[class, pointee]) => {
                format!("!spirv.ptr<{}, {:?}>", self.spell(pointee), StorageClass::from_u32(class).unwrap())
            }
            (op, _) => format!("{op:?}"),
        }
    }
}

#[test]
fn the_layout_query_agrees_with_the_emitted_module() {
    let (mut context, mut compared) = (Context::default(), 0);
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let class =
            Class::named(pick(random, "bare storage arithmetic full modern buffer-block latest opencl")).unwrap();
        let (buffer, spaces) = match class.name {
            "opencl" => ("CrossWorkgroup", "CrossWorkgroup"),
            _ => ("StorageBuffer", "StorageBuffer StorageBuffer Uniform Workgroup"),
        };
        let (element, space) = (element(random), pick(random, spaces));
        let (ty, rank) = memref(random, &element, space);
        let target = context.target(&class.target()).unwrap();
        let mut options = Options::default();
        (options.target, options.workgroup_size) = (Some(&target), Some([1; 3]));
        options.bool_bits = if random.bool() { BoolBits::One } else { BoolBits::Eight };
        options.index_bits = if random.u8(..4) == 0 { IndexBits::SixtyFour } else { IndexBits::ThirtyTwo };
        let Ok(layout) = context.layout(&ty, &options) else { continue };
        let (spelled, bytes, features) = (layout.spirv_type.to_owned(), layout.bytes, layout.features);
        let may_widen = element.contains('<') || layout.element_bits > u64::from(layout.word_bytes) * 8;
        let case = format!("seed {seed}: {ty} on {}", class.name);
        assert!(!spelled.contains("stride") || spelled.contains(&format!("stride={}>", layout.word_bytes)), "{case}");
        assert!(layout.length.is_none_or(|length| spelled.contains(&format!("array<{length} x"))), "{case}");
        let capacity =
            layout.length.map(|length| (u64::from(length) * u64::from(layout.word_bytes)).next_multiple_of(4));
        assert!(capacity.is_some() == bytes.is_some() && capacity >= bytes, "{case}");

        let (out, indices) =
            (format!("memref<?x{element}, #spirv.storage_class<{buffer}>>"), vec!["%i"; rank].join(", "));
        let source = format!(
            "gpu.module @m {{ gpu.func @main(%x: {ty}, %out: {out}) kernel {{
               %i = gpu.global_id x
               %v = memref.load %x[{indices}] : {ty}
               memref.store %v, %out[%i] : {out}
               gpu.return
             }} }}"
        );
        let Ok(module) = context.compile(source.as_bytes(), &options) else {
            panic!("{case}: {}", context.diagnostic().message())
        };
        validate(module.words(), class).unwrap_or_else(|error| panic!("{case}: {error}"));
        let declarations = Declarations::new(module.words());
        let declared: Vec<_> = declarations.variables.iter().map(|&ty| declarations.spell(ty)).collect();
        // An element of several scalars or words may be loaded from an array of wider words instead.
        if !matches!(space, "StorageBuffer" | "Workgroup") || !may_widen {
            assert!(declared.contains(&spelled), "{case}: {spelled} is not among {declared:?}");
            assert!(features.capabilities().all(|needed| module.features().has_capability(needed)), "{case}");
        }
        let entry = module.entry_points().next().unwrap();
        assert!(entry.bindings().iter().all(|binding| binding.binding != 0 || binding.bytes == bytes), "{case}");
        compared += 1;
    }
    assert!(compared > 400, "only {compared} types converted");
}

#[test]
fn mlirs_rules_agree_with_mlir_opt() {
    for (seed, name) in (0..).zip(["bare", "storage", "arithmetic", "latest", "opencl", "opencl-bare"]) {
        let random = &mut Rng::with_seed(seed);
        let mut any_type = || {
            let (element, space) =
                (element(random), pick(random, "StorageBuffer Uniform Workgroup Output CrossWorkgroup"));
            match random.u8(..6) {
                0 => element,
                1 => format!("tensor<{}{element}>", pick(random, " 3x 2x5x ?x 0x")),
                _ => memref(random, &element, space).0,
            }
        };
        // Without its capability, `mlir-opt` reads bf16 as f32.
        let types: Vec<_> = (0..1500).map(|_| any_type()).filter(|ty| !ty.contains("bf16")).collect();
        let functions: String =
            types.iter().enumerate().map(|(n, ty)| format!("func.func @f{n}(%a: {ty}) {{ return }}\n")).collect();
        let environment =
            Class::named(name).unwrap().target().replace("UniformAndStorageBuffer16BitAccess", "StorageUniform16");
        let source = format!("module attributes {{spirv.target_env = {environment}}} {{\n{functions}}}");
        let mut context = Context::default();
        let target = context.target(&environment).unwrap();
        for emulates in [true, false] {
            let flag = format!("-convert-func-to-spirv=emulate-lt-32-bit-scalar-types={emulates}");
            let theirs = signatures(&llvm("mlir-opt", &[&flag], &source).unwrap());
            let ours = signatures(context.opt(source.as_bytes(), [&*flag], &mut |_| {}).unwrap());
            let mut options = Options::default();
            (options.target, options.type_rules, options.no_narrow_emulation) =
                (Some(&target), TypeRules::Mlir, !emulates);
            assert!(theirs.len() > 200);
            for (n, ty) in types.iter().enumerate() {
                assert_eq!(ours.get(&n), theirs.get(&n), "{ty} on {name} with {flag}");
                let queried = context.layout(ty, &options).ok().map(|layout| layout.spirv_type.to_owned());
                assert_eq!(queried.as_ref(), theirs.get(&n), "the layout of {ty} on {name} with {flag}");
            }
        }
    }
}

/// The parameter of each `spirv.func @fN`.
fn signatures(text: &[u8]) -> HashMap<usize, String> {
    let parse = |line: &str| {
        let (number, rest) = line.trim().strip_prefix("spirv.func @f")?.split_once("(%arg0: ")?;
        Some((number.parse().ok()?, rest.split_once(") \"None\"")?.0.to_owned()))
    };
    String::from_utf8_lossy(text).lines().filter_map(parse).collect()
}
