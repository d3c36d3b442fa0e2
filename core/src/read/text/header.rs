//! All of a function but its body.

use super::attribute::AttributeParser;
use super::environment;
use super::lexer::Lexer;
use super::older::spirv_name;
use super::operation::OpParser;
use crate::base::{Result, Span, fail, utf8};
use crate::ir::{DefectId, Function, Name, TypeData, Visibility};

/// Where a function is in its source.
#[derive(Clone, Copy, Default)]
pub(crate) struct FunctionText {
    /// The whole operation, with its location.
    pub whole: Span,
    /// From the operation's name to the last token before the body. In the generic form, its properties.
    pub signature: Span,
    /// With the braces. A declaration has none.
    pub body: Option<Span>,
    pub is_generic: bool,
}

/// Reads into a function. A fault that can be stepped over becomes its defect; any other is an error.
pub(super) struct HeaderParser<'p, 'a, 's> {
    pub parser: &'p mut OpParser<'a, 's>,
    pub function: &'p mut Function,
    pub text: &'p mut FunctionText,
}

impl HeaderParser<'_, '_, '_> {
    /// Takes what follows the operation's name, up to the body. The operation parser is left holding the arguments.
    pub fn custom(&mut self) -> Result {
        self.function.visibility = visibility(self.parser.lexer)?;
        let (start, name) = (self.parser.lexer.offset(), self.parser.attributes().symbol_name()?);
        (self.function.name, self.function.span) = (name, self.parser.lexer.since(start));

        let (after_name, outcome) = (self.parser.lexer.position(), self.signature());
        if let Some(defect) = self.note_fault(outcome)? {
            self.parser.lexer.restore(after_name);
            let reporter = self.parser.lexer.reporter;
            if reporter.tolerate(self.skip_signature())?.is_none() {
                return self.parser.builder.ir.check(Some(defect), reporter);
            }
        }
        let lexer = &*self.parser.lexer;
        self.text.signature.end = lexer.previous_end();
        self.text.body = is_at_body(lexer).then(|| lexer.token());
        Ok(())
    }

    /// Takes the whole generic form and steps over the body, since attributes that it needs may come after it.
    pub fn generic(&mut self) -> Result {
        self.parser.lexer.expect_words(&["(", ")"])?;
        if self.parser.lexer.eat(b'<') {
            self.generic_attributes()?;
            self.parser.lexer.expect(b'>')?;
        }
        let lexer = &mut *self.parser.lexer;
        self.text.signature.end = lexer.previous_end();
        lexer.expect(b'(')?;
        let (open, position) = (lexer.token(), lexer.position());
        if !(lexer.eat(b'{') && lexer.eat(b'}')) {
            self.text.body = Some(open);
            lexer.restore(position);
            lexer.skip_bracket(b'{')?;
        }
        lexer.expect(b')')?;
        if lexer.peek() == b'{' {
            self.generic_attributes()?;
        }
        expect_no_values(self.parser.lexer)?;
        if self.function.defect.is_none() && (!self.function.has_signature || self.function.name == Name::default()) {
            let reporter = self.parser.lexer.reporter.on(self.function.span);
            return fail!(reporter, Invalid, "a function needs the attributes `sym_name` and `function_type`");
        }
        Ok(())
    }

    /// Makes the first fault the function's defect.
    fn note_fault(&mut self, outcome: Result) -> Result<Option<DefectId>> {
        let defect = self.parser.builder.ir.defer(outcome, self.parser.lexer.reporter)?;
        self.function.defect = self.function.defect.or(defect);
        Ok(defect)
    }

    fn generic_attributes(&mut self) -> Result {
        let start = self.parser.lexer.position();
        let outcome = attributes(&mut self.parser.attributes(), self.function, true);
        if self.note_fault(outcome)?.is_none() {
            return Ok(());
        }
        // Whether it is a kernel may be unknown, and the fault must not pass unseen.
        self.function.is_kernel |= self.function.is_gpu;
        self.parser.lexer.restore(start);
        self.parser.lexer.skip_bracket(b'{')
    }

    fn signature(&mut self) -> Result {
        let inputs = self.arguments()?;
        self.function.inputs = self.parser.builder.ir.type_lists.intern(&self.parser.scratch.argument_types)?;
        if self.parser.lexer.eat_word("->") {
            self.results()?;
        }
        let types = &mut self.parser.scratch.argument_types;
        self.function.results = self.parser.builder.ir.type_lists.intern(types.list(types.since(inputs)))?;
        types.truncate(inputs);
        self.function.has_signature = true;

        if self.function.is_gpu {
            if self.parser.lexer.eat_word("workgroup") {
                self.function.workgroup_attributions = self.arguments()?;
            }
            if self.parser.lexer.eat_word("private") {
                self.arguments()?;
            }
            self.function.is_kernel = self.parser.lexer.eat_word("kernel");
        }
        if self.parser.lexer.eat_word("attributes") {
            attributes(&mut self.parser.attributes(), self.function, false)?;
        }

        // Only a `func.func` can be a declaration. An operation follows that, and most have a dot in their names.
        let (lexer, word) = (&*self.parser.lexer, self.parser.lexer.peek_word());
        let is_stray = !word.contains(&b'.') && !matches!(utf8(word), "" | "func" | "module" | "loc" | "global_memref");
        if !is_at_body(lexer) && (self.function.is_gpu || is_stray) {
            return Err(lexer.expected(&"the function's body"));
        }
        Ok(())
    }

    /// Takes arguments in parentheses, with or without names, and counts them.
    fn arguments(&mut self) -> Result<u32> {
        let parser = &mut *self.parser;
        let (mut items, first) = (parser.lexer.list(b'(')?, parser.scratch.argument_types.count());
        while parser.lexer.next_item(&mut items)? {
            let index = parser.scratch.argument_types.count();
            if parser.lexer.peek() == b'%' { parser.argument() } else { parser.argument_type() }?;
            if parser.lexer.peek() == b'{' {
                environment::argument_attributes(&mut parser.attributes(), index)?;
            }
            parser.lexer.skip_location()?;
        }
        Ok(parser.scratch.argument_types.count() - first)
    }

    /// Takes the types of the results, and puts them after those of the arguments.
    fn results(&mut self) -> Result {
        let parser = &mut *self.parser;
        if parser.lexer.peek() != b'(' {
            return parser.argument_type();
        }
        let mut items = parser.lexer.list(b'(')?;
        while parser.lexer.next_item(&mut items)? {
            parser.argument_type()?;
            parser.lexer.skip_optional_bracket(b'{')?;
        }
        Ok(())
    }

    /// Steps over a signature that has a fault, and notes whether it is a kernel's.
    fn skip_signature(&mut self) -> Result {
        let lexer = &mut *self.parser.lexer;
        loop {
            let word = lexer.peek_word();
            if matches!(lexer.peek(), b'{' | b'}') || word.contains(&b'.') {
                return Ok(());
            }
            lexer.skip()?;
            self.function.is_kernel |= utf8(word) == "kernel";
            if utf8(word) == "attributes" {
                let start = lexer.offset();
                lexer.skip()?;
                let mut names = lexer.text(lexer.since(start)).split(|&byte| byte == b'.');
                self.function.is_kernel |=
                    names.any(|name| name.starts_with(b"entry_point_abi") || name.starts_with(b"kernel"));
            }
        }
    }
}

