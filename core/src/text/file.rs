//! The outer structure of a file: aliases, modules, and the host code between them.

use super::environment::spirv_name;
use super::{Parser, suggest};
use crate::base::{Result, Span, fail, utf8};
use crate::ir::{FunctionId, Scope, ScopeId};

/// The operations that give a file its structure.
const STRUCTURE: &str = "gpu.func func.func gpu.module builtin.module module memref.global";

impl Parser<'_> {
    pub fn file(&mut self) -> Result {
        // Where an operation that is not known ends cannot be told, so after one anything may come.
        let mut in_host_code = false;
        while !self.rest().is_empty() {
            let is_known = self.structure()?;
            if !is_known && !in_host_code {
                self.check_start_of_operation()?;
            }
            if !is_known {
                self.host_token()?;
            }
            in_host_code = !is_known || self.scratch.braces.last().is_some_and(|brace| brace.module == ScopeId::NONE);
        }
        if let Some(brace) = self.scratch.braces.last() {
            return fail!(self.reporter.on(brace.span), Syntax, "this `{` is never closed");
        }
        self.inherit_targets();
        self.apply_launches()
    }

    /// Takes what comes next if it is known, or the head of it if that is a module.
    fn structure(&mut self) -> Result<bool> {
        let (keyword, behind, is_outermost) = (self.token(), self.behind, self.scratch.braces.is_empty());
        let name = match self.text(keyword) {
            [b'"', name @ .., b'"'] | name => utf8(name),
        };
        match self.peek() {
            b'{' if self.rest().starts_with(b"{-#") => return self.metadata().map(|()| true),
            b'}' if self.scratch.braces.last().is_some_and(|brace| brace.module != ScopeId::NONE) => {
                return self.close_module().map(|()| true);
            }
            b'#' | b'!' if is_outermost => return self.alias_definition(),
            _ => self.take(keyword.len() as usize),
        }
        // The same words may be names of attributes or strings in host code.
        let is_generic = name.len() < keyword.len() as usize;
        let is_operation = match self.peek() {
            next if is_generic => next == b'(',
            b'@' | b'{' => true,
            b'=' | b',' | b'}' => false,
            _ => {
                name.as_bytes().contains(&b'.')
                    || matches!(utf8(self.peek_word()), "attributes" | "private" | "public" | "nested" | "constant")
                    || self.peek() == b'"'
            }
        };
        match name {
            "gpu.func" | "func.func" | "func" | "builtin.func" if is_operation => {
                self.function(keyword, name == "gpu.func")?
            }
            "gpu.module" | "builtin.module" | "module" if is_operation => {
                self.open_module(keyword, name == "gpu.module", is_generic)?
            }
            "memref.global" | "global_memref" if is_operation && self.global(keyword)? => {}
            _ => {
                self.move_to(keyword.start as usize);
                self.behind = behind;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Refuses what is not the start of an operation of any dialect, or is a slip for one of those that matter.
    fn check_start_of_operation(&self) -> Result {
        let word = self.peek_word();
        if let Some(meant) =
            super::spelling::words(STRUCTURE).find(|&known| known != word && suggest::within(1, word, known))
        {
            return fail!(
                self.reporter.on(self.token()),
                Syntax,
                "unknown operation `{}`{}",
                word,
                suggest::Help::Meant(meant)
            );
        }
        let is_operation = match self.peek() {
            b'%' | b'"' => true,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                word.contains(&b'.') || word == b"global_memref" || super::spelling::any(word).is_some()
            }
            _ => false,
        };
        if is_operation { Ok(()) } else { Err(self.expected(&"an operation")) }
    }

    /// Takes `#name = attribute` or `!name = type`. An attribute is read only where it is needed.
    fn alias_definition(&mut self) -> Result<bool> {
        let (sigil, behind) = (self.peek(), self.behind);
        let name = self.name(sigil)?;
        if !self.eat(b'=') {
            self.move_to(name.span.start as usize);
            self.behind = behind;
            return Ok(false);
        }
        let (first, count) = if sigil == b'!' {
            self.eat_word("type");
            (self.ty()?.0, 0)
        } else if let Some(alias) = self.alias(sigil)? {
            (alias.first, alias.count)
        } else {
            let start = self.at;
            self.skip_attribute()?;
            (start as u32, self.since(start).len())
        };
        self.define_alias(name, first, count).map(|()| true)
    }

    fn open_module(&mut self, keyword: Span, is_gpu: bool, is_generic: bool) -> Result {
        let mut module = Scope { parent: self.scope, is_gpu, span: keyword, ..Scope::default() };
        if is_generic {
            self.follow("( )")?;
            if self.eat(b'<') {
                self.module_attributes(&mut module)?;
                self.expect(b'>')?;
            }
            self.expect(b'(')?;
        } else {
            if is_gpu || self.peek() == b'@' {
                module.name = self.symbol_name()?;
            }
            self.skip_any(b'<')?;
            if self.peek() == b'[' {
                module.target = self.target_list()?;
            }
            if self.eat_word("attributes") {
                self.module_attributes(&mut module)?;
            }
        }
        module.body = self.token();
        self.scope = self.ir.scopes.push(module)?;
        self.open_brace(self.scope, is_generic)?;
        if self.peek() == b'^' { self.follow("_ <( )> :") } else { Ok(()) }
    }

    fn close_module(&mut self) -> Result {
        let (brace, mut module) = (self.close_brace()?, self.ir.scopes.at(self.scope));
        module.body.end = self.behind as u32;
        if brace.is_generic {
            self.expect(b')')?;
            if self.peek() == b'{' {
                self.module_attributes(&mut module)?;
            }
            self.follow(": ( ) -> ( )")?;
        }
        self.skip_location()?;
        module.span.end = self.behind as u32;
        self.ir.scopes.edit(self.scope, |scope| *scope = module);
        self.ir.publish_scope(core::mem::replace(&mut self.scope, module.parent))
    }

    fn module_attributes(&mut self, module: &mut Scope) -> Result {
        self.entries(b'{', &mut |p, name| {
            match (name, spirv_name(name)) {
                ("sym_name", _) => module.name = p.string()?,
                ("targets", _) if module.is_gpu => {
                    p.attribute(&mut |p| p.target_list().map(|target| module.target = target.or(module.target)))?
                }
                (_, Some("target_env")) => module.target = module.target.or(p.add_target()?),
                _ => return Ok(false),
            }
            Ok(true)
        })
    }

    /// Hands targets down. That waits for the end, since the generic form has them after the region.
    fn inherit_targets(&mut self) {
        let (scopes, functions) = (&mut self.ir.scopes, &mut self.ir.functions);
        for id in (0..scopes.next().0).map(ScopeId) {
            let inherited = scopes.at(scopes.at(id).parent).target;
            scopes.edit(id, |scope| scope.target = scope.target.or(inherited));
        }
        for id in (0..functions.next().0).map(FunctionId) {
            functions.edit(id, |function| function.target = function.target.or(scopes.at(function.scope).target));
        }
    }
}
