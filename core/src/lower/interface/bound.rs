//! Arguments that the caller fixed.

use crate::base::{List, Result, fail};
use crate::convert::Element;
use crate::ir::{DYNAMIC, Type};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::options::Bound;

impl<'a> Lowering<'a> {
    /// Checks that the options name arguments that exist.
    pub(super) fn check_argument_options(&self, inputs: &[Type]) -> Result {
        for (n, bind) in self.options.bound.iter().enumerate() {
            if bind.argument as usize >= inputs.len() {
                return fail!(
                    self.reporter,
                    Usage,
                    "--bind names argument {}, but the kernel has {}, counted from 0",
                    bind.argument,
                    inputs.len()
                );
            }
            if self.options.bound.iter().take(n).any(|earlier| earlier.argument == bind.argument) {
                return fail!(self.reporter, Usage, "--bind names argument {} twice", bind.argument);
            }
        }
        let is_memref = |argument: u32| inputs.get(argument as usize).is_some_and(|&ty| self.ir.memref(ty).is_some());
        match self.options.may_alias.iter().find(|&&argument| !is_memref(argument)) {
            Some(argument) => fail!(
                self.reporter,
                Usage,
                "--may-alias names argument {}, which is not a memref of the kernel",
                argument
            ),
            None => Ok(()),
        }
    }

    pub(super) fn bound(&self, argument: u32) -> Option<Bound<'a>> {
        self.options.bound.iter().find(|bind| bind.argument == argument).map(|bind| bind.value)
    }

    /// The sizes of a memref argument, with those that are bound filled in. Other arguments have none.
    pub(super) fn bound_sizes(&mut self, argument: u32, ty: Type) -> Result<List<i64>> {
        let Some(memref) = self.ir.memref(ty) else { return Ok(List::default()) };
        let (stated, bound) = (self.ir.ints.list(memref.shape), self.bound(argument));
        let sizes = self.pools.sizes.extend(stated)?;
        let given = match &bound {
            None => return Ok(sizes),
            Some(Bound::Shape(given)) => Some(*given),
            Some(Bound::Integer(size @ 0..)) => Some(core::slice::from_ref(size)),
            Some(_) => None,
        };
        let greatest = i64::MAX >> (64 - self.types.index_bits);
        let fits =
            |(&given, &stated): (&i64, &i64)| given < 0 || given == stated || stated == DYNAMIC && given <= greatest;
        let Some(given) = given.filter(|given| given.len() == stated.len() && given.iter().zip(stated).all(fits))
        else {
            return self.misfit(argument, ty);
        };
        (sizes.start..).zip(given).filter(|(_, size)| **size >= 0).for_each(|(n, &size)| self.pools.sizes.set(n, size));
        Ok(sizes)
    }

    pub(super) fn bound_scalar(&self, argument: u32, ty: Type, value: Bound) -> Result<Num<'a>> {
        let repr = self.shape(ty)?.repr;
        let fits = |value: i64, width: u32| (-(1i128 << (width - 1))..1 << width).contains(&value.into());
        let bits = match (value, repr.element()) {
            _ if ty.scalar().is_none() => return self.misfit(argument, ty),
            (Bound::Integer(value), _) if ty == Type::INDEX => self.check_index(value)? as u64,
            (Bound::Integer(value), Element::Int(width @ 1..=64)) if fits(value, width) => value as u64,
            (Bound::Integer(value), Element::Float(kind)) => kind.encode(value as f64),
            (Bound::Float(value), Element::Float(kind)) => kind.encode(value),
            _ => return self.misfit(argument, ty),
        };
        Ok(self.math.constant(repr, 1, [bits; 4]))
    }

    fn misfit<T>(&self, argument: u32, ty: Type) -> Result<T> {
        fail!(
            self.reporter,
            Usage,
            "what --bind gives argument {} does not fit its type, {}",
            argument,
            self.ir.spell(ty)
        )
    }
}
