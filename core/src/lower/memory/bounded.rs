//! `memref.alloc` and `memref.alloca`. A variable has a fixed size, so a dynamic size takes the memory of its bound.

use super::layer::Memory;
use super::root::{Needs, Origin};
use crate::base::{OrInternal, Result, collect_dimensions, fail};
use crate::ir::{DYNAMIC, MemRef, Type, element_count, ops};
use spirv::StorageClass;

/// The most private memory that an allocation of dynamic size may take. No device states a limit, but every invocation
/// pays for a loose bound, and drivers fail far from the cause.
const MOST_PRIVATE_BYTES: u64 = 1 << 16;

const WAYS_OUT: &str = "bound it with `affine.min` or `arith.minui`, fix the arguments that it depends on with the \
                        option `bind` (--bind), or pass the memory as an argument";

impl Memory<'_> {
    /// Allocates memory. `bound_of` gives the most that a dimension's size can be, and is asked only if it must be.
    pub(in crate::lower) fn alloc(&self, op: ops::Alloc, bound_of: &dyn Fn(usize) -> Result<i64>) -> Result {
        let ty = self.ir.type_of(op.memref());
        let is_shared = self.values.types.class(ty)? == StorageClass::Workgroup;
        let class = if is_shared { StorageClass::Workgroup } else { StorageClass::Function };
        let (memref, shape) = (self.ir.memref(ty).or_internal(self.reporter)?, self.ir.shape(ty));
        let given = || (0..shape.len()).filter(|&n| shape.get(n) == Some(&DYNAMIC)).zip(op.dynamic_sizes());
        let mut bounds = collect_dimensions(shape.iter().copied()).or_internal(self.reporter)?;
        let mut is_exact = true;
        for (dimension, &size) in given() {
            let constant = self.values.num(size)?.signed_constant().filter(|&size| size >= 0);
            let bound = constant.map_or_else(|| bound_of(dimension), Ok)?;
            if constant.is_none() && bound >= i32::MAX.into() {
                let cause = "no bound is known for the size of dimension {} of {}, and a kernel's memory is fixed\n{}";
                return fail!(self.reporter, Unsupported, cause, dimension, self.ir.spell(ty), WAYS_OUT);
            }
            is_exact &= constant.is_some();
            *bounds.get_mut(dimension).or_internal(self.reporter)? = bound;
        }
        if is_exact {
            return self.allocate(op.memref(), &bounds, class);
        }
        self.check_room(ty, memref, &bounds, class)?;
        let view = self.whole_view(memref, self.declare(op.memref(), &bounds, class, None, Origin::Local)?, &bounds)?;
        for (dimension, &size) in given() {
            self.set_part(view, view.size(dimension as u32), self.values.word(size)?);
        }
        self.set_static_parts(view, memref).map(|()| self.values.bind(op.memref(), view.ids))
    }

    fn check_room(&self, ty: Type, memref: &MemRef, bounds: &[i64], class: StorageClass) -> Result {
        let (space, most) = match (class, self.b.target.limits.workgroup_memory) {
            (StorageClass::Workgroup, 0) => ("workgroup", i32::MAX as u64),
            (StorageClass::Workgroup, limit) => ("workgroup", limit.into()),
            _ => ("private", MOST_PRIVATE_BYTES),
        };
        // Far larger arrays have no type, so they are refused by their count alone.
        let count = u64::try_from(element_count(bounds)).unwrap_or(u64::MAX);
        if count / 8 <= most
            && self.storage(Needs::default(), memref, bounds, class)?.bytes.is_none_or(|bytes| bytes <= most)
        {
            return Ok(());
        }
        let cause =
            "the bounds of its sizes let {} have {} elements, which passes the limit of {} bytes of {} memory\n{}";
        let ways_out =
            "give the sizes tighter bounds with `affine.min` or `arith.minui`, or pass the memory as an argument";
        fail!(self.reporter, Limit, cause, self.ir.spell(ty), count, most, space, ways_out)
    }
}
