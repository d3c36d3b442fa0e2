//! Writes one function: converted, with its signature kept, or as it was.

use super::flags::WIDE_INDEX;
use super::source::{Parameter, Tokens, copy, copy_line, parameters};
use super::{Driver, Signatures, Style, Treatment};
use crate::Target;
use crate::base::{Buffer, List, Pool, Result, Show, Sink, Span, fail, write};
use crate::convert::Converter;
use crate::ir::{Function, FunctionId, Ir, ScopeId, Symbol as Reference, Visibility};
use crate::read::text::FunctionText;
use crate::spv::print::{Kept, Printer, Symbol, new_line};
use crate::spv::{Kind, Member, Ty, TyData, Types};
use spirv::StorageClass::PhysicalStorageBuffer;

impl Signatures {
    /// Spells the types of a function that keeps them.
    pub(super) fn add(
        &mut self,
        ir: &Ir,
        source: &[u8],
        function: &Function,
        text: &FunctionText,
    ) -> Result<List<List<u8>>> {
        let first = self.types.count();
        if text.is_generic {
            for &list in &[function.inputs, function.results] {
                for &ty in ir.type_lists.list(list) {
                    let start = self.text.bytes.count();
                    ir.spell(ty).show(&mut self.text);
                    self.types.push(self.text.bytes.since(start))?;
                }
            }
        } else {
            // An alias or an affine map stays as it is written, because other functions use that very type.
            parameters(source, after_keyword(function, text), &mut |parameter| {
                let start = self.text.bytes.count();
                copy_line(source, parameter.ty, false, &mut self.text);
                self.types.push(self.text.bytes.since(start))
            })?;
        }
        self.text.check().map(|()| self.types.since(first))
    }

    fn kept(&self, function: &Function, types: List<List<u8>>) -> Kept<'_> {
        Kept {
            text: &self.text.bytes,
            inputs: self.types.list(types.slice(0, function.inputs.len)),
            results: self.types.list(types.slice(function.inputs.len, u32::MAX)),
            terminator: if function.is_gpu { "gpu.return" } else { "return" },
        }
    }
}

fn after_keyword(function: &Function, text: &FunctionText) -> Span {
    Span { start: function.span.start, end: text.signature.end }
}

impl Driver<'_, '_> {
    /// Converts a function and writes it, after the variables and helpers that it needs.
    pub(super) fn convert(&mut self, id: FunctionId, style: Style, depth: u32) -> Result {
        let (ir, source, function) = (self.ir, self.source, self.ir.functions.at(id));
        let reporter = self.reporter.on(function.span);
        self.origin.advance(self.file, function.span.start);
        ir.check(function.defect, reporter)?;
        if function.results.len > 1 && style != Style::Kept {
            return fail!(reporter, Unsupported, "a SPIR-V function has at most one result");
        }
        let target = self.target(function.target);
        let converter = self.converter(&target, function.target.is_some());
        let text = &self.outline.functions.at(id);
        let header = Header { ir, source, function: &function, text, style, is_opencl: target.is_opencl() };
        let scratch = &mut *self.scratch;
        if text.body.is_none() {
            let ty = declared_type(converter, &function, &mut scratch.types, &mut scratch.members)?;
            new_line(self.out, depth);
            return header.spirv(&scratch.types, ty, &mut scratch.parameters, self.out);
        }
        super::signature::convert_function(converter, id, self.limits, self.lowering, &scratch.signature_pools)?;
        reporter.at.set(function.span);

        let (module, treatments, signatures) =
            (&*self.lowering.emitter.module(), &scratch.treatments, &scratch.signatures);
        let kept = |id: FunctionId| match treatments.at(id.0) {
            Treatment::Kept(types) | Treatment::Copied(types) if style != Style::InModule => {
                Some(signatures.kept(&ir.functions.at(id), types))
            }
            _ => None,
        };
        let callees = |name: &[u8]| {
            let callee = find(ir, function.scope, None, name);
            (callee.map_or(&[][..], |callee| ir.name(ir.functions.at(callee).name)), callee.and_then(kept))
        };
        let entry = module.entry_points.at(0).function;
        let mut printer = Printer::new(module, &mut scratch.printer, reporter, self.out)?;
        (printer.depth, printer.prefix, printer.callees) = (depth, ir.name(function.name), &callees);
        printer.marks_exact = style == Style::InModule && !header.is_opencl;
        printer.supports()?;
        printer.line("", &[]);
        printer.own = kept(id);
        match printer.own {
            Some(kept) => header.kept(kept, printer.out),
            None => header.spirv(&module.types, module.insts.at(entry).ty, &mut scratch.parameters, printer.out)?,
        }
        printer.put(" {", &[]);
        printer.body(entry)
    }

