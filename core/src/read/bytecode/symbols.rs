//! The outer structure of a file: modules, functions and globals, and the code in other dialects between them.

use super::body::{BodyReader, Reader, SEGMENTS};
use super::properties::Property;
use super::tables::{Encoded, code};
use super::walk::{Event, Operation, Slot};
use crate::base::{Limits, List, OrInternal, Pool, Result, Span, fail, utf8};
use crate::ir::ops::attributes::{AttrKind, AttributeDef, Presence};
use crate::ir::{AttrData, BlockId, Foreign, Function, Global, Launch, Name, OpKind, Scope, ScopeId, Type};

static INITIAL_VALUE: AttributeDef =
    AttributeDef { name: "initial_value", rules: &(AttrKind::Typed, Presence::Optional) };

pub(super) struct FileReader<'a, 's> {
    pub reader: Reader<'a, 's>,
    pub scope: ScopeId,
    /// The walker's depth outside each open module.
    pub modules: &'a mut Pool<u32>,
    /// Whether an operation was stepped over.
    pub has_skipped: bool,
}

impl FileReader<'_, '_> {
    pub fn file(&mut self) -> Result {
        self.modules.clear();
        self.reader.decoder.add_resources(self.reader.builder.ir)?;
        loop {
            self.reader.builder.reporter.at.set(Span::NONE);
            match self.reader.walker.next()? {
                Event::Operation(op) => self.operation(&op)?,
                Event::EndOperation(_) if self.modules.last() == Some(&self.reader.walker.depth()) => {
                    self.modules.pop();
                    let ir = &mut *self.reader.builder.ir;
                    let parent = ir.scopes.at(self.scope).parent;
                    ir.publish_scope(core::mem::replace(&mut self.scope, parent))?;
                }
                Event::EndFile => return self.reader.builder.end_program(),
                _ => {}
            }
        }
    }

    fn operation(&mut self, op: &Operation) -> Result {
        let (name, reporter) = (self.reader.decoder.file.operation_name(op.name), self.reader.builder.reporter);
        // What cannot be read in host code is no fault.
        let noted = match (utf8(&name), op.regions) {
            ("builtin.module", 1) => return self.module(op, false),
            ("gpu.module", 1) => return self.module(op, true),
            ("func.func", 1) => return self.function(op, false),
            ("gpu.func", 1) => return self.function(op, true),
            ("memref.global", 0) => return self.global(op),
            ("arith.constant" | "index.constant" | "llvm.mlir.constant", 0) => self.host_constant(op),
            ("gpu.launch_func", 0) => self.host_launch(op),
            _ if Foreign::of(&name).is_some() && self.reader.builder.ir.foreign.is_empty() => {
                self.place(op).and_then(|span| self.reader.builder.ir.note_unread(&name, span))
            }
            _ => Ok(()),
        };
        self.has_skipped = true;
        reporter.tolerate(noted).map(drop)
    }

    /// Makes an operation's location the place of any refusal.
    fn place(&mut self, op: &Operation) -> Result<Span> {
        let Reader { builder, decoder, .. } = &mut self.reader;
        decoder.span(builder.ir, op.loc).inspect(|&span| builder.reporter.at.set(span))
    }

    fn module(&mut self, op: &Operation, is_gpu: bool) -> Result {
        self.place(op)?;
        let Reader { builder, walker, decoder, operations, .. } = &mut self.reader;
        // The outermost module is left out of a text.
        Limits::enforce(
            builder.reporter,
            "levels of nesting",
            self.modules.len() as u64,
            "nesting",
            builder.limits.nesting,
        )?;
        let (mut module, file) = (Scope { parent: self.scope, is_gpu, ..Scope::default() }, decoder.file);
        operations.attributes(file, op, None, &mut |name, value| match (utf8(name), value) {
            ("sym_name", Property::Attribute(value)) => {
                decoder.string(builder.ir, value).map(|name| module.name = name)
            }
            (_, Property::Attribute(value)) => {
                decoder.entry(builder.ir, name, value, |text| text.module_attributes(&mut module))
            }
            _ => Ok(()),
        })?;
        self.scope = builder.ir.scopes.push(module)?;
        self.modules.push(walker.depth() - 1)
    }

