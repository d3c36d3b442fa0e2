//! The outer structure of a file: aliases, modules, and the code in other dialects between them.

use super::aliases::Aliases;
use super::attribute::AttributeParser;
use super::environment::module_attributes;
use super::function::FunctionParser;
use super::header::{FunctionText, expect_no_values};
use super::host::{self, HostScanner, Opens};
use super::lexer::Lexer;
use super::older;
use super::operation::{self, OpParser};
use super::suggest::{self, Help};
use super::{body, environment, global};
use crate::base::{Arena, Result, Span, fail, pools, utf8};
use crate::ir::{Builder, FunctionId, Scope, ScopeId};

/// The operations that give a file its structure.
const STRUCTURE: [&str; 6] = ["gpu.func", "func.func", "gpu.module", "builtin.module", "module", "memref.global"];

pools! {
    /// Where the program's modules and functions are in the source, for tools that edit the text.
    pub(crate) struct Outline {
        /// Each whole operation, with its location.
        pub modules: Arena<ScopeId, Span>,
        pub functions: Arena<FunctionId, FunctionText>,
    }
}

pools! {
    pub(super) struct Scratch {
        pub aliases: Aliases,
        pub operation: operation::Scratch,
        body: body::Scratch,
        host: host::Scratch,
    }
}

pub(super) struct FileParser<'a, 's> {
    pub lexer: Lexer<'s>,
    pub builder: Builder<'s>,
    pub scratch: &'a mut Scratch,
    pub outline: &'a mut Outline,
    pub scope: ScopeId,
}

