//! The converter's settings, and its refusals.

use super::Shape;
use crate::base::{Error, Failed, Reporter, Result, Show, fail};
use crate::ir::{Ir, Type, TypeData};
use crate::options::{BoolBits, Doubles, Options, TypeRules};
use crate::spv::{Ty, TyData, Types};
use crate::target::{Capability, Lacking, Target};

/// Answers questions about types for one target. A refusal is recorded with its reason.
#[derive(Clone, Copy)]
pub(crate) struct Converter<'c> {
    pub ir: &'c Ir,
    /// What `ir` was read from, which holds its large constants.
    pub source: &'c [u8],
    /// The program that holds the `loc`s of `ir`.
    pub program: &'c Ir,
    pub target: &'c Target,
    pub reporter: &'c Reporter,
    pub rules: TypeRules,
    /// No device will run the result, so MLIR's answer stands even where it is not valid in a module.
    pub is_unchecked: bool,
    pub emulate_narrow: bool,
    /// Whether bytes are computed with in 32 bits even if the target has `Int8`. Adreno has no 8-bit arithmetic, and its
    /// compiler converts around every such instruction.
    pub widens_bytes: bool,
    /// Whether MLIR's rules let an 8-bit integer stand for an 8-bit float.
    pub emulate_floats: bool,
    /// The container of an `f64` where the target lacks Float64. With `None` it is refused.
    pub double_without_float64: Option<Ty>,
    pub index_bits: u32,
    /// 1 or 8. MLIR's rules store bools in 8 bits only.
    pub bool_bits: u32,
    /// Whether numbered and `gpu` memory spaces stand for storage classes.
    pub map_spaces: bool,
    /// Whether they stand for OpenCL's classes and not Vulkan's.
    pub opencl_spaces: bool,
}

impl<'c> Converter<'c> {
    pub fn new(ir: &'c Ir, target: &'c Target, options: &Options, reporter: &'c Reporter) -> Self {
        Self {
            ir,
            source: &[],
            program: ir,
            target,
            reporter,
            rules: options.type_rules,
            is_unchecked: false,
            emulate_narrow: !options.no_narrow_emulation,
            widens_bytes: false,
            emulate_floats: true,
            double_without_float64: (options.f64 == Doubles::Narrow).then_some(Ty::F32),
            index_bits: options.index_bits.width(),
            bool_bits: if options.bool_bits == BoolBits::One { 1 } else { 8 },
            map_spaces: true,
            opencl_spaces: target.is_opencl(),
        }
    }

    /// The one SPIR-V type of a function's parameter or result.
    ///
    /// Under the default rules, a value that takes more than four containers is an array of them.
    pub fn signature(&self, types: &mut Types, ty: Type) -> Result<Ty> {
        match self.ir.ty(ty) {
            TypeData::MemRef(ref memref) => self.pointer(types, memref, self.class(ty)?),
            TypeData::Matrix { rows, columns, element, role } => {
                self.require(ty, Capability::CooperativeMatrixKHR)?;
                let element = self.signature(types, element)?;
                types.intern(TyData::Matrix { element, rows, columns, role })
            }
            _ if self.rules == TypeRules::Mlir => self.mlir_value(ty)?.intern(types),
            data => {
                let Shape { repr, lanes } = self.shape(ty)?;
                match lanes.saturating_mul(repr.words()) {
                    count @ ..=4 if !matches!(data, TypeData::Tensor { .. }) => Ok(repr.container().with_lanes(count)),
                    count => types.intern(TyData::Array { element: repr.container(), length: Some(count), stride: 0 }),
                }
            }
        }
    }

    pub(super) fn allows(&self, capability: Option<Capability>) -> bool {
        capability.is_none_or(|capability| self.target.allows(capability))
    }

    /// Checks that the target allows a capability that `what` takes.
    pub fn require_capability(&self, what: &str, capability: Capability) -> Result {
        if self.target.allows(capability) {
            return Ok(());
        }
        fail!(self.reporter, Unsupported, "{} needs {}", what, Lacking(self.target, capability))
    }

    pub(super) fn require(&self, ty: Type, capability: Capability) -> Result {
        if self.target.allows(capability) { Ok(()) } else { Err(self.lacks(ty, capability, "")) }
    }

    /// Refuses a type for want of a capability. `more` goes on with the sentence.
    #[cold]
    pub(super) fn lacks(&self, ty: Type, capability: Capability, more: &str) -> Failed {
        let arguments: [&dyn Show; 3] = [&self.ir.spell(ty), &Lacking(self.target, capability), &more];
        self.reporter.fail(Error::Unsupported, "{} needs {}{}", &arguments)
    }

    /// Refuses a type because of a rule. A second line of the rule is the way out.
    #[cold]
    pub(super) fn refuse(&self, ty: Type, rule: &str) -> Failed {
        self.reporter.fail(Error::Unsupported, "{} has no SPIR-V type: {}", &[&self.ir.spell(ty), &rule])
    }
}

pub(super) const EMULATION_IS_OFF: &str = "\nto emulate it, clear the option `no_narrow_emulation` (drop --no-narrow-emulation, or \
     emulate-lt-32-bit-scalar-types=false under `opt`)";
