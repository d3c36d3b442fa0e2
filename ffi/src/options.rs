//! The choices for one lowering.

use crate::arguments::{Growable, array, boolean, choose, growable, spvl_bool, spvl_string};
use crate::status::{Result, misuse};
use crate::target::spvl_target;
use spvlower_core::{
    Asserts, Bind, BoolBits, Bound, Doubles, Entry, FastMath, IndexBits, NarrowFloats, Options, Scalars, TypeRules,
};

/// One of `SPVL_SCALARS_*`: where scalar arguments and dynamic sizes go.
pub type spvl_scalars = u32;
/// In push constants.
pub const SPVL_SCALARS_PUSH: spvl_scalars = 0;
/// In one uniform buffer, at the binding after the last argument's.
pub const SPVL_SCALARS_UNIFORM: spvl_scalars = 1;
/// Scalar N in a storage buffer at binding N; dynamic sizes in push constants.
pub const SPVL_SCALARS_BUFFER: spvl_scalars = 2;

/// One of `SPVL_NARROW_FLOATS_*`: how faithfully floats that the target lacks are emulated.
pub type spvl_narrow_floats = u32;
/// They are rounded after each operation.
pub const SPVL_NARROW_FLOATS_EXACT: spvl_narrow_floats = 0;
/// They stay f32, and are rounded only at stores and bitcasts.
pub const SPVL_NARROW_FLOATS_RELAXED: spvl_narrow_floats = 1;

/// One of `SPVL_F64_*`: what becomes of f64 where the target lacks Float64.
pub type spvl_f64 = u32;
/// It is an error, unless it folds to a constant.
pub const SPVL_F64_EXACT: spvl_f64 = 0;
/// It is computed in f32. Buffers and scalar arguments keep their 8 bytes.
pub const SPVL_F64_NARROW: spvl_f64 = 1;

/// One of `SPVL_ASSERTS_*`: what becomes of `cf.assert`.
pub type spvl_asserts = u32;
/// An invocation that fails stores the assertion's number in a buffer of one word, and accesses no more memory.
pub const SPVL_ASSERTS_REPORT: spvl_asserts = 0;
/// They are left out, which promises that they hold.
pub const SPVL_ASSERTS_DROP: spvl_asserts = 1;

/// One of `SPVL_TYPE_RULES_*`: whose rules convert types.
pub type spvl_type_rules = u32;
/// MLIR's answer where that is sound, and emulation where MLIR refuses.
pub const SPVL_TYPE_RULES_DEFAULT: spvl_type_rules = 0;
/// Exactly MLIR's answer.
pub const SPVL_TYPE_RULES_MLIR: spvl_type_rules = 1;

/// Any of `SPVL_FASTMATH_*`, which are MLIR's flags.
pub type spvl_fastmath = u32;
/// Operations may be regrouped.
pub const SPVL_FASTMATH_REASSOC: spvl_fastmath = 1;
/// No value is a NaN.
pub const SPVL_FASTMATH_NNAN: spvl_fastmath = 2;
/// No value is infinite.
pub const SPVL_FASTMATH_NINF: spvl_fastmath = 4;
/// The sign of zero does not matter.
pub const SPVL_FASTMATH_NSZ: spvl_fastmath = 8;
/// A division may multiply by the reciprocal.
pub const SPVL_FASTMATH_ARCP: spvl_fastmath = 16;
/// Operations may be fused.
pub const SPVL_FASTMATH_CONTRACT: spvl_fastmath = 32;
/// Functions may be approximate.
pub const SPVL_FASTMATH_AFN: spvl_fastmath = 64;
/// All of the above.
pub const SPVL_FASTMATH_FAST: spvl_fastmath = 127;

/// One of `SPVL_BIND_*`: which field of a `spvl_bind` counts.
pub type spvl_bind_kind = u32;
/// `integer` is the value of any scalar, or the size of a memref of rank 1.
pub const SPVL_BIND_INTEGER: spvl_bind_kind = 0;
/// `real` is the value of a float, which is rounded to its type.
pub const SPVL_BIND_FLOAT: spvl_bind_kind = 1;
/// `shape` has every size of a memref. A negative one stays as the source has it.
pub const SPVL_BIND_SHAPE: spvl_bind_kind = 2;
/// `integer` is the offset of a memref, in elements.
pub const SPVL_BIND_OFFSET: spvl_bind_kind = 3;
/// `shape` has every stride of a memref whose type has a layout. `SPVL_DYNAMIC` stays as the source has it.
pub const SPVL_BIND_STRIDES: spvl_bind_kind = 4;
/// `integer` has the bits of a memref's `VkDeviceAddress`. It can only be pushed.
pub const SPVL_BIND_ADDRESS: spvl_bind_kind = 5;

/// A size, stride or offset that is not known until dispatch: MLIR's `?`.
pub const SPVL_DYNAMIC: i64 = i64::MIN;

/// The most arguments that one call can bind.
pub const SPVL_MAX_BINDS: usize = 64;

/// What an argument is given: in the options as if the source had said so, or for one dispatch in its push constants.
/// A memref may have one each for its shape, its offset and its strides. This struct never grows.
#[repr(C)]
pub struct spvl_bind {
    /// The argument's position, from 0.
    pub argument: u32,
    pub kind: spvl_bind_kind,
    pub integer: i64,
    pub real: f64,
    pub shape: *const i64,
    pub rank: usize,
}