/// Whether a `{` comes next that does not start the file's metadata.
pub(super) fn is_at_body(lexer: &Lexer) -> bool {
    lexer.peek() == b'{' && !lexer.rest().starts_with(b"{-#")
}

/// Takes the end of a generic operation that has neither operands nor results.
pub(super) fn expect_no_values(lexer: &mut Lexer) -> Result {
    lexer.expect_words(&[":", "(", ")", "->", "(", ")"])
}

/// Takes a symbol's visibility, bare or in quotes, if it comes next.
pub(super) fn visibility(lexer: &mut Lexer) -> Result<Visibility> {
    let is_bare = matches!(utf8(lexer.peek_word()), "private" | "nested" | "public");
    if !is_bare && lexer.peek() != b'"' {
        return Ok(Visibility::Public);
    }
    Ok(match utf8(lexer.word_or_string("a visibility")?) {
        "private" => Visibility::Private,
        "nested" => Visibility::Nested,
        _ => Visibility::Public,
    })
}

/// Takes a function's dictionary. In the generic form, that also holds its name and signature.
pub(super) fn attributes(parser: &mut AttributeParser, function: &mut Function, is_generic: bool) -> Result {
    let mut entries = parser.lexer.list(b'{')?;
    while let Some(name) = parser.lexer.next_key(&mut entries)? {
        let start = parser.lexer.offset();
        match (name, spirv_name(name)) {
            (_, Some("entry_point_abi")) => environment::entry_point_abi(parser, function)?,
            (_, Some("target_env")) => function.target = Some(environment::add_target(parser)?),
            ("known_block_size" | "gpu.known_block_size", _) => {
                function.workgroup_size = function.workgroup_size.or(environment::extents(parser)?);
            }
            ("gpu.kernel" | "kernel", _) => {
                function.is_kernel |= function.is_gpu;
                parser.lexer.skip_value(&entries)?;
            }
            ("sym_visibility", _) => function.visibility = visibility(parser.lexer)?,
            ("sym_name", _) if is_generic => {
                (function.name, function.span) = (parser.string()?, parser.lexer.since(start))
            }
            ("function_type" | "type", _) if is_generic => {
                let ty = parser.types().ty()?;
                if let TypeData::Function { inputs, results } = parser.ir.ty(ty) {
                    (function.inputs, function.results, function.has_signature) = (inputs, results, true);
                }
            }
            ("workgroup_attributions", _) if is_generic => function.workgroup_attributions = parser.annotated_u32()?,
            ("arg_attrs", _) if is_generic => {
                let (mut items, mut argument) = (parser.lexer.list(b'[')?, 0);
                while parser.lexer.next_item(&mut items)? {
                    parser.through_alias(|parser| environment::argument_attributes(parser, argument))?;
                    argument += 1;
                }
            }
            _ => parser.lexer.skip_value(&entries)?,
        }
    }
    Ok(())
}
