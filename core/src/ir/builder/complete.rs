//! Brings an operation into the normal form, and refuses one that lacks a part of its record.
//!
//! After this its accessors can be used. Whether its types are right is for the verifier to say.

use crate::base::{Error, Failed, Limits, OrInternal, Pool, Reporter, Result, fail};
use crate::ir::ops::record::ValueDef;
use crate::ir::ops::{Arity, AttrSlot};
use crate::ir::{Attr, AttrData, BlockId, Ir, NamedAttr, Op, OpId, Type, TypeData, ValueData};

/// An operation that can still get results and attributes, as a record's `infer` and `normalize` see it.
pub(crate) struct Completion<'c> {
    pub ir: &'c mut Ir,
    pub op: Op,
    /// A list for the methods that take one from here. It starts empty, and they empty it.
    pub ints: &'c mut Pool<i64>,
    /// Working memory for a list of attributes.
    #[cfg_attr(not(feature = "plan"), expect(dead_code, reason = "only `linalg` needs it"))]
    pub attrs: &'c mut Pool<Attr>,
    pub reporter: &'c Reporter,
    pub(super) limits: &'c Limits,
    pub(super) id: OpId,
    pub(super) block: BlockId,
}

impl Completion<'_> {
    /// The type of the first result, if there is one yet.
    pub fn result_type(&self) -> Option<Type> {
        self.ir.types_of(self.op.results()).next()
    }

    pub fn add_result(&mut self, ty: Type) -> Result {
        self.op.result_count = self.op.result_count.checked_add(1).ok_or_else(|| too_many_results(self.reporter))?;
        self.ir.values.push(ValueData { ty, definition: self.id, block: self.block }).map(drop)
    }

    /// Adds a result with the lanes of `like` and the shape in `ints`, which is a scalar if that shape is empty.
    pub fn add_vector_result(&mut self, like: Type) -> Result {
        let (mut ty, is_vector) = (self.ir.element(like), self.ir.is_vector(like));
        if is_vector && self.ints.first().is_some_and(|&size| size > 0) {
            let shape = self.ir.ints.intern(self.ints)?;
            ty = self.ir.checked_type(TypeData::Vector { shape, element: ty }, self.limits, self.reporter)?;
        }
        self.ints.clear();
        self.add_result(ty)
    }

    /// Whether the attribute with MLIR's name was left out.
    pub fn lacks(&self, name: &str) -> Result<bool> {
        Ok(self.ir.stored(&self.op, self.slot(name)?).is_none())
    }

    /// The list of integers with MLIR's name.
    pub fn ints_of(&self, name: &str) -> Result<&[i64]> {
        Ok(self.ir.stored_ints(&self.op, self.slot(name)?))
    }

    /// Sets the attribute with MLIR's name.
    pub fn set(&mut self, name: &str, data: AttrData) -> Result {
        self.store(self.slot(name)?, data)
    }

    /// Sets the attribute with MLIR's name to the list in `ints`.
    pub fn set_ints(&mut self, name: &str) -> Result {
        self.store_ints(self.slot(name)?)
    }

    /// Makes it an operation of another kind, which has no attributes yet and remembers the name that it had.
    #[cfg(feature = "plan")]
    pub fn become_kind(&mut self, kind: crate::ir::OpKind) -> Result {
        let origin = core::mem::replace(&mut self.op.kind, kind);
        self.op.attr_count = 0;
        self.store(AttrSlot::ORIGIN, AttrData::Number(origin as u64))
    }

    fn slot(&self, name: &str) -> Result<AttrSlot> {
        self.op.kind.record().find_attribute(name.as_bytes()).or_internal(self.reporter)
    }

    pub fn store_ints(&mut self, slot: AttrSlot) -> Result {
        let list = self.ir.ints.intern(self.ints)?;
        self.ints.clear();
        self.store(slot, AttrData::Ints(list))
    }

    pub(super) fn store(&mut self, slot: AttrSlot, data: AttrData) -> Result {
        let named = NamedAttr { slot, value: self.ir.intern_attr(data)? };
        let (pool, own) = (&mut self.ir.named_attrs, self.op.attributes());
        if let Some(position) = pool.list(own).iter().position(|other| other.slot == slot) {
            pool.set(own.start + position as u32, named);
            return Ok(());
        }
        // Only the list at the end of the pool can grow.
        if own.range().end != pool.len() {
            self.op.first_attr = pool.extend_from_within(own)?.start;
        }
        self.op.attr_count += 1;
        pool.push(named)
    }

    /// Completes the operation. It gets results from its record only if it `may_infer` them.
    pub(super) fn run(&mut self, may_infer: bool) -> Result {
        let record = self.op.kind.record();
        self.ints.clear();
        if record.required_attributes != 0 {
            self.require_attributes(record.required_attributes)?;
        }
        if !record.extras.successors.is_empty() {
            self.require_successors(record.extras.successors)?;
        }
        if record.has_segments() {
            self.complete_segments()?;
        } else {
            self.require_values("operand", self.op.operands.len as usize, record.operands, record.variable_operands)?;
        }
        if let (Some(infer), true, 0) = (record.extras.infer, may_infer, self.op.result_count) {
            infer(self)?;
        }
        if let Some(normalize) = record.extras.normalize {
            normalize(self)?;
        }
        self.require_values("result", self.op.result_count.into(), record.results, record.variable_results)
    }

    /// `missing` starts with a bit for each attribute that must be given.
    fn require_attributes(&mut self, mut missing: u16) -> Result {
        for given in self.ir.named_attrs.list(self.op.attributes()) {
            missing &= !1u16.unbounded_shl(given.slot.0.into());
        }
        while missing != 0 {
            self.supply(AttrSlot(missing.trailing_zeros() as u8))?;
            missing &= missing - 1;
        }
        Ok(())
    }

    /// Of the attributes that must be given, only a list of integers may be left out, and is then empty.
    #[cold]
    fn supply(&mut self, slot: AttrSlot) -> Result {
        let def = self.op.kind.record().attribute(slot).or_internal(self.reporter)?;
        if def.kind().is_list_of_integers() {
            return self.store_ints(slot);
        }
        fail!(self.reporter, Invalid, "`{}` needs the attribute `{}`", self.op.kind.name(), def.name)
    }

    #[cold]
    fn require_successors(&self, successors: &[Arity]) -> Result {
        let least = successors.iter().filter(|&&arity| arity == Arity::One).count();
        let most = if least == successors.len() { least } else { usize::MAX };
        self.require_count("successor", self.ir.successors(&self.op).len(), least, most)
    }

    /// Checks that so many values can be divided among the groups, of which the `variable` ones get equal shares.
    fn require_values(&self, what: &str, found: usize, groups: &[ValueDef], variable: u16) -> Result {
        if variable == 0 || found == groups.len() {
            return self.require_count(what, found, groups.len(), groups.len());
        }
        let sharing = variable.count_ones() as usize;
        let least = groups.len().saturating_sub(sharing);
        let is_unbounded = groups.iter().any(|def| matches!(def.arity, Arity::Variadic(_)));
        let uneven = found.saturating_sub(least).checked_rem(sharing).or_internal(self.reporter)?;
        self.require_count(what, found, least, if is_unbounded { found.max(least) - uneven } else { groups.len() })
    }

    fn require_count(&self, what: &str, found: usize, least: usize, most: usize) -> Result {
        if (least..=most).contains(&found) {
            return Ok(());
        }
        self.wrong_count(what, found, if found < least { least } else { most })
    }

    #[cold]
    fn wrong_count(&self, what: &str, found: usize, expected: usize) -> Result {
        let (name, plural) = (self.op.kind.name(), if expected == 1 { "" } else { "s" });
        fail!(self.reporter, Invalid, "`{}` expects {} {}{}, found {}", name, expected, what, plural, found)
    }

    /// Checks the sizes of the operand groups, or works them out if they are left out or are for other groups.
    #[cold]
    fn complete_segments(&mut self) -> Result {
        let (groups, total) = (self.op.kind.record().operands, self.op.operands.len);
        let given = self.ir.stored_ints(&self.op, AttrSlot::SEGMENTS);
        let sum = given.iter().try_fold(0u32, |sum, &size| sum.checked_add(size.try_into().ok()?));
        if !given.is_empty() && sum != Some(total) {
            return fail!(self.reporter, Invalid, "`operandSegmentSizes` must add up to the {} operands", total);
        } else if given.len() != groups.len() {
            return self.derive_segments();
        }
        let fits = |(def, &size): (&ValueDef, &i64)| match def.arity {
            Arity::One => size == 1,
            Arity::Optional => size <= 1,
            Arity::Variadic(_) => true,
        };
        if groups.iter().zip(given).all(fits) {
            return Ok(());
        }
        fail!(self.reporter, Invalid, "`operandSegmentSizes` does not fit the operands of `{}`", self.op.kind.name())
    }

    /// Each group gets the size that its record calls for. What is left goes to the first groups that may take it.
    fn derive_segments(&mut self) -> Result {
        let (groups, total) = (self.op.kind.record().operands, self.op.operands.len as usize);
        let size_of = |def: &ValueDef| match def.arity {
            Arity::One => Some(1),
            Arity::Optional => None,
            Arity::Variadic(count) => self.ir.expected_count(&self.op, count),
        };
        let needed = groups.iter().filter_map(size_of).sum();
        let mut spare = total.saturating_sub(needed);
        for def in groups {
            let size = size_of(def).unwrap_or_else(|| {
                let taken = if def.arity == Arity::Optional { spare.min(1) } else { spare };
                spare -= taken;
                taken
            });
            self.ints.push(size as i64)?;
        }
        self.require_count("operand", total, needed, total - spare)?;
        self.store_ints(AttrSlot::SEGMENTS)
    }
}

#[cold]
fn too_many_results(reporter: &Reporter) -> Failed {
    reporter.fail(Error::Limit, "more than {} results, which is the limit", &[&u32::from(u16::MAX)])
}