    /// Takes a function. One that cannot be read keeps the reason as its defect, and is left to be stepped over.
    fn function(&mut self, op: &Operation, is_gpu: bool) -> Result {
        let mut function = Function { scope: self.scope, span: self.place(op)?, is_gpu, ..Function::default() };
        self.header(op, &mut function)?;
        let (reader, scope) = (&mut self.reader, self.scope);
        let reporter = reader.builder.reporter;
        if function.defect.is_none() {
            let (checkpoint, mark) = (reader.builder.checkpoint(), reader.walker.mark());
            let in_kernel = is_gpu || function.is_kernel || reader.builder.ir.scopes.at(scope).is_gpu;
            let first_slot = reader.walker.scratch.values.count();
            let outcome = BodyReader { reader, first_slot, in_kernel }.body(&mut function);
            function.defect = reader.builder.ir.defer(outcome, reporter)?;
            if function.defect.is_some() {
                reader.builder.roll_back(checkpoint);
                reader.walker.go_back(mark);
                function.body = BlockId::NONE;
            } else if is_gpu && function.body == BlockId::NONE {
                let refusal = fail!(reporter.on(function.span), Invalid, "a `gpu.func` needs a body");
                function.defect = reader.builder.ir.defer(refusal, reporter)?;
            }
        }
        reader.builder.ir.add_function(function, reporter)
    }

    /// Reads a function's attributes. The first fault in one becomes its defect.
    fn header(&mut self, op: &Operation, function: &mut Function) -> Result {
        let Reader { builder, decoder, operations, .. } = &mut self.reader;
        let (ir, file) = (&mut *builder.ir, decoder.file);
        let (first_abi, first_noalias) = (ir.argument_abis.count(), ir.noalias.count());
        operations.attributes(file, op, None, &mut |name, value| {
            let Property::Attribute(value) = value else { return Ok(()) };
            // Past the limit, each of a long dictionary's attributes would be one more fault.
            decoder.spend(1)?;
            let outcome = match utf8(name) {
                "sym_name" => decoder.string(ir, value).map(|name| function.name = name),
                "function_type" => decoder.type_in(value).and_then(|ty| decoder.signature(ir, ty)).map(|signature| {
                    if let Some([inputs, results]) = signature {
                        (function.inputs, function.results, function.has_signature) = (inputs, results, true);
                    }
                }),
                "gpu.kernel" | "kernel" => {
                    function.is_kernel |= function.is_gpu;
                    Ok(())
                }
                _ => decoder.entry(ir, name, value, |text| text.function_attributes(function)),
            };
            function.defect = function.defect.or(ir.defer(outcome, file.reporter)?);
            Ok(())
        })?;
        (function.argument_abis, function.noalias) =
            (ir.argument_abis.since(first_abi), ir.noalias.since(first_noalias));
        if function.defect.is_some() {
            // Whether it is a kernel may be unknown, and the fault must not pass unseen.
            function.is_kernel |= function.is_gpu;
        } else if !function.has_signature || function.name == Name::default() {
            return fail!(file.reporter, Invalid, "a function needs the attributes `sym_name` and `function_type`");
        }
        Ok(())
    }

    fn global(&mut self, op: &Operation) -> Result {
        let mut global = Global { scope: self.scope, span: self.place(op)?, ..Global::default() };
        let Reader { builder, decoder, operations, .. } = &mut self.reader;
        let (ir, file, mut ty, mut initial) = (&mut *builder.ir, decoder.file, None, None);
        operations.attributes(file, op, None, &mut |name, value| {
            match (utf8(name), value) {
                ("sym_name", Property::Attribute(value)) => global.name = decoder.string(ir, value)?,
                ("type", Property::Attribute(value)) => ty = Some(decoder.type_in(value)?),
                ("initial_value", Property::Attribute(value)) => initial = Some(value),
                _ => {}
            }
            decoder.spend(1)
        })?;
        let Some(ty) = ty.filter(|_| global.name != Name::default()) else {
            return fail!(file.reporter, Invalid, "a global needs the attributes `sym_name` and `type`");
        };
        let outcome = self.global_value(&mut global, ty, initial);
        let ir = &mut *self.reader.builder.ir;
        global.defect = ir.defer(outcome, file.reporter)?;
        ir.add_global(global, file.reporter)
    }

