//! What is worked out about a function's memory before it is lowered.

use crate::analysis::{Accesses, Scope, Uses};
use crate::base::{Result, pools};
use crate::convert::class_of;
use crate::ir::{FunctionId, Ir, OpKind, Type, Value, stored_bits};
use crate::lower::values::ValueMap;
use crate::options::Options;
use spirv::StorageClass::{self, *};

pools! {
    /// The analyses of a function. Each is empty unless the function has something that depends on it.
    pub(in crate::lower) struct Survey {
        pub(super) accesses: Accesses,
        uses: Uses,
    }
}

pub(super) fn class(ir: &Ir, memref: Value) -> Option<StorageClass> {
    class_of(ir.memref(ir.type_of(memref))?.space, false)
}

impl Survey {
    /// Analyses a function. Its calls are inlined and its branches folded if `is_kernel`.
    pub fn compute(&mut self, values: &ValueMap, id: FunctionId, options: &Options, is_kernel: bool) -> Result {
        use OpKind::*;
        let (ir, function) = (values.ir, values.ir.functions.at(id));
        let (mut has_needs, mut loads_long_integers, mut narrow_width) = (false, false, None);
        for argument in ir.blocks.at(function.body).arguments.iter() {
            let Some(class) = class(ir, argument) else { continue };
            // Narrow arguments of one width are stored alike, so neither needs anything of the other.
            let width = Some(scalar_width(values, argument)).filter(|&width| width < 32);
            has_needs |= matches!(class, Image | PhysicalStorageBuffer);
            has_needs |= width.is_some_and(|width| *narrow_width.get_or_insert(width) != width);
        }
        for op in ir.body_of(&function) {
            let (value, memref) = match (op.kind, ir.operands(op)) {
                (Load | AffineLoad | VectorLoad | AffineVectorLoad | TransferRead | MaskedLoad, &[memref, ..]) => {
                    (op.first_result, memref)
                }
                (Store | AffineStore | VectorStore | AffineVectorStore | TransferWrite, &[value, memref, ..]) => {
                    (value, memref)
                }
                (kind, _) => {
                    has_needs |= matches!(kind, AtomicRmw | GenericAtomicRmw | View | Call);
                    continue;
                }
            };
            let ty = ir.type_of(value);
            loads_long_integers |= ty == Type::I64;
            has_needs |= ty.scalar().is_none() && class(ir, memref) == Some(Workgroup);
        }
        self.clear();
        if loads_long_integers && is_kernel {
            self.uses.compute(ir, &function)?;
        }
        let (nesting, spend) = (values.limits.nesting, &|steps| values.spend(steps));
        let scope = if is_kernel { Scope::Program { nesting, spend } } else { Scope::Kernel };
        if has_needs { self.accesses.compute(ir, id, options, scope) } else { Ok(()) }
    }

    /// Whether nothing depends on the upper half of a 64-bit integer. It looks through `depth` operations.
    pub(super) fn uses_low_half_only(&self, values: &ValueMap, value: Value, depth: u32) -> bool {
        use OpKind::*;
        const MOST_USERS: usize = 4;
        let (ir, mut users) = (values.ir, self.uses.users(value).peekable());
        let ignores_upper_half = |user| {
            let op = ir.op(user);
            let is_small = |&operand: &Value| ir.constant_of(operand).is_some_and(|bits| bits >> 32 == 0);
            match op.kind {
                TruncI | IndexCast | IndexCastUI => ir.type_of(op.first_result).bits(values.types.index_bits) <= 32,
                AndI if ir.operands(op).iter().any(is_small) => true,
                AddI | SubI | MulI | AndI | OrI | XOrI => {
                    depth > 0 && self.uses_low_half_only(values, op.first_result, depth - 1)
                }
                _ => false,
            }
        };
        // The uses of a callee's values are not known.
        users.peek().is_some() && users.by_ref().take(MOST_USERS).all(ignores_upper_half) && users.next().is_none()
    }
}

/// The bits that each scalar of a memref takes.
pub(super) fn scalar_width(values: &ValueMap, memref: Value) -> u32 {
    let scalar = values.ir.element(values.ir.element(values.ir.type_of(memref)));
    stored_bits(scalar.bits(values.types.index_bits), values.types.bool_bits)
}
