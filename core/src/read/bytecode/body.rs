//! A function's body, whose operations go to the IR's builder as they come.

use super::decode::Decoder;
use super::layouts::SEGMENT_SIZES;
use super::properties::{Operations, Property};
use super::tables::{Encoded, File};
use super::walk::{Event, Operation, Slot, Slots, Walker};
use crate::base::{Pool, Result, fail, utf8};
use crate::ir::builder::Parts;
use crate::ir::ops::attributes::{AttrKind, AttributeDef, Presence};
use crate::ir::{Builder, Function, OpKind, Type, Value, Values};
use crate::read::text::{find_attribute, find_operation};

pub(super) static SEGMENTS: AttributeDef =
    AttributeDef { name: SEGMENT_SIZES, rules: &(AttrKind::DenseI32Array, Presence::Required) };

/// All that reading operations takes.
pub(super) struct Reader<'a, 's> {
    pub builder: Builder<'s>,
    pub walker: Walker<'a, 's>,
    pub decoder: Decoder<'a, 's>,
    pub operations: &'a mut Operations,
    pub types: &'a mut Pool<Type>,
}

pub(super) struct BodyReader<'r, 'a, 's> {
    pub reader: &'r mut Reader<'a, 's>,
    /// Where the function's values start in the walker's table.
    pub first_slot: u32,
    /// Whether the function is device code, which changes the advice for what cannot be read.
    pub in_kernel: bool,
}

impl BodyReader<'_, '_, '_> {
    /// Takes the region of a function, and has it verified unless it is empty.
    pub fn body(&mut self, function: &mut Function) -> Result {
        if let Event::BeginRegion { is_empty: true } = self.reader.walker.next()? {
            return Ok(());
        }
        self.reader.builder.begin_body()?;
        loop {
            let Reader { builder, walker, .. } = self.reader;
            match walker.next()? {
                Event::Operation(op) => self.operation(&op)?,
                Event::Block(arguments) => self.block(arguments)?,
                Event::BeginRegion { .. } => builder.begin_region()?,
                Event::EndRegion if builder.depth() == 1 => return builder.end_body(function),
                Event::EndRegion => builder.end_region()?,
                Event::EndOperation(results) => self.finish(results)?,
                Event::EndFile => return Err(builder.reporter.internal("a file ends inside a function")),
            }
        }
    }

    fn block(&mut self, slots: Slots) -> Result {
        let Reader { builder, walker, decoder, types, .. } = self.reader;
        types.clear();
        walker.scratch.types.iter().try_for_each(|&ty| types.push(decoder.ty(builder.ir, ty)?))?;
        let arguments = builder.begin_block(types)?;
        for (argument, loc) in arguments.iter().zip(walker.scratch.locs.iter()) {
            let Some(loc) = *loc else { continue };
            let span = decoder.name_span(builder.ir, loc)?;
            builder.ir.name_value(argument, span)?;
        }
        self.define(slots, arguments)
    }

    fn operation(&mut self, op: &Operation) -> Result {
        let Reader { builder, decoder, operations, .. } = self.reader;
        let (file, span) = (decoder.file, decoder.span(builder.ir, op.loc)?);
        builder.reporter.at.set(span);
        let kind = match operations.kind(op) {
            Some(kind) => kind,
            None => find_operation(&file.operation_name(op.name), false, self.in_kernel, builder.reporter)?.0,
        };
        builder.start(kind, span, Parts::Flat);
        for n in 0..op.operand_count {
            let operand = self.operand(self.reader.walker.scratch.operands.at(n))?;
            self.reader.builder.add_operand(operand)?;
        }

        let Reader { builder, walker, decoder, operations, .. } = self.reader;
        for &ty in walker.scratch.types.iter() {
            let ty = decoder.ty(builder.ir, ty)?;
            builder.add_result(ty)?;
        }
        if !walker.scratch.successors.is_empty() && (!kind.is_branch() || op.regions > 0) {
            return fail!(builder.reporter, Invalid, "`{}` cannot have successors", kind.name());
        }
        walker.scratch.successors.iter().try_for_each(|&block| builder.add_successor(block).map(drop))?;
        operations.attributes(file, op, Some(kind), &mut |name, value| {
            decoder.spend(1)?;
            let Some(slot) = find_attribute(builder.record(), name) else {
                return check_ignored(file, kind, name, value);
            };
            match decoder.attribute(builder.ir, value, builder.record().attribute(slot).unwrap_or(&SEGMENTS))? {
                Some((data, Some(ty))) => builder.set_value(slot, data, ty),
                Some((data, None)) => builder.set_attribute(slot, data),
                None => Ok(()),
            }
        })?;
        if op.regions == 0 { self.finish(op.results) } else { Ok(()) }
    }

    /// The value in a slot, or a placeholder if it is not defined yet.
    fn operand(&mut self, slot: u32) -> Result<Value> {
        let Reader { builder, walker, .. } = self.reader;
        match walker.scratch.values.at(slot) {
            _ if slot < self.first_slot => fail!(builder.reporter, Invalid, "an operand is from outside its function"),
            Slot::Value(value) | Slot::Placeholder(value) => Ok(value),
            Slot::Unknown | Slot::Constant(_) => {
                let placeholder = builder.placeholder(Type::INDEX)?;
                walker.scratch.values.set(slot, Slot::Placeholder(placeholder));
                Ok(placeholder)
            }
        }
    }

    fn finish(&mut self, slots: Slots) -> Result {
        let id = self.reader.builder.finish()?;
        self.define(slots, self.reader.builder.ir.op(id).results())
    }

    fn define(&mut self, slots: Slots, values: Values) -> Result {
        let Reader { builder, walker, .. } = self.reader;
        for (slot, value) in slots.range().zip(values.iter()) {
            if let Slot::Placeholder(placeholder) = walker.scratch.values.at(slot) {
                builder.resolve(placeholder, value)?;
            }
            walker.scratch.values.set(slot, Slot::Value(value));
        }
        Ok(())
    }
}

/// Refuses an attribute that the record lacks, if it is one that newer MLIR has added and that changes the result.
fn check_ignored(file: &File, kind: OpKind, name: &[u8], value: Property) -> Result {
    let matters = match (utf8(name), value) {
        ("roundingmode" | "unsignedCmp", _) => true,
        ("scope", Property::Attribute(scope)) if kind == OpKind::Barrier => {
            !matches!(file.attribute(scope)?, Encoded::Text(text) if text == b"#gpu.barrier_scope<workgroup>")
        }
        _ => false,
    };
    if matters {
        fail!(file.reporter, Unsupported, "`{}` with this `{}` is not supported", kind.name(), utf8(name))
    } else {
        Ok(())
    }
}