impl<'s> FileParser<'_, 's> {
    pub fn file(&mut self) -> Result {
        self.outline.modules.push(Span::NONE)?;
        // Where an operation that is not known ends cannot be told, so after one anything may come.
        let mut in_unknown_code = false;
        while !self.lexer.rest().is_empty() {
            let is_known = self.structure()?;
            if !is_known && !in_unknown_code {
                self.check_start_of_operation()?;
            }
            if !is_known {
                self.host().token()?;
            }
            in_unknown_code = !is_known || self.innermost() == Some(Opens::Unknown);
        }
        if let Some(brace) = self.scratch.host.braces.last() {
            return fail!(self.lexer.reporter.on(brace.span), Syntax, "this `{` is never closed");
        }
        self.scratch.host.launches.iter().try_for_each(|&launch| self.builder.note_launch(launch))?;
        self.scratch.operation.locations.resolve(&mut self.lexer, &self.scratch.aliases, self.builder.ir)?;
        self.builder.end_program()
    }

    fn attributes(&mut self) -> AttributeParser<'_, 's> {
        self.host().parser
    }

    fn host(&mut self) -> HostScanner<'_, 's> {
        let Scratch { aliases, operation, host, .. } = self.scratch;
        let parser = AttributeParser {
            lexer: &mut self.lexer,
            aliases,
            ir: self.builder.ir,
            scratch: &mut operation.attributes,
        };
        HostScanner { parser, scratch: host, scope: self.scope }
    }

    fn innermost(&self) -> Option<Opens> {
        self.scratch.host.braces.last().map(|brace| brace.opens)
    }

    /// Takes what comes next if it is known, or the head of it if that is a module. Says whether it did.
    fn structure(&mut self) -> Result<bool> {
        let start = self.lexer.position();
        let is_known = match (self.lexer.peek(), self.innermost()) {
            (b'{', _) if self.lexer.rest().starts_with(b"{-#") => {
                self.attributes().constants().file_metadata().map(|()| true)
            }
            (b'}', Some(Opens::Module { is_generic })) => self.close_module(is_generic).map(|()| true),
            (b'#' | b'!', None) => self.alias_definition(),
            _ => self.symbol_definition(),
        }?;
        if !is_known {
            self.lexer.restore(start);
        }
        Ok(is_known)
    }

    /// Takes a function, a global or the head of a module, and says whether it was one.
    fn symbol_definition(&mut self) -> Result<bool> {
        let (keyword, token) = (self.lexer.token(), self.lexer.take_token());
        let (name, is_generic) = match token {
            [b'"', name @ .., b'"'] => (name, true),
            name => (name, false),
        };
        // The same words may be names of attributes or strings in other dialects.
        let is_operation = match self.lexer.peek() {
            next if is_generic => next == b'(',
            b'@' | b'{' | b'"' => true,
            b'=' | b',' | b'}' => false,
            _ => {
                name.contains(&b'.')
                    || matches!(
                        utf8(self.lexer.peek_word()),
                        "attributes" | "private" | "public" | "nested" | "constant"
                    )
            }
        };
        match utf8(name) {
            _ if !is_operation => Ok(false),
            name @ ("gpu.func" | "func.func" | "func" | "builtin.func") => {
                let Scratch { aliases, operation, body, host } = self.scratch;
                let parser = OpParser::new(&mut self.lexer, aliases, &mut self.builder, operation);
                let mut parser = FunctionParser { parser, body, host, scope: self.scope };
                self.outline.functions.push(parser.function(keyword, name == "gpu.func", is_generic)?).map(|_| true)
            }
            name @ ("gpu.module" | "builtin.module" | "module") => {
                self.open_module(keyword, name == "gpu.module", is_generic).map(|()| true)
            }
            "memref.global" | "global_memref" => {
                let (aliases, operation) = (&self.scratch.aliases, &mut self.scratch.operation);
                let operation::Scratch { attributes: scratch, locations, .. } = operation;
                let mut parser = AttributeParser { lexer: &mut self.lexer, aliases, ir: self.builder.ir, scratch };
                global::parse(&mut parser, locations, self.scope, keyword, is_generic)
            }
            _ => Ok(false),
        }
    }

    /// Refuses what is not the start of an operation of any dialect, or is a slip for one of those that matter.
    fn check_start_of_operation(&self) -> Result {
        let (lexer, word) = (&self.lexer, self.lexer.peek_word());
        let mut known = STRUCTURE.into_iter().map(str::as_bytes);
        if let Some(meant) = known.find(|&known| known != word && suggest::within(1, word, known)) {
            return fail!(
                lexer.reporter.on(lexer.token()),
                Syntax,
                "unknown operation `{}`{}",
                word,
                Help::Meant(meant)
            );
        }
        let is_operation = match lexer.peek() {
            b'%' | b'"' => true,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                word.contains(&b'.') || utf8(word) == "global_memref" || older::operation(word).is_some()
            }
            _ => false,
        };
        if is_operation { Ok(()) } else { Err(lexer.expected(&"an operation")) }
    }

    /// Takes `#name = attribute` or `!name = type`, and says whether it was that.
    fn alias_definition(&mut self) -> Result<bool> {
        let sigil = self.lexer.peek();
        let name = self.lexer.name(sigil)?;
        if !self.lexer.eat(b'=') {
            return Ok(false);
        } else if sigil == b'!' {
            self.lexer.eat_word("type");
            let ty = self.attributes().types().ty()?;
            return self.scratch.aliases.types.define(&self.lexer, name, ty, 0).map(|()| true);
        }
        let start = self.lexer.offset();
        let text = match self.scratch.aliases.attribute(&mut self.lexer)? {
            Some(text) => text,
            None => self.lexer.skip_attribute().map(|()| self.lexer.since(start))?,
        };
        self.scratch.aliases.attributes.define(&self.lexer, name, text, 0).map(|()| true)
    }

    fn open_module(&mut self, keyword: Span, is_gpu: bool, is_generic: bool) -> Result {
        let mut module = Scope { parent: self.scope, is_gpu, ..Scope::default() };
        let parser = &mut self.attributes();
        if is_generic { generic_module_head(parser, &mut module) } else { custom_module_head(parser, &mut module) }?;
        self.scope = self.builder.ir.scopes.push(module)?;
        self.outline.modules.push(keyword)?;
        self.host().open_brace(Opens::Module { is_generic })?;
        if self.lexer.peek() == b'^' {
            self.lexer.skip()?;
            self.lexer.skip_optional_bracket(b'(')?;
            self.lexer.expect(b':')?;
        }
        Ok(())
    }

    fn close_module(&mut self, is_generic: bool) -> Result {
        self.host().close_brace()?;
        let mut module = self.builder.ir.scopes.at(self.scope);
        if is_generic {
            self.lexer.expect(b')')?;
            if self.lexer.peek() == b'{' {
                module_attributes(&mut self.attributes(), &mut module)?;
            }
            expect_no_values(&mut self.lexer)?;
        }
        self.lexer.skip_location()?;
        self.outline.modules.edit(self.scope, |span| span.end = self.lexer.previous_end());
        self.builder.ir.scopes.edit(self.scope, |scope| *scope = module);
        self.builder.ir.publish_scope(core::mem::replace(&mut self.scope, module.parent))
    }
}

fn generic_module_head(parser: &mut AttributeParser, module: &mut Scope) -> Result {
    parser.lexer.expect_words(&["(", ")"])?;
    if parser.lexer.eat(b'<') {
        module_attributes(parser, module)?;
        parser.lexer.expect(b'>')?;
    }
    parser.lexer.expect(b'(')
}

fn custom_module_head(parser: &mut AttributeParser, module: &mut Scope) -> Result {
    if module.is_gpu || parser.lexer.peek() == b'@' {
        module.name = parser.symbol_name()?;
    }
    parser.lexer.skip_optional_bracket(b'<')?;
    if parser.lexer.peek() == b'[' {
        module.target = environment::target_list(parser)?;
    }
    if parser.lexer.eat_word("attributes") { module_attributes(parser, module) } else { Ok(()) }
}
