//! Functions and globals. One that cannot be read is stepped over, and keeps the reason as its defect.

use super::Parser;
use super::environment::spirv_name;
use super::region::Arguments;
use super::spelling::words;
use crate::base::{Result, Span, fail};
use crate::ir::{AttrData, BlockId, Function, Global, Name, Type, TypeData, Visibility, verify};

impl Parser<'_> {
    /// Takes a function whose operation's name has been taken, and spans `keyword`.
    pub fn function(&mut self, keyword: Span, is_gpu: bool) -> Result {
        let is_generic = self.byte(keyword.start as usize) == b'"';
        let mut function = Function { scope: self.scope, span: keyword, is_gpu, ..Function::default() };
        function.text.is_generic = is_generic;
        self.start_function();
        let (arguments, first_abi, mark) = (self.arguments(), self.ir.argument_abis.count(), self.ir.mark());

        let first_noalias = self.ir.noalias.count();
        let mut outcome =
            if is_generic { self.generic_header(&mut function)? } else { self.custom_header(&mut function)? };
        function.argument_abis = self.ir.argument_abis.since(first_abi);
        function.noalias = self.ir.noalias.since(first_noalias);
        self.in_kernel = function.is_gpu || function.is_kernel || self.ir.scopes.at(self.scope).is_gpu;
        function.text.signature = Span { start: keyword.start, ..function.text.signature };
        let (behind, body) = (self.behind, function.text.body.start as usize);
        if function.text.body != Span::NONE {
            self.seek(body);
            outcome = outcome.and_then(|()| self.verified_body(&mut function, arguments));
        }
        function.defect = self.ir.defer(outcome, &mut self.scratch.bytes, self.reporter)?;
        self.scratch.locals.truncate(self.floor);
        if function.defect.is_some() && function.text.body != Span::NONE {
            self.ir.roll_back(mark);
            function.body = BlockId::NONE;
            self.seek(body);
            // If its braces do not match, the first fault is the likeliest cause.
            if self.reporter.tolerate(self.host_region())?.is_none() {
                return self.ir.check(function.defect, self.reporter);
            }
        }
        if function.text.body != Span::NONE {
            function.text.body.end = self.behind as u32;
        }
        if is_generic {
            self.resume(behind);
        }
        self.skip_location()?;
        function.text.whole = self.since(keyword.start as usize);
        self.ir.add_function(&mut function, &mut self.scratch.bytes, self.reporter)
    }

    pub fn start_function(&mut self) {
        let scratch = &mut *self.scratch;
        (self.floor, self.in_order) = (scratch.locals.count(), true);
        scratch.types.clear();
        scratch.bindings.clear();
        scratch.attrs.clear();
        scratch.frames.clear();
        scratch.forwards.clear();
        scratch.jumps.clear();
    }

    fn verified_body(&mut self, function: &mut Function, arguments: Arguments) -> Result {
        function.body = self.body(arguments)?;
        verify::body(self.ir, function, self.in_order, &mut self.scratch.verifier, self.limits, self.reporter)
    }

    /// Takes all before the body. A fault in it is the inner error, and the outer one if nothing can follow it.
    fn custom_header(&mut self, function: &mut Function) -> Result<Result> {
        function.visibility = self.visibility()?;
        let start = self.at;
        (function.name, function.span) = (self.symbol_name()?, self.since(start));
        let outcome = self.signature(function);
        if let Err(error) = outcome {
            self.resume(function.span.end as usize);
            let defect = self.ir.defer(Err(error), &mut self.scratch.bytes, self.reporter)?;
            let recovered = self.skip_signature(function);
            let outcome = self.ir.check(defect, self.reporter);
            recovered.or(outcome)?;
        }
        function.text.signature.end = self.behind as u32;
        if self.has_body() {
            function.text.body = self.token();
        }
        Ok(outcome)
    }

    fn has_body(&self) -> bool {
        self.peek() == b'{' && !self.rest().starts_with(b"{-#")
    }

    fn visibility(&mut self) -> Result<Visibility> {
        let all = [("private", Visibility::Private), ("nested", Visibility::Nested), ("public", Visibility::Public)];
        let is_quoted = self.peek() == b'"';
        let word = if is_quoted { self.raw_string()? } else { self.word() };
        let found = all.into_iter().find(|(name, _)| name.as_bytes() == word);
        if found.is_none() && !is_quoted {
            self.seek(self.behind - word.len());
        }
        Ok(found.map(|(_, visibility)| visibility).unwrap_or_default())
    }

    fn signature(&mut self, function: &mut Function) -> Result {
        let mut argument = |p: &mut Self| {
            let index = p.scratch.types.count();
            if p.peek() == b'%' { p.argument() } else { p.push_type() }?;
            if p.peek() == b'{' {
                p.argument_attributes(index)?;
            }
            p.skip_location()
        };
        self.list(b'(', &mut argument)?;
        let inputs = self.scratch.types.count();
        function.inputs = self.ir.type_lists.intern(&self.scratch.types)?;
        if self.eat_word("->") {
            let mut result = |p: &mut Self| p.push_type().and_then(|()| p.skip_any(b'{'));
            if self.peek() == b'(' { self.list(b'(', &mut result) } else { self.push_type() }?;
        }
        (function.results, function.has_signature) = (self.intern_types(inputs)?, true);
        if function.is_gpu {
            if self.eat_word("workgroup") {
                self.list(b'(', &mut argument)?;
            }
            function.workgroup_attributions = self.scratch.types.count() - inputs;
            if self.eat_word("private") {
                self.list(b'(', &mut argument)?;
            }
            function.is_kernel = self.eat_word("kernel");
        }
        if self.eat_word("attributes") {
            self.function_attributes(function)?;
        }
        // Only a `func.func` can be a declaration, and what follows one is an operation, which has a dot in its name.
        let word = self.peek_word();
        let is_stray = !word.is_empty()
            && !word.contains(&b'.')
            && !words("func module loc global_memref").any(|known| known == word);
        if !self.has_body() && (function.is_gpu || is_stray) {
            return Err(self.expected(&"the function's body"));
        }
        Ok(())
    }

    /// Steps over a signature that has a fault, and notes whether it is a kernel's.
    fn skip_signature(&mut self, function: &mut Function) -> Result {
        loop {
            let word = self.peek_word();
            if self.peek() == b'{' || self.peek() == b'}' || word.contains(&b'.') {
                return Ok(());
            }
            self.skip()?;
            function.is_kernel |= word == b"kernel";
            if word == b"attributes" {
                let start = self.at;
                self.skip()?;
                let mut names = self.text(self.since(start)).split(|&byte| byte == b'.');
                function.is_kernel |=
                    names.any(|name| name.starts_with(b"entry_point_abi") || name.starts_with(b"kernel"));
            }
        }
    }

    pub fn function_attributes(&mut self, function: &mut Function) -> Result {
        self.entries(b'{', &mut |p, name| {
            let start = p.at;
            match (name, spirv_name(name)) {
                (_, Some("entry_point_abi")) => p.entry_point_abi(function)?,
                (_, Some("target_env")) => function.target = p.add_target()?,
                ("known_block_size" | "gpu.known_block_size", _) => {
                    function.workgroup_size = function.workgroup_size.or(p.extents()?)
                }
                ("gpu.kernel" | "kernel", _) => {
                    function.is_kernel |= function.is_gpu;
                    return Ok(false);
                }
                ("sym_visibility", _) => function.visibility = p.visibility()?,
                _ if !function.text.is_generic => return Ok(false),
                ("sym_name", _) => (function.name, function.span) = (p.string()?, p.since(start)),
                ("function_type" | "type", _) => {
                    let ty = p.ty()?;
                    if let TypeData::Function { inputs, results } = p.ir.ty(ty) {
                        (function.inputs, function.results, function.has_signature) = (inputs, results, true);
                    }
                }
                ("workgroup_attributions", _) => {
                    function.workgroup_attributions = p.small()?;
                    p.skip_annotation()?;
                }
                ("arg_attrs", _) => {
                    let mut arguments = 0..u32::MAX;
                    p.list(b'[', &mut |p| p.attribute(&mut |p| p.argument_attributes(arguments.next().unwrap_or(0))))?;
                }
                _ => return Ok(false),
            }
            Ok(true)
        })
    }

    /// Takes the whole generic form but for the inside of the body, since attributes that it needs come after it.
    fn generic_header(&mut self, function: &mut Function) -> Result<Result> {
        let mut defect = None;
        let mut attributes = |p: &mut Self, function: &mut Function| {
            let start = p.at;
            let outcome = p.function_attributes(function);
            if outcome.is_err() {
                // Whether it is a kernel may be unknown, and the fault must not pass unseen.
                function.is_kernel |= function.is_gpu;
                defect = defect.or(p.ir.defer(outcome, &mut p.scratch.bytes, p.reporter)?);
                p.seek(start);
                return p.skip_bracket(b'{');
            }
            Ok(())
        };
        self.follow("( )")?;
        if self.eat(b'<') {
            attributes(self, function)?;
            self.expect(b'>')?;
        }
        function.text.signature.end = self.behind as u32;
        self.expect(b'(')?;
        let open = self.token();
        if !(self.eat(b'{') && self.eat(b'}')) {
            function.text.body = open;
            self.seek(open.start as usize);
            self.skip_bracket(b'{')?;
        }
        self.expect(b')')?;
        if self.peek() == b'{' {
            attributes(self, function)?;
        }
        self.follow(": ( ) -> ( )")?;
        if defect.is_none() && (!function.has_signature || function.name == Name::default()) {
            return fail!(
                self.reporter.on(function.span),
                Invalid,
                "a function needs the attributes `sym_name` and `function_type`"
            );
        }
        Ok(self.ir.check(defect, self.reporter))
    }

    /// Takes a `memref.global`. After a fault, the rest of it is left to be stepped over as host code.
    pub fn global(&mut self, keyword: Span) -> Result<bool> {
        let mut global = Global { scope: self.scope, span: keyword, ..Global::default() };
        let outcome = if self.byte(keyword.start as usize) == b'"' {
            self.generic_global(&mut global)
        } else {
            self.custom_global(&mut global)
        };
        let outcome = outcome.and_then(|()| self.skip_location());
        if global.name == Name::default() {
            outcome?;
        }
        global.defect = self.ir.defer(outcome, &mut self.scratch.bytes, self.reporter)?;
        if outcome.is_err() {
            self.resume(keyword.end as usize);
        }

        self.ir.add_global(global, &mut self.scratch.bytes, self.reporter).map(|()| outcome.is_ok())
    }

    fn custom_global(&mut self, global: &mut Global) -> Result {
        self.visibility()?;
        self.eat_word("constant");
        let start = self.at;
        (global.name, global.span) = (self.symbol_name()?, self.since(start));
        self.expect(b':')?;
        self.global_type(global)?;
        if self.eat(b'=') {
            self.initial_value(global)?;
        }
        if self.has_body() { self.skip() } else { Ok(()) }
    }

    fn generic_global(&mut self, global: &mut Global) -> Result {
        // The initial value may come before the name and the type.
        let mut initial = None;
        self.follow("( )")?;
        let has_properties = self.eat(b'<');
        self.entries(b'{', &mut |p, name| {
            let start = p.at;
            match name {
                "sym_name" => (global.name, global.span) = (p.string()?, p.since(start)),
                "type" => p.global_type(global)?,
                _ => {
                    initial = initial.or((name == "initial_value").then_some(start));
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        if has_properties {
            self.expect(b'>').and_then(|()| self.skip_any(b'{'))?;
        }
        self.follow(": ( ) -> ( )")?;
        if global.ty == Type::NONE {
            return fail!(self.reporter.on(global.span), Invalid, "a global needs the attribute `type`");
        }
        let behind = self.behind;
        if let Some(start) = initial {
            self.seek(start);
            self.initial_value(global)?;
        }
        self.resume(behind);
        Ok(())
    }

    fn global_type(&mut self, global: &mut Global) -> Result {
        let (start, ty) = (self.at, self.ty()?);
        if self.ir.memref(ty).is_none() || self.ir.shape(ty).iter().any(|&size| size < 0) {
            return fail!(self.reporter.on(self.since(start)), Invalid, "a global must be a memref of static shape");
        }
        global.ty = ty;
        Ok(())
    }

    fn initial_value(&mut self, global: &mut Global) -> Result {
        let (start, memref, mut data) = (self.at, self.ir.memref(global.ty).unwrap_or_default(), AttrData::Unit);
        if !(matches!(self.peek(), b',' | b'}') || self.eat_word("uninitialized") || self.eat_word("unit")) {
            let tensor = self.ir.intern_type(TypeData::Tensor { shape: memref.shape, element: memref.element })?;
            let mut ty = tensor;
            self.attribute(&mut |p| p.elements(Some(tensor)).map(|read| (data, ty) = read))?;
            if ty != tensor {
                return fail!(
                    self.reporter.on(self.since(start)),
                    Invalid,
                    "expected an initial value of `{}`",
                    self.ir.spell(tensor)
                );
            }
        }
        self.ir.intern_attr(data).map(|initial| global.initial = Some(initial))
    }
}
