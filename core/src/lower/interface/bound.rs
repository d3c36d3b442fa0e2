//! Arguments that the caller fixed.

use super::layer::{Argument, Interface};
use crate::base::{Error, Failed, List, OrInternal, PerDimension, Result, fail};
use crate::convert::Element;
use crate::ir::{DYNAMIC, MemRef, Type, compatible};
use crate::lower::memory::View;
use crate::lower::scalar::Num;
use crate::options::{Bind, Bound};
use crate::reflect::{MemRefRow, Reflection};
use crate::spv::Val;

impl<'a> Interface<'a> {
    /// Checks that the options name arguments that exist.
    pub(super) fn check_argument_options(&self) -> Result {
        let inputs = self.ir.type_lists.list(self.function.inputs);
        for (n, bind) in self.options.bound.iter().enumerate() {
            let is_repeated = |earlier: &Bind| earlier.argument == bind.argument && earlier.value.overlaps(&bind.value);
            if bind.argument as usize >= inputs.len() {
                let cause = "the option `bind` (--bind) names argument {}, but the kernel has {}, counted from 0";
                return fail!(self.reporter, Usage, cause, bind.argument, inputs.len());
            } else if self.options.bound.iter().take(n).any(is_repeated) {
                return fail!(
                    self.reporter,
                    Usage,
                    "the option `bind` (--bind) names argument {} twice",
                    bind.argument
                );
            }
        }
        let is_memref = |argument: u32| inputs.get(argument as usize).is_some_and(|&ty| self.ir.memref(ty).is_some());
        let cause = "the option `may_alias` (--may-alias) names argument {}, which is not a memref of the kernel";
        let stray = self.options.may_alias.iter().find(|&&argument| !is_memref(argument));
        stray.map_or(Ok(()), |argument| fail!(self.reporter, Usage, cause, argument))
    }

    fn binds(&self, position: u32) -> impl Iterator<Item = Bound<'a>> + use<'a> {
        self.options.bound.iter().filter(move |bind| bind.argument == position).map(|bind| bind.value)
    }

    /// The shape or the value that an argument is bound to.
    pub(super) fn bound(&self, position: u32) -> Option<Bound<'a>> {
        self.binds(position).find(|value| value.overlaps(&Bound::Shape(&[])))
    }

    /// The offset and the strides that an argument's type states, with those that are bound filled in.
    pub(super) fn layout(&self, argument: Argument) -> Result<(i64, PerDimension<i64>)> {
        let (memref, mut offset, mut strides) = (self.ir.memref(argument.ty), 0, PerDimension::new());
        if let Some(memref) = memref.filter(|memref| memref.layout.is_some()) {
            (strides, offset) = self.ir.strides(memref);
        }
        for value in self.binds(argument.position) {
            let (parts, given) = match &value {
                Bound::Shape(_) | Bound::Integer(_) | Bound::Float(_) => continue,
                Bound::Offset(given @ (0.. | DYNAMIC)) if memref.is_some() => {
                    (core::slice::from_mut(&mut offset), core::slice::from_ref(given))
                }
                Bound::Strides(given) if memref.is_some() && given.len() == strides.len() => (&mut *strides, *given),
                _ => return Err(self.misfit(argument)),
            };
            for (part, &given) in parts.iter_mut().zip(given).filter(|&(_, &given)| given != DYNAMIC) {
                if !compatible(*part, given) || !self.values.fits_index(given) {
                    return Err(self.misfit(argument));
                }
                *part = given;
            }
        }
        Ok((offset, strides))
    }

    /// The view of all of an argument's buffer, in which what is bound is constant.
    pub(super) fn argument_view(&self, argument: Argument, memref: &MemRef, root: Val, sizes: &[i64]) -> Result<View> {
        let view = self.memory.whole_view(memref, root, sizes)?;
        if memref.layout.is_some() {
            let (offset, strides) = self.layout(argument)?;
            self.memory.set_layout(view, sizes, offset, &strides)?;
        }
        Ok(view)
    }

    /// Reflects what the module takes for granted about each memref, so that a dispatch's values can be checked.
    pub(super) fn describe_memrefs(&mut self) -> Result<List<MemRefRow>> {
        let first = self.reflection.memrefs.count();
        for position in 0..self.pools.arguments.count() {
            let argument = self.pools.arguments.at(position);
            if self.ir.memref(argument.ty).is_some() {
                let (sizes, (offset, strides)) = (self.sizes(argument)?, self.layout(argument)?);
                let Reflection { memrefs, parts, .. } = &mut *self.reflection;
                let (sizes, strides) = (parts.extend(&sizes)?, parts.extend(&strides)?);
                memrefs.push(MemRefRow { argument: position, sizes, offset, strides })?;
            }
        }
        Ok(self.reflection.memrefs.since(first))
    }

    /// The sizes of a memref argument, with those that are bound filled in. Other arguments have none.
    pub(super) fn sizes(&self, argument: Argument) -> Result<PerDimension<i64>> {
        let Some(memref) = self.ir.memref(argument.ty) else { return Ok(PerDimension::new()) };
        let (stated, bound) = (self.ir.ints.list(memref.shape), self.bound(argument.position));
        let given = match &bound {
            None => stated,
            Some(Bound::Shape(given)) => given,
            Some(Bound::Integer(size @ 0..)) => core::slice::from_ref(size),
            Some(_) => return Err(self.misfit(argument)),
        };
        let fits = |(&given, &stated): (&i64, &i64)| {
            given < 0 || given == stated || stated == DYNAMIC && self.values.fits_index(given)
        };
        if given.len() != stated.len() || !given.iter().zip(stated).all(fits) {
            return Err(self.misfit(argument));
        }
        let mut sizes = PerDimension::new();
        for (&given, &stated) in given.iter().zip(stated) {
            sizes.push(if given < 0 { stated } else { given }).ok().or_internal(self.reporter)?;
        }
        Ok(sizes)
    }

    pub(super) fn bound_scalar(&self, argument: Argument, value: Bound) -> Result<Num<'a>> {
        let repr = self.values.shape(argument.ty)?.repr;
        let fits = |value: i64, width: u32| (-(1i128 << (width - 1))..1 << width).contains(&value.into());
        let bits = match (value, repr.element()) {
            _ if argument.ty.scalar().is_none() => return Err(self.misfit(argument)),
            (Bound::Integer(value), _) if argument.ty == Type::INDEX => self.values.check_index(value)? as u64,
            (Bound::Integer(value), Element::Int(width @ 1..=64)) if fits(value, width) => value as u64,
            (Bound::Integer(value), Element::Float(kind)) => kind.encode(value as f64),
            (Bound::Float(value), Element::Float(kind)) => kind.encode(value),
            _ => return Err(self.misfit(argument)),
        };
        Ok(self.values.math.constant(repr, 1, [bits; 4]))
    }

    fn misfit(&self, Argument { position, ty, .. }: Argument) -> Failed {
        let cause = "what the option `bind` (--bind) gives argument {} does not fit its type, {}";
        self.reporter.fail(Error::Usage, cause, &[&position, &self.ir.spell(ty)])
    }
}