/// How to lower.
#[repr(C)]
pub struct spvl_options {
    pub size: u32,
    /// Lowers every kernel into one module. `entry` must then be empty.
    pub all_entries: spvl_bool,
    /// Null for the nearest `spirv.target_env` in the source, else `vulkan1.0`.
    pub target: *const spvl_target,
    /// The kernel, as `kernel` or `module::kernel`. It may be empty if there is only one.
    pub entry: spvl_string,
    pub binds: *const spvl_bind,
    pub bind_count: usize,
    /// The positions of the arguments that are excepted from `no_alias`: these may overlap one another.
    pub may_alias: *const u32,
    pub may_alias_count: usize,
    /// Unless all are 0, overrides the size in the source; an axis that is 0 then counts as 1.
    pub workgroup_size: [u32; 3],
    pub scalars: spvl_scalars,
    /// Added to the flags of every operation in the source.
    pub fastmath: spvl_fastmath,
    pub narrow_floats: spvl_narrow_floats,
    /// The bits of an `i1` in memory: 8, the default, or 1.
    pub bool_bits: u32,
    /// The width of `index`: 32, the default, or 64.
    pub index_bits: u32,
    pub type_rules: spvl_type_rules,
    /// Refuses types narrower than 32 bits that the target lacks.
    pub no_narrow_emulation: spvl_bool,
    /// Promises that no argument that is written overlaps another. By default they may, as in MLIR.
    pub no_alias: spvl_bool,
    /// Unless it is 0, promises that the pipeline has subgroups of this size. Reflection repeats it.
    pub subgroup_size: u32,
    pub f64: spvl_f64,
    pub asserts: spvl_asserts,
    /// Unless it is 0, the bytes of `gpu.dynamic_shared_memory`. Overrides the size that the kernel's launches give.
    pub dynamic_shared_memory: u32,
    /// Adds the source's names and lines to the module, for debuggers.
    pub debug_info: spvl_bool,
}

growable!(spvl_options + no_alias);

/// Room for the converted binds, which the converted options borrow.
/// cbindgen:ignore
pub(crate) type Binds<'a> = heapless::Vec<Bind<'a>, SPVL_MAX_BINDS>;

pub(crate) unsafe fn convert_binds(given: *const spvl_bind, count: usize, binds: &mut Binds) -> Result {
    // SAFETY: the caller promises that the binds, and what they point to, are there for the call.
    unsafe {
        array(given, count)?.iter().try_for_each(|bind| {
            let value = match bind.kind {
                SPVL_BIND_INTEGER => Bound::Integer(bind.integer),
                SPVL_BIND_FLOAT => Bound::Float(bind.real),
                SPVL_BIND_SHAPE => Bound::Shape(array(bind.shape, bind.rank)?),
                SPVL_BIND_OFFSET => Bound::Offset(bind.integer),
                SPVL_BIND_STRIDES => Bound::Strides(array(bind.shape, bind.rank)?),
                SPVL_BIND_ADDRESS => Bound::Address(bind.integer as u64),
                _ => return Err(misuse!("unknown spvl_bind_kind")),
            };
            binds.push(Bind::new(bind.argument, value)).map_err(|_| misuse!("more than SPVL_MAX_BINDS binds"))
        })
    }
}

pub(crate) unsafe fn convert<'a, 'b: 'a>(given: *const spvl_options, binds: &'a mut Binds<'b>) -> Result<Options<'a>> {
    let mut options = Options::default();
    // SAFETY: the caller promises that what the options point to is there for the call.
    let (given, entry) = unsafe {
        let given = spvl_options::read(given)?;
        options.target = given.target.as_ref().map(|target| &target.0);
        options.may_alias = array(given.may_alias, given.may_alias_count)?;
        convert_binds(given.binds, given.bind_count, binds)?;
        let entry = given.entry.text()?;
        (given, entry)
    };
    options.bound = binds;
    options.entry = match (boolean(given.all_entries)?, entry) {
        (true, "") => Entry::All,
        (false, "") => Entry::Only,
        (false, name) => Entry::Named(name),
        (true, _) => return Err(misuse!("`entry` and `all_entries` are both set")),
    };
    options.workgroup_size = (given.workgroup_size != [0; 3]).then(|| given.workgroup_size.map(|size| size.max(1)));
    options.scalars =
        choose(given.scalars, &[Scalars::Push, Scalars::Uniform, Scalars::Buffer], misuse!("unknown spvl_scalars"))?;
    options.fastmath = FastMath::from_bits(given.fastmath).ok_or(misuse!("unknown spvl_fastmath"))?;
    options.narrow_floats = choose(
        given.narrow_floats,
        &[NarrowFloats::Exact, NarrowFloats::Relaxed],
        misuse!("unknown spvl_narrow_floats"),
    )?;
    options.bool_bits = match given.bool_bits {
        0 | 8 => BoolBits::Eight,
        1 => BoolBits::One,
        _ => return Err(misuse!("`bool_bits` is neither 8 nor 1")),
    };
    options.index_bits = match given.index_bits {
        0 | 32 => IndexBits::ThirtyTwo,
        64 => IndexBits::SixtyFour,
        _ => return Err(misuse!("`index_bits` is neither 32 nor 64")),
    };
    options.type_rules =
        choose(given.type_rules, &[TypeRules::Default, TypeRules::Mlir], misuse!("unknown spvl_type_rules"))?;
    options.no_narrow_emulation = boolean(given.no_narrow_emulation)?;
    options.no_alias = boolean(given.no_alias)?;
    options.subgroup_size = (given.subgroup_size != 0).then_some(given.subgroup_size);
    options.f64 = choose(given.f64, &[Doubles::Exact, Doubles::Narrow], misuse!("unknown spvl_f64"))?;
    options.asserts = choose(given.asserts, &[Asserts::Report, Asserts::Drop], misuse!("unknown spvl_asserts"))?;
    options.dynamic_shared_memory = (given.dynamic_shared_memory != 0).then_some(given.dynamic_shared_memory);
    options.debug_info = boolean(given.debug_info)?;
    Ok(options)
}
