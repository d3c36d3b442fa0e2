//! Fills in the template of an instruction, and writes calls and returns.

use super::forms::{Enumerant, Form, OPENCL_ONLY, enumerant, form};
use super::{Kept, Name, Printer, Symbol, inexpressible};
use crate::base::{List, Result, Show, Sink, fail, write};
use crate::spv::{Flags, Id, Inst, Library, Ty, TyData};
use spirv::Op;

impl Printer<'_> {
    pub(super) fn instruction(&mut self, id: Id, op: Op, inst: &Inst) -> Result {
        let operands = self.module.operands(inst);
        let has_dimensions =
            |ty| matches!(self.module.types.data(ty), TyData::OddVector { sizes, .. } if sizes.len > 1);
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
            (Op::Return | Op::ReturnValue, _) => self.leave(operands),
            (Op::FunctionCall, [callee, arguments @ ..]) => self.call(id, inst.ty, Id(*callee), arguments),
            _ => {
                let Some(form) = form(op, operands) else { return self.refuse(op, operands) };
                self.fill(id, inst, &form);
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
                match OPENCL_ONLY.find(code).filter(|_| library == Library::OpenCl as u32) {
                    Some(name) => fail!(self.reporter, Unsupported, inexpressible!("OpenCL's function {}"), name),
                    None => fail!(self.reporter, Unsupported, inexpressible!("the extended instruction {}"), code),
                }
            }
            (Op::GroupNonUniformBroadcastFirst, _) => {
                fail!(self.reporter, Unsupported, inexpressible!("a broadcast from the first active lane"))
            }
            _ => fail!(self.reporter, Unsupported, inexpressible!("SPIR-V's opcode {}"), op as u32),
        }
    }

    fn fill(&mut self, id: Id, inst: &Inst, form: &Form) {
        let (module, result) = (self.module, self.define(id));
        let operands = module.operands(inst);
        let mut marks = form.template.bytes();
        self.line("", &[]);
        while let Some(mark) = marks.next() {
            let kind = if matches!(mark, b'@' | b'\'') { marks.next().unwrap_or_default() } else { 0 };
            let takes_operand = matches!(mark, b'%' | b'#' | b'*' | b'&' | b'+' | b'?' | b'@' | b'{');
            let n = if takes_operand { usize::from(marks.next().unwrap_or_default() & 15) } else { 0 };
            let rest = operands.get(n..).unwrap_or_default();
            let (one, operand) = (rest.get(..1).unwrap_or_default(), module.operand(id, n));
            match mark {
                b'$' if inst.ty == Ty::VOID => self.put("spirv.{}{}", &[&form.prefix, &form.name]),
                b'$' => self.put("{} = spirv.{}{}", &[&result, &form.prefix, &form.name]),
                b'!' => self.put("{}", &[&self.spell(inst.ty)]),
                b'~' => self.put("{}", &[&self.spell(inst.ty.with_lane(Ty::BOOL))]),
                b'^' => self.put("!spirv.struct<({}, {})>", &[&self.spell(inst.ty), &self.spell(inst.ty)]),
                b'/' => self.put("{}", &[&result]),
                b'\'' => self.put("{}", &[&result.temporary(kind)]),
                b'%' => self.values(one),
                b'*' => self.values(rest),
                b'#' => self.types_of(one),
                b'&' => self.types_of(rest),
                b'+' => self.each(rest, &mut |printer, literal| printer.put("{} : i32", &[&i64::from(literal as i32)])),
                b'?' => {
                    if let TyData::Pointer { class, .. } = module.types.data(module.insts.at(operand).ty) {
                        class.show(self.out);
                    }
                }
                b'@' if inst.is_id(n) => {
                    self.enumerant(kind, module.operand(operand, 0).0);
                }
                b'@' => self.enumerant(kind, operand.0),
                b';' if inst.flags.has(Flags::EXACT) => {
                    self.has_exact = true;
                    self.put(if self.marks_exact { " {no_contraction}" } else { "" }, &[]);
                }
                b'{' if rest.is_empty() => {
                    let mut depth = 1;
                    marks.find(|&mark| {
                        depth += i32::from(mark == b'{') - i32::from(mark == b'}');
                        depth == 0
                    });
                }
                b';' | b'{' | b'}' => {}
                b'\n' => self.line("", &[]),
                _ => self.out.put(&[mark]),
            }
        }
    }

    fn enumerant(&mut self, kind: u8, value: u32) {
        match enumerant(kind) {
            Enumerant::Number => value.show(self.out),
            Enumerant::Choice(names) => self.out.put(names.find(value).unwrap_or_default()),
            Enumerant::Bits(_) if value == 0 => self.out.put(b"None"),
            Enumerant::Bits(names) => {
                let set =
                    names.as_bytes().split(|&byte| byte == b' ').zip(0..32).filter(|(_, bit)| value >> bit & 1 == 1);
                for (n, (name, _)) in set.enumerate() {
                    write(self.out, if n == 0 { "{}" } else { "|{}" }, &[&name]);
                }
            }
        }
    }

    /// Writes the items with commas between them.
    pub(super) fn each(&mut self, items: &[u32], write_item: &mut dyn FnMut(&mut Self, u32)) {
        for (n, &item) in items.iter().enumerate() {
            self.put(if n == 0 { "" } else { ", " }, &[]);
            write_item(self, item);
        }
    }

    pub(super) fn values(&mut self, ids: &[u32]) {
        self.each(ids, &mut |printer, id| printer.value(Id(id)).show(printer.out));
    }

    pub(super) fn types_of(&mut self, ids: &[u32]) {
        self.each(ids, &mut |printer, id| printer.type_of(Id(id)).show(printer.out));
    }

    fn leave(&mut self, result: &[u32]) {
        match (self.own, result) {
            (None, []) => self.line("spirv.Return", &[]),
            (None, &[result, ..]) => {
                let name = self.value(Id(result));
                self.line("spirv.ReturnValue {} : {}", &[&name, &self.type_of(Id(result))]);
            }
            (Some(kept), _) => {
                self.cast_out(result, kept, kept.results, &|printer| printer.line(kept.terminator, &[]));
                self.put(if result.is_empty() { "" } else { " : " }, &[]);
                self.kept_types(kept, kept.results);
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
        let head = if ty == Ty::VOID { "{}" } else { "{} = " };
        let named = |name: Name, printer: &mut Self| printer.line(head, &[if ty == Ty::VOID { &"" } else { &name }]);
        match kept {
            None => {
                named(result, self);
                self.put("spirv.FunctionCall {}(", &[&symbol]);
                self.values(arguments);
                self.put(") : (", &[]);
                self.types_of(arguments);
                self.put(") -> {}", &[&self.spell(ty)]);
            }
            Some(kept) => {
                let returned = kept.results.first().map(|&text| kept.text.list(text));
                let cast = returned.filter(|text| !self.spells(ty, text));
                let raw = if cast.is_some() { result.temporary(b'r') } else { result };
                self.cast_out(arguments, kept, kept.inputs, &|printer| {
                    named(raw, printer);
                    printer.put("func.call {}(", &[&symbol]);
                });
                self.put(") : (", &[]);
                self.kept_types(kept, kept.inputs);
                self.put(if returned.is_some() { ") -> " } else { ") -> ()" }, &[]);
                self.kept_types(kept, kept.results);
                if let Some(from) = cast {
                    self.cast(result, raw, &Verbatim(from), &self.spell(ty));
                }
            }
        }
    }

    /// Casts values to a kept signature's types where they differ, then writes `head` and the outcomes.
    fn cast_out(&mut self, values: &[u32], kept: Kept, types: &[List<u8>], head: &dyn Fn(&mut Self)) {
        let pairs = || values.iter().zip(types).map(|(&value, &text)| (Id(value), kept.text.list(text)));
        let mut casts = (self.count..u32::MAX).map(Name::number);
        for (value, text) in pairs() {
            if self.already_of_type(value, text).is_none() {
                let (to, from) = (self.fresh(), self.value(value));
                self.cast(to, from, &self.type_of(value), &Verbatim(text));
            }
        }
        head(self);
        for (n, (value, text)) in pairs().enumerate() {
            let name = self.already_of_type(value, text).or_else(|| casts.next()).unwrap_or(Name::WANTED);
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

    fn kept_types(&mut self, kept: Kept, types: &[List<u8>]) {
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

/// Text of the source, which needs no escapes.
pub(crate) struct Verbatim<'t>(pub &'t [u8]);

impl Show for Verbatim<'_> {
    fn show(&self, out: &mut dyn Sink) {
        out.put(self.0);
    }
}