    fn global_value(&mut self, global: &mut Global, ty: u32, initial: Option<u32>) -> Result {
        let Reader { builder, decoder, .. } = &mut self.reader;
        let (ir, reporter) = (&mut *builder.ir, builder.reporter);
        global.ty = decoder.ty(ir, ty)?;
        let tensor = ir.initial_type(global.ty, reporter)?;
        let Some(initial) = initial else { return Ok(()) };
        let data = match decoder.file.attribute(initial)? {
            Encoded::Builtin(code::UNIT, _) => AttrData::Unit,
            _ => match decoder.attribute(ir, Property::Attribute(initial), &INITIAL_VALUE)? {
                Some((data, ty)) if ty == Some(tensor) => data,
                _ => return fail!(reporter, Invalid, "expected an initial value of `{}`", ir.spell(tensor)),
            },
        };
        ir.intern_attr(data).map(|initial| global.initial = Some(initial))
    }

    /// Takes note of an integer, which may be the size of a launch.
    fn host_constant(&mut self, op: &Operation) -> Result {
        let Reader { walker, decoder, operations, .. } = &mut self.reader;
        let (file, kind) = (decoder.file, operations.kind(op));
        operations.attributes(file, op, kind, &mut |name, value| {
            if let ("value", Property::Attribute(value)) = (utf8(name), value)
                && let Encoded::Builtin(code::INTEGER, mut fields) = file.attribute(value)?
                && let (_, Some((bits, ty))) = file.number(&mut fields)?
                && ty != Type::I1
            {
                op.results.range().for_each(|slot| walker.scratch.values.set(slot, Slot::Constant(bits)));
            }
            decoder.spend(1)
        })
    }

    fn host_launch(&mut self, op: &Operation) -> Result {
        /// The places of two operand groups.
        const BLOCK_SIZE_X: usize = 4;
        const SHARED_MEMORY: usize = 10;
        let Reader { builder, walker, decoder, operations, .. } = &mut self.reader;
        let (file, record) = (decoder.file, OpKind::LaunchFunc.record());
        let kernel_def =
            record.find_attribute(b"kernel").and_then(|slot| record.attribute(slot)).or_internal(file.reporter)?;
        let (mut kernel, mut sizes) = (None, List::default());
        operations.attributes(file, op, Some(OpKind::LaunchFunc), &mut |name, value| {
            let def = if name == b"kernel" {
                Some(kernel_def)
            } else {
                (name == SEGMENTS.name.as_bytes()).then_some(&SEGMENTS)
            };
            match def.map(|def| decoder.attribute(builder.ir, value, def)).transpose()?.flatten() {
                Some((AttrData::Symbol(symbol), _)) => kernel = Some(symbol),
                Some((AttrData::Ints(list), _)) => sizes = list,
                _ => {}
            }
            decoder.spend(1)
        })?;
        let (Some(kernel), sizes) = (kernel, builder.ir.ints.list(sizes)) else { return Ok(()) };
        // The constant that a group starts with.
        let constant = |group: usize| {
            let position = sizes.iter().take(group).fold(0usize, |sum, &size| sum.saturating_add(size as usize));
            match walker.scratch.values.at(*walker.scratch.operands.get(position)?) {
                Slot::Constant(value) => Some(value),
                _ => None,
            }
        };
        let workgroup_size = Launch::size_of([0, 1, 2].map(|axis| constant(BLOCK_SIZE_X + axis)));
        let bytes = if sizes.get(SHARED_MEMORY) == Some(&1) { constant(SHARED_MEMORY) } else { Some(0) };
        let shared_memory = bytes.and_then(|bytes| bytes.try_into().ok());
        builder.note_launch(Launch { scope: self.scope, kernel, workgroup_size, shared_memory })
    }
}
