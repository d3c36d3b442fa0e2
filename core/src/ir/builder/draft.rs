//! The builder's calls that draft an operation.

use super::parts::{Draft, Parts};
use super::{Builder, Completion, State};
use crate::base::{Error, Failed, OrInternal, Pool, Result, Span};
use crate::ir::ops::attributes::Presence;
use crate::ir::ops::record::{Constraint, Types};
use crate::ir::ops::{Arity, AttrSlot, Record, Slot};
use crate::ir::{AttrData, BlockId, NamedAttr, Op, OpId, OpKind, Type, Value};

impl Builder<'_> {
    /// Starts to draft an operation in the open block. `span` is its place in the source.
    pub fn start(&mut self, kind: OpKind, span: Span, parts: Parts) {
        let State { here, results, attributes, successors, .. } = self.state;
        let draft = &mut here.draft;
        (draft.kind, draft.record, draft.span, draft.parts) = (kind, kind.record(), span, parts);
        (draft.id, draft.regions, draft.last_block, draft.value_type) = (None, 0, None, None);
        draft.operands.start(&self.ir.operands);
        draft.results.start(results);
        (draft.first_attribute, draft.first_successor) = (attributes.count(), successors.count());
    }

    /// Forgets the parts of a draft that has no region yet.
    pub fn restart(&mut self) {
        let Draft { kind, span, parts, first_successor, .. } = self.state.here.draft;
        self.ir.operands.truncate(self.state.here.draft.operands.all.start);
        self.state.successors.truncate(first_successor);
        self.drop_parts();
        self.start(kind, span, parts);
    }

    pub fn kind(&self) -> OpKind {
        self.state.here.draft.kind
    }

    pub fn record(&self) -> &'static Record {
        self.state.here.draft.record
    }

    pub fn span(&self) -> Span {
        self.state.here.draft.span
    }

    /// How many regions the draft has so far.
    pub fn region_count(&self) -> u32 {
        self.state.here.draft.regions
    }

    pub fn add_operand(&mut self, value: Value) -> Result {
        self.add_operand_to(0, value)
    }

    pub fn add_operand_to(&mut self, group: u8, value: Value) -> Result {
        self.state.here.draft.operands.add(&mut self.ir.operands, group, value)
    }

    pub fn add_result(&mut self, ty: Type) -> Result {
        self.add_result_to(0, ty)
    }

    pub fn add_result_to(&mut self, group: u8, ty: Type) -> Result {
        self.state.here.draft.results.add(&mut self.state.results, group, ty)
    }

    /// All operands of the draft.
    pub fn operands(&self) -> &[Value] {
        self.ir.operands.list(self.state.here.draft.operands.all)
    }

    pub fn operands_in(&self, group: u8) -> &[Value] {
        self.ir.operands.list(self.state.here.draft.operands.group(group))
    }

    /// Gives the draft an attribute, in place of any that it has in this slot.
    pub fn set_attribute(&mut self, slot: AttrSlot, data: AttrData) -> Result {
        let Draft { record, first_attribute, .. } = self.state.here.draft;
        let attributes = &mut self.state.attributes;
        if let Some(earlier) = (first_attribute..attributes.count()).find(|&n| attributes.at(n).slot == slot) {
            attributes.set(earlier, attributes.at(attributes.count() - 1));
            attributes.pop();
        }
        match record.attribute(slot).map(|def| def.presence()) {
            Some(Presence::Default(default)) if data == AttrData::Number(default.into()) => Ok(()),
            _ => attributes.push(NamedAttr { slot, value: self.ir.intern_attr(data)? }),
        }
    }

    /// Gives a constant its value, which is of type `ty`.
    pub fn set_value(&mut self, slot: AttrSlot, data: AttrData, ty: Type) -> Result {
        self.state.here.draft.value_type = Some(ty);
        self.set_attribute(slot, data)
    }

    pub fn attribute(&self, slot: AttrSlot) -> Option<AttrData> {
        let own = self.state.attributes.since(self.state.here.draft.first_attribute);
        self.state.attributes.list(own).iter().find(|named| named.slot == slot).map(|named| self.ir.attr(named.value))
    }

    /// Appends the types that the record gives to the arguments of the next region. The draft's parts are named.
    pub fn region_argument_types(&self, types: &mut Pool<Type>) -> Result {
        let Draft { record, regions, .. } = self.state.here.draft;
        for &run in record.region(regions).or_internal(self.reporter)?.arguments {
            match run {
                Types::Of(slot) => (0..).map_while(|n| self.type_in(slot, n)).try_for_each(|ty| types.push(ty))?,
                Types::OwnOf(slot) => self.type_in(slot, regions as usize).map_or(Ok(()), |ty| types.push(ty))?,
                Types::IndexForEach(list) => {
                    let entries = self.attribute(list).and_then(AttrData::ints).map_or(0, |list| list.len as usize);
                    types.resize(types.len() + entries, Type::INDEX)?;
                }
                Types::OneIndex => types.push(Type::INDEX)?,
                Types::OneBool => types.push(Type::I1)?,
                // The blocks of these regions have labels, which give the types.
                Types::ElementsOf(_) | Types::IndicesOf(_) | Types::Unchecked => {}
            }
        }
        Ok(())
    }

    /// Completes the draft and appends it to the open block.
    pub fn finish(&mut self) -> Result<OpId> {
        let Draft { kind, span, parts, id: begun, .. } = self.state.here.draft;
        self.reporter.at.set(span);
        if parts == Parts::Named {
            begun.map_or_else(|| self.store_segments(), |_| Ok(()))?;
            self.infer_results()?;
        }

        let (ir, reporter, limits) = (&mut *self.ir, self.reporter, self.limits);
        let State { here, results, attributes, successors, ints, attrs, .. } = &mut *self.state;
        let (draft, block) = (&here.draft, here.region.last_block.or_internal(reporter)?);
        let (id, first_attr) = (begun.unwrap_or(ir.ops.next()), ir.named_attrs.count());
        (draft.first_attribute..attributes.count()).try_for_each(|n| ir.named_attrs.push(attributes.at(n)))?;
        let op = Op {
            kind,
            attr_count: (ir.named_attrs.count() - first_attr) as u8,
            result_count: 0,
            operands: draft.operands.all,
            first_attr,
            first_result: ir.values.next(),
            blocks: begun.map_or(BlockId::NONE, |id| ir.op(id).blocks),
            end: ir.ops.next().max(OpId(id.0 + 1)),
        };
        let (mut completion, types) =
            (Completion { ir, op, ints, attrs, reporter, limits, id, block }, results.list(draft.results.all));
        types.iter().try_for_each(|&ty| completion.add_result(ty))?;
        if let (Some(value), Some(&result)) = (draft.value_type, types.first())
            && value != result
        {
            return Err(self.wrong_value_type(value, result));
        }
        // A branch is completed when its region closes.
        if successors.count() == draft.first_successor {
            completion.run(parts == Parts::Named)?;
        }

        let op = completion.op;
        match begun {
            Some(id) => self.ir.ops.edit(id, |begun| *begun = op),
            None => self.append(op).map(drop)?,
        }
        self.drop_parts();
        self.state.here.region.last_op = Some(id);
        Ok(id)
    }

    #[cold]
    fn wrong_value_type(&self, value: Type, result: Type) -> Failed {
        let template = "the value is of `{}`, but the result is of `{}`";
        self.reporter.fail(Error::Invalid, template, &[&self.ir.spell(value), &self.ir.spell(result)])
    }

    /// Notes the sizes of the operand groups, where they were given by name and do not follow from their number.
    pub(super) fn store_segments(&mut self) -> Result {
        let Draft { record, parts, .. } = self.state.here.draft;
        if parts == Parts::Named && record.has_segments() { self.set_segments() } else { Ok(()) }
    }

    #[cold]
    fn set_segments(&mut self) -> Result {
        self.state.ints.clear();
        for group in 0..self.record().operands.len() as u8 {
            self.state.ints.push(self.operands_in(group).len() as i64)?;
        }
        let sizes = self.ir.ints.intern(&self.state.ints)?;
        self.set_attribute(AttrSlot::SEGMENTS, AttrData::Ints(sizes))
    }

    fn drop_parts(&mut self) {
        let state = &mut *self.state;
        state.results.truncate(state.here.draft.results.all.start);
        state.attributes.truncate(state.here.draft.first_attribute);
    }

    /// The type of one value of a named operand or result.
    fn type_in(&self, slot: Slot, n: usize) -> Option<Type> {
        match slot {
            Slot::Operand(group) => self.operands_in(group).get(n).map(|&value| self.ir.type_of(value)),
            Slot::Result(group) => self.state.results.list(self.state.here.draft.results.group(group)).get(n).copied(),
        }
    }

    /// Adds the results that were left out and that their constraints determine.
    fn infer_results(&mut self) -> Result {
        let has_some = self.state.here.draft.results.all.len > 0;
        for (group, def) in self.record().results.iter().enumerate() {
            let group = group as u8;
            if has_some && self.type_in(Slot::Result(group), 0).is_some() {
                continue;
            }
            let inferred = match (def.arity, def.constraint) {
                (Arity::One, Constraint::Index) => Some(Type::INDEX),
                (Arity::One, Constraint::I1) => Some(Type::I1),
                (Arity::One, Constraint::TypeOfValue) => self.state.here.draft.value_type,
                (Arity::One, Constraint::SameAs(other)) => self.type_in(other, 0),
                (Arity::One, Constraint::ElementOf(other)) => self.type_in(other, 0).map(|ty| self.ir.element(ty)),
                (Arity::One, Constraint::BoolLike(other)) => {
                    self.type_in(other, 0).map(|ty| self.ir.bool_like(ty)).transpose()?
                }
                (Arity::Variadic(_), Constraint::SameAs(other)) => {
                    let mut n = 0;
                    while let Some(ty) = self.type_in(other, n) {
                        self.add_result_to(group, ty)?;
                        n += 1;
                    }
                    None
                }
                _ => None,
            };
            inferred.map_or(Ok(()), |ty| self.add_result_to(group, ty))?;
        }
        Ok(())
    }
}