    /// Writes a function as it was, but for its comments and the line breaks in its signature.
    pub(super) fn copy_function(&mut self, text: FunctionText) {
        copy_line(self.source, text.signature, false, self.out);
        let mut rest = Span { start: text.signature.end, end: text.whole.end };
        if let Some(body) = text.body.filter(|_| !text.is_generic) {
            self.out.put(b" ");
            rest.start = body.start;
        }
        copy(self.source, rest, self.out);
    }

    /// Calls `visit` with each function that the text of another names.
    pub(super) fn references(
        ir: &Ir,
        source: &[u8],
        scope: ScopeId,
        text: FunctionText,
        visit: &mut dyn FnMut(FunctionId),
    ) {
        let Some(body) = text.body else { return };
        let mut tokens = Tokens::new(source, body);
        while !tokens.peek().is_empty() {
            let Some(first) = tokens.symbol() else { continue };
            let second = if tokens.eat(b":") && tokens.eat(b":") { tokens.symbol() } else { None };
            find(ir, scope, second.and(Some(first)), second.unwrap_or(first)).into_iter().for_each(&mut *visit);
        }
    }

    /// The target for printing: limits do not hold, and a wide `index` is a plain integer whatever the device.
    pub(super) fn target(&self, index: Option<u32>) -> Target {
        let mut target = index.map_or_else(Target::fallback, |index| self.ir.targets.at(index));
        target.limits = Default::default();
        if self.flags.has(WIDE_INDEX) {
            target.add_capability(crate::Capability::Int64);
        }
        target
    }
}

fn find(ir: &Ir, from: ScopeId, scope: Option<&[u8]>, name: &[u8]) -> Option<FunctionId> {
    let scope = if let Some(scope) = scope { Some(ir.names.find(scope)?) } else { None };
    ir.find_function(from, Reference { scope, name: ir.names.find(name)? })
}

fn declared_type(
    converter: Converter,
    function: &Function,
    types: &mut Types,
    members: &mut Pool<Member>,
) -> Result<Ty> {
    let list = |list| converter.ir.type_lists.list(list).iter().copied();
    types.clear();
    members.clear();
    for input in list(function.inputs) {
        members.push(Member { ty: converter.signature(types, input)?, offset: 0 })?;
    }
    let result = list(function.results).next().map(|result| converter.signature(types, result)).transpose()?;
    types.function(result.unwrap_or_default(), members)
}

/// All of a function that comes before its body.
struct Header<'h> {
    ir: &'h Ir,
    source: &'h [u8],
    function: &'h Function,
    text: &'h FunctionText,
    style: Style,
    is_opencl: bool,
}

