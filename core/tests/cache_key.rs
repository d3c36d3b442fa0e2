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
