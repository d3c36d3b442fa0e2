//! Writes an instruction by its form, and calls and returns by hand.

use super::forms::{self, Form, Names, form};
use super::printer::{Kept, Name, Printer, Symbol, inexpressible};
use super::syntax::Piece;
use crate::base::{List, OrInternal, Result, Show, Sink, fail, write};
use crate::spv::{Flags, Id, Inst, Library, Ty, TyData};
use spirv::Op;

impl Printer<'_> {
    pub(super) fn instruction(&mut self, id: Id, op: Op, inst: &Inst) -> Result {
        let operands = self.module.operands(inst);
        let has_dimensions =
            |ty| matches!(self.module.types.data(ty), TyData::OddVector { sizes, .. } if sizes.len > 1);
        let is_pointer = |ty| matches!(self.module.types.data(ty), TyData::Pointer { .. });
        match (op, operands) {
            (Op::CompositeExtract | Op::CompositeConstruct, &[first, ..])
                if has_dimensions(inst.ty) || has_dimensions(self.module.insts.at(Id(first)).ty) =>
            {
                return fail!(
                    self.reporter,
                    Unsupported,
                    inexpressible!("the lanes of a vector of several dimensions")
                );
            }
            (Op::Bitcast, &[from]) if is_pointer(inst.ty) && !is_pointer(self.module.insts.at(Id(from)).ty) => {
                return fail!(self.reporter, Unsupported, inexpressible!("a device address without Int64"));
            }
            (Op::ImageRead, [_, _, _]) | (Op::ImageWrite, [_, _, _, _]) => {
                return fail!(self.reporter, Unsupported, inexpressible!("a storage image in Vulkan's memory model"));
            }
            (Op::Return | Op::ReturnValue, _) => self.leave(operands),
            (Op::FunctionCall, [callee, arguments @ ..]) => self.call(id, inst.ty, Id(*callee), arguments),
            _ => {
                let Some(form) = form(op, operands) else { return self.refuse(op, operands) };
                let result = self.define(id);
                self.line("", &[]);
                self.pieces(id, result, &form)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn refuse(&self, op: Op, operands: &[u32]) -> Result {
        match (op, operands) {
            (Op::ExtInst, &[library, ..]) if library == Library::DebugPrintf as u32 => {
                fail!(self.reporter, Unsupported, inexpressible!("gpu.printf under Vulkan"))
            }
            (Op::ExtInst, &[library, code, ..]) => {
                match forms::OPENCL_ONLY.of(code).filter(|_| library == Library::OpenCl as u32) {
                    Some(name) => fail!(self.reporter, Unsupported, inexpressible!("OpenCL's function {}"), name),
                    None => fail!(self.reporter, Unsupported, inexpressible!("the extended instruction {}"), code),
                }
            }
            (Op::GroupNonUniformBroadcastFirst, _) => {
                fail!(self.reporter, Unsupported, inexpressible!("a broadcast from the first active lane"))
            }
            (Op::FmaKHR, _) => fail!(self.reporter, Unsupported, inexpressible!("a multiply-add under FMAKHR")),
            _ => fail!(self.reporter, Unsupported, inexpressible!("SPIR-V's opcode {}"), op as u32),
        }
    }

    fn pieces(&mut self, id: Id, result: Name, form: &Form) -> Result {
        let (module, reporter) = (self.module, self.reporter);
        let inst = module.insts.at(id);
        let (operands, ty) = (module.operands(&inst), self.spell(inst.ty));
        let from = |n: u8| operands.get(n.into()..).or_internal(reporter);
        let operand = |n: u8| module.operand(id, n.into());
        let number = |n: u8| if inst.is_id(n.into()) { module.operand(operand(n), 0).0 } else { operand(n).0 };
        let choice = |names: &Names, n| names.of(number(n)).or_internal(reporter);
        let (mut pieces, mut is_shown) = (form.syntax.pieces.iter(), true);
        for text in form.syntax.template.as_bytes().split(|&byte| byte == b'$') {
            self.out.put(if is_shown { text } else { b"" });
            let Some(&piece) = pieces.next() else { break };
            match piece {
                Piece::IfOperand(n) => is_shown = usize::from(n) < operands.len(),
                Piece::Always => is_shown = true,
                _ if !is_shown => {}
                Piece::NewLine => self.line("", &[]),
                Piece::Head if inst.ty == Ty::VOID => self.put("spirv.{}{}", &[&form.prefix, &form.name]),
                Piece::Head => self.put("{} = spirv.{}{}", &[&result, &form.prefix, &form.name]),
                Piece::ResultName => result.show(self.out),
                Piece::ResultType => ty.show(self.out),
                Piece::BoolType => self.spell(inst.ty.with_lane(Ty::BOOL)).show(self.out),
                Piece::PairType => self.put("!spirv.struct<({}, {})>", &[&ty, &ty]),
                Piece::Temporary(letter) => result.temporary(letter).show(self.out),
                Piece::Attributes if inst.flags.contains(Flags::EXACT) => {
                    self.has_exact = true;
                    self.put(if self.marks_exact { " {no_contraction}" } else { "" }, &[]);
                }
                Piece::Value(n) => self.value(operand(n)).show(self.out),
                Piece::Type(n) => self.type_of(operand(n)).show(self.out),
                Piece::ValuesFrom(n) => self.values(from(n)?),
                Piece::TypesFrom(n) => self.types_of(from(n)?),
                Piece::LiteralsFrom(n) => {
                    for (position, &word) in from(n)?.iter().enumerate() {
                        self.separate(position);
                        self.put("{} : i32", &[&i64::from(word as i32)]);
                    }
                }
                Piece::Class(n) => match module.types.data(module.insts.at(operand(n)).ty) {
                    TyData::Pointer { class, .. } => class.show(self.out),
                    _ => return Err(reporter.internal("an access has no pointer")),
                },
                Piece::Number(n) => number(n).show(self.out),
                Piece::Scope(n) => choice(&forms::SCOPES, n)?.show(self.out),
                Piece::Group(n) => choice(&forms::GROUP_OPERATIONS, n)?.show(self.out),
                Piece::Layout(n) => choice(&forms::LAYOUTS, n)?.show(self.out),
                Piece::Semantics(n) => self.mask(&forms::SEMANTICS, number(n)),
                Piece::Access(n) => self.mask(&forms::ACCESSES, number(n)),
                Piece::MatrixOperands(n) => self.mask(&forms::MATRIX_OPERANDS, number(n)),
                Piece::Attributes => {}
            }
        }
        Ok(())
    }

    /// Writes the names of the bits that are set, such as `Acquire|WorkgroupMemory`.
    fn mask(&mut self, names: &Names, bits: u32) {
        if bits == 0 {
            self.out.put(b"None");
        }
        for (n, (_, name)) in names.iter().filter(|row| bits & row.0 != 0).enumerate() {
            self.put(if n == 0 { "{}" } else { "|{}" }, &[&name]);
        }
    }

    /// Writes a comma, unless this is the first item of a list.
    pub(super) fn separate(&mut self, position: usize) {
        self.out.put(if position == 0 { b"" } else { b", " });
    }

    pub(super) fn values(&mut self, ids: &[u32]) {
        for (n, &id) in ids.iter().enumerate() {
            self.separate(n);
            self.value(Id(id)).show(self.out);
        }
    }

    pub(super) fn types_of(&mut self, ids: &[u32]) {
        for (n, &id) in ids.iter().enumerate() {
            self.separate(n);
            self.type_of(Id(id)).show(self.out);
        }
    }

    fn leave(&mut self, result: &[u32]) {
        match (self.own, result) {
            (None, []) => self.line("spirv.Return", &[]),
            (None, &[result, ..]) => {
                let name = self.value(Id(result));
                self.line("spirv.ReturnValue {} : {}", &[&name, &self.type_of(Id(result))]);
            }
            (Some(kept), _) => {
                self.cast_out(result, &kept, kept.results, kept.terminator, &[]);
                self.put(if result.is_empty() { "" } else { " : " }, &[]);
                self.kept_types(&kept, kept.results);
            }
        }
    }

    /// The callee is a helper, or a string that names a function of the source.
    fn call(&mut self, id: Id, ty: Ty, callee: Id, arguments: &[u32]) {
        let (module, result, target) = (self.module, self.define(id), self.module.insts.at(callee));
        let (mut symbol, mut kept) = (self.helper_symbol(callee), None);
        if target.is(Op::String) {
            let start = self.out.bytes.count();
            let bytes = module.operands(&target).iter().flat_map(|word| word.to_le_bytes());
            bytes.take_while(|&byte| byte != 0).for_each(|byte| self.out.put(&[byte]));
            let name;
            (name, kept) = (self.callees)(self.out.bytes.list(self.out.bytes.since(start)));
            self.out.bytes.truncate(start);
            symbol = Symbol::plain(name);
        }
        let head = |name| Head(Some(name).filter(|_| ty != Ty::VOID));
        match kept {
            None => {
                self.line("{}spirv.FunctionCall {}(", &[&head(result), &symbol]);
                self.values(arguments);
                self.put(") : (", &[]);
                self.types_of(arguments);
                self.put(") -> {}", &[&self.spell(ty)]);
            }
            Some(kept) => {
                let returned = kept.results.first().map(|&text| kept.text.list(text));
                let cast = returned.filter(|text| !self.spells(ty, text));
                let raw = if cast.is_some() { result.temporary(b'r') } else { result };
                self.cast_out(arguments, &kept, kept.inputs, "{}func.call {}(", &[&head(raw), &symbol]);
                self.put(") : (", &[]);
                self.kept_types(&kept, kept.inputs);
                self.put(if returned.is_some() { ") -> " } else { ") -> ()" }, &[]);
                self.kept_types(&kept, kept.results);
                if let Some(from) = cast {
                    self.cast(result, raw, &Verbatim(from), &self.spell(ty));
                }
            }
        }
    }

    /// Casts values to a kept signature's types where they differ, then starts a line and writes the outcomes.
    fn cast_out(&mut self, values: &[u32], kept: &Kept, types: &[List<u8>], template: &str, arguments: &[&dyn Show]) {
        let pairs = || values.iter().zip(types).map(|(&value, &text)| (Id(value), kept.text.list(text)));
        let mut casts = (self.count..u32::MAX).map(Name::number);
        for (value, text) in pairs() {
            if self.already_of_type(value, text).is_none() {
                let (to, from) = (self.fresh(), self.value(value));
                self.cast(to, from, &self.type_of(value), &Verbatim(text));
            }
        }
        self.line(template, arguments);
        for (n, (value, text)) in pairs().enumerate() {
            let name = self.already_of_type(value, text).or_else(|| casts.next()).unwrap_or(Name::PENDING);
            let follows_word = self.out.bytes.last() != Some(&b'(');
            self.put(
                if n > 0 {
                    ", {}"
                } else if follows_word {
                    " {}"
                } else {
                    "{}"
                },
                &[&name],
            );
        }
    }

    /// The name of a value that needs no cast to a type of the source, or of the argument that it was cast from.
    fn already_of_type(&mut self, value: Id, text: &[u8]) -> Option<Name> {
        let inst = self.module.insts.at(value);
        match self.argument(value) {
            (argument, source) if inst.is(Op::FunctionParameter) && source == Some(text) => Some(argument),
            _ => self.spells(inst.ty, text).then(|| self.value(value)),
        }
    }

    fn kept_types(&mut self, kept: &Kept, types: &[List<u8>]) {
        for (n, &text) in types.iter().enumerate() {
            self.put(if n == 0 { "{}" } else { ", {}" }, &[&Verbatim(kept.text.list(text))]);
        }
    }

    pub(super) fn cast(&mut self, to: Name, from: Name, from_type: &dyn Show, to_type: &dyn Show) {
        self.line("{} = builtin.unrealized_conversion_cast {} : {} to {}", &[&to, &from, from_type, to_type]);
    }

    /// Whether a type of the source is already this SPIR-V type.
    pub(super) fn spells(&self, ty: Ty, text: &[u8]) -> bool {
        let mut rest = Some(text);
        self.spell(ty).show(&mut |piece: &[u8]| rest = rest.and_then(|rest| rest.strip_prefix(piece)));
        rest.is_some_and(<[u8]>::is_empty)
    }
}

/// `%name = `, if a call has a result.
struct Head(Option<Name>);

impl Show for Head {
    fn show(&self, out: &mut dyn Sink) {
        self.0.iter().for_each(|name| write(out, "{} = ", &[name]));
    }
}

/// Text of the source, which needs no escapes.
pub(crate) struct Verbatim<'t>(pub &'t [u8]);

impl Show for Verbatim<'_> {
    fn show(&self, out: &mut dyn Sink) {
        out.put(self.0);
    }
}
