//! A cache key depends on everything that a module does.

use spvlower_core::*;
use std::collections::HashSet;

#[test]
fn each_difference_changes_the_key() {
    let plain = Target::preset("android-2022").unwrap();
    let mut targets = [plain; 6];
    targets[1].add_capability(Capability::Int8);
    targets[2].add_extension(Extension::Storage8Bit);
    targets[3].limits.max_subgroup_size = 32;
    targets[4] = Target::preset("vulkan1.1").unwrap();
    targets[5].set_driver(13, 26 << 22);
    let values = [Bound::Integer(0), Bound::Float(0.0), Bound::Float(-0.0), Bound::Shape(&[]), Bound::Shape(&[0])];
    let values =
        [&values[..], &[Bound::Offset(0), Bound::Offset(1), Bound::Strides(&[0]), Bound::Strides(&[1])]].concat();
    let binds: Vec<_> = values.iter().flat_map(|&value| [[Bind::new(0, value)], [Bind::new(1, value)]]).collect();

    let mut all = vec![Options::default()];
    macro_rules! vary {
        ($field:ident: $values:expr) => {
            for value in $values {
                all.push(Options::default());
                all.last_mut().unwrap().$field = value;
            }
        };
    }
    vary!(target: targets.iter().map(Some));
    vary!(bound: binds.iter().map(|bind| &bind[..]));
    vary!(entry: [Entry::Only, Entry::Named(""), Entry::Named("a")]);
    vary!(workgroup_size: [Some([1, 2, 1]), Some([2, 1, 1])]);
    vary!(scalars: [Scalars::Uniform, Scalars::Buffer]);
    vary!(no_alias: [true]);
    vary!(subgroup_size: [Some(8), Some(32)]);
    vary!(may_alias: [&[0, 1], &[0, 2]]);
    vary!(fastmath: [FastMath::NNAN, FastMath::FAST]);
    vary!(narrow_floats: [NarrowFloats::Relaxed]);
    vary!(f64: [Doubles::Narrow]);
    vary!(asserts: [Asserts::Drop]);
    vary!(dynamic_shared_memory: [Some(0), Some(64)]);
    vary!(debug_info: [true]);
    vary!(bool_bits: [BoolBits::One]);
    vary!(index_bits: [IndexBits::SixtyFour]);
    vary!(type_rules: [TypeRules::Mlir]);
    vary!(no_narrow_emulation: [true]);

    let keys: HashSet<_> = all.iter().flat_map(|options| [b"a", b"b"].map(|text| cache_key(text, options))).collect();
    assert_eq!(keys.len(), 2 * all.len());
}

#[test]
fn a_target_has_one_key_however_it_was_made() {
    let preset = Target::preset("vulkan1.0").unwrap();
    let mut built = Target::new(preset.version());
    built.add_capability(Capability::Shader);
    built.limits = preset.limits;
    let [first, second] = [&preset, &built].map(|target| {
        let mut options = Options::default();
        options.target = Some(target);
        cache_key(b"kernel", &options)
    });
    assert_eq!(first, second);
}

#[test]
fn a_parsed_program_has_the_key_of_its_source_until_it_is_changed() {
    let (context, source, options) = (&mut Context::default(), b"func.func @f() { return }", &Options::default());
    let mut program = context.parse(source).unwrap();
    assert_eq!(program.cache_key(options), cache_key(source, options));
    let plan_key = program.plan_cache_key(&PlanOptions::default());
    context.remove_dead_code(&mut program).unwrap();
    assert_ne!(program.plan_cache_key(&PlanOptions::default()), plan_key);
    assert_ne!(program.cache_key(options), cache_key(source, options));
}

/// Builds a kernel in which one of the calls' arguments differs for each `variant` from 1 to 9.
fn built_keys(cx: &mut Context, variant: u32) -> Result<[CacheKey; 2], Error> {
    let pick = |number, usual, other| if variant == number { other } else { usual };
    let mut builder = cx.builder();
    let (float, half) = (builder.ty(cx, pick(1, "f32", "bf16"))?, builder.ty(cx, "f16")?);
    builder.location(cx, pick(2, "a.py", "b.py"), 1 + u32::from(variant == 3), 1)?;
    let inputs = [float, if variant == 4 { half } else { float }];
    let x = builder.kernel(cx, pick(5, "k", "l"), &inputs, "")?[0];
    let y = builder.float(cx, float, if variant == 6 { -0.0 } else { 0.0 })?;
    let operands = if variant == 7 { [y, x] } else { [x, y] };
    let flags = pick(8, "", "{fastmath = #arith.fastmath<nsz>}");
    builder.operation(cx, pick(9, "arith.subf", "arith.divf"), &operands, &[float], flags)?;
    builder.operation(cx, "gpu.return", &[], &[], "")?;
    builder.end(cx)?;
    let program = builder.finish(cx)?;
    Ok([program.cache_key(&Options::default()), program.plan_cache_key(&PlanOptions::default())])
}

#[test]
fn a_built_program_has_the_keys_of_its_calls() {
    let context = &mut Context::default();
    let keys: HashSet<_> = (0..10).flat_map(|variant| built_keys(context, variant).unwrap()).collect();
    assert_eq!(keys.len(), 20);
    assert_eq!(built_keys(context, 0), built_keys(&mut Context::default(), 0));
}

#[test]
fn each_option_of_a_plan_changes_its_key() {
    let program = Context::default().parse(b"func.func @f() { return }").unwrap();
    let inputs =
        [Input::new(&[], None), Input::new(&[2], None), Input::new(&[2], Some(&[])), Input::new(&[2], Some(&[1]))];
    let mut all = [PlanOptions::default(); 9];
    all.iter_mut().zip(inputs.chunks(1)).for_each(|(options, inputs)| options.inputs = inputs);
    all[4].groups = Some([1; 3]);
    all[5].keep_mlir = true;
    all[6].compile.no_alias = true;
    all[7].f16_tensors = true;
    assert_eq!(all.iter().map(|options| program.plan_cache_key(options)).collect::<HashSet<_>>().len(), all.len());
}