impl Header<'_> {
    fn visibility(&self) -> Option<&'static str> {
        match self.function.visibility {
            Visibility::Public => None,
            Visibility::Private => Some("private"),
            Visibility::Nested => Some("nested"),
        }
    }

    fn kept(&self, kept: Kept, out: &mut Buffer) {
        let function = self.function;
        out.put(if function.is_gpu { b"gpu.func " } else { b"func.func " });
        self.visibility().iter().for_each(|visibility| write(out, "{} ", &[visibility]));
        if !self.text.is_generic {
            return copy_line(self.source, after_keyword(function, self.text), true, out);
        }
        write(out, "{}(", &[&Symbol::plain(self.ir.name(function.name))]);
        for (n, &ty) in kept.inputs.iter().enumerate() {
            write(out, if n == 0 { "%arg{}: " } else { ", %arg{}: " }, &[&n]);
            out.put(kept.text.list(ty));
        }
        for (n, &ty) in kept.results.iter().enumerate() {
            out.put(if n == 0 { b") -> (" } else { b", " });
            out.put(kept.text.list(ty));
        }
        out.put(if function.is_gpu && function.is_kernel { b") kernel" } else { b")" });
        let mut dictionary = Dictionary { out, opening: " attributes {" };
        self.entry_point_abi(&mut dictionary);
        dictionary.close();
    }

    fn spirv(&self, types: &Types, ty: Ty, written: &mut Pool<Parameter>, out: &mut Buffer) -> Result {
        let (function, mut attributes) = (self.function, Span::NONE);
        let TyData::Function { result, parameters: converted } = types.data(ty) else { return Ok(()) };
        written.clear();
        if !self.text.is_generic {
            attributes =
                parameters(self.source, after_keyword(function, self.text), &mut |parameter| written.push(parameter))?;
        }
        write(out, "spirv.func {}(", &[&Symbol::plain(self.ir.name(function.name))]);
        for (n, parameter) in (0..u32::MAX).zip(types.members(converted)) {
            out.put(if n == 0 { b"" } else { b", " });
            write(out, if self.text.body.is_none() { "" } else { "%arg{}: " }, &[&n]);
            types.spell(parameter.ty).show(out);
            let mut dictionary = Dictionary { out, opening: " {" };
            // The generic form has none that are written beside the argument.
            let own = written.get(n as usize).map_or(Span::NONE, |parameter| parameter.attributes);
            let has_abi = dictionary.copy(self.source, own, b"spirv.interface_var_abi");
            if self.style == Style::InModule && function.is_kernel && !self.is_opencl && !has_abi {
                let abi = self.ir.argument_abis.list(function.argument_abis).iter().find(|abi| abi.argument == n);
                let (set, binding) = abi.map_or((0, n), |abi| (abi.set, abi.binding));
                let is_scalar = parameter.ty.kind() != Kind::Other && parameter.ty.lanes() == 1;
                let class = if is_scalar { ", StorageBuffer" } else { "" };
                dictionary
                    .add("spirv.interface_var_abi = #spirv.interface_var_abi<({}, {}){}>", &[&set, &binding, &class]);
            }
            let is_address = matches!(types.data(parameter.ty), TyData::Pointer { class: PhysicalStorageBuffer, .. });
            if is_address && !names(self.source, own, b"spirv.decoration") {
                dictionary.add("spirv.decoration = #spirv.decoration<Aliased>", &[]);
            }
            dictionary.close();
        }
        write(out, if result == Ty::VOID { ") \"None\"" } else { ") -> {} \"None\"" }, &[&types.spell(result)]);
        let mut dictionary = Dictionary { out, opening: " attributes {" };
        if !dictionary.copy(self.source, attributes, b"spirv.entry_point_abi") {
            self.entry_point_abi(&mut dictionary);
        }
        if let Some(visibility) = self.visibility().filter(|_| !names(self.source, attributes, b"sym_visibility")) {
            dictionary.add("sym_visibility = \"{}\"", &[&visibility]);
        }
        dictionary.close();
        Ok(())
    }

    fn entry_point_abi(&self, dictionary: &mut Dictionary) {
        if let (true, Some([x, y, z])) = (self.function.is_kernel, self.function.workgroup_size) {
            dictionary
                .add("spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [{}, {}, {}]>", &[&x, &y, &z]);
        }
    }
}

fn names(source: &[u8], attributes: Span, name: &[u8]) -> bool {
    Tokens::new(source, attributes).any(|token| token == name)
}

/// Attributes that are being written. Without any, there are no braces.
struct Dictionary<'d> {
    out: &'d mut Buffer,
    opening: &'static str,
}

impl Dictionary<'_> {
    const OPEN: &'static str = ", ";

    fn add(&mut self, template: &str, arguments: &[&dyn Show]) {
        core::mem::replace(&mut self.opening, Self::OPEN).show(self.out);
        write(self.out, template, arguments);
    }

    /// Adds attributes of the source, and says whether `name` is among them.
    fn copy(&mut self, source: &[u8], attributes: Span, name: &[u8]) -> bool {
        if !Tokens::new(source, attributes).peek().is_empty() {
            self.add("", &[]);
            copy_line(source, attributes, false, self.out);
        }
        names(source, attributes, name)
    }

    fn close(self) {
        self.out.put(if self.opening == Self::OPEN { b"}" } else { b"" });
    }
}
