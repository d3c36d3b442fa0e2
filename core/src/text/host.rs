//! Host code, in any dialect: stepped over token by token, with an eye on the sizes that kernels are launched with.

use super::Parser;
use super::spelling::words;
use crate::base::{Result, Span};
use crate::ir::{FunctionId, ScopeId, Symbol};

/// A `{` outside any function that is lowered.
#[derive(Clone, Copy, Default)]
pub(super) struct Brace {
    pub span: Span,
    /// The module that it opens, if it does.
    pub module: ScopeId,
    pub is_generic: bool,
    /// Where its constants start among the local names.
    pub first_local: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Launch {
    scope: ScopeId,
    kernel: Symbol,
    /// Unless one of its sizes is not a constant.
    size: Option<[u32; 3]>,
}

impl Parser<'_> {
    pub fn open_brace(&mut self, module: ScopeId, is_generic: bool) -> Result {
        self.nest(self.scratch.braces.len() + 1)?;
        let brace = Brace { span: self.token(), module, is_generic, first_local: self.scratch.locals.count() };
        self.expect(b'{')?;
        self.scratch.braces.push(brace)
    }

    pub fn close_brace(&mut self) -> Result<Brace> {
        let brace = self.scratch.braces.pop().ok_or_else(|| self.expected(&"an operation"))?;
        self.scratch.locals.truncate(brace.first_local);
        self.take(1);
        Ok(brace)
    }

    /// Steps over the region of a function that cannot be lowered.
    pub fn host_region(&mut self) -> Result {
        let depth = self.scratch.braces.len();
        self.open_brace(ScopeId::NONE, false)?;
        while self.scratch.braces.len() > depth {
            self.host_token()?;
        }
        Ok(())
    }

    /// Steps over one token, or over as much of a constant or a launch as it starts.
    pub fn host_token(&mut self) -> Result {
        match self.peek() {
            b'{' => self.open_brace(ScopeId::NONE, false),
            b'}' => self.close_brace().map(drop),
            b'%' => self.host_constant(),
            b'g' | b'"' if self.eat_word("gpu.launch_func") || self.eat_word("\"gpu.launch_func\"") => self.launch(),
            b'"' => self.skip(),
            _ if self.rest().is_empty() => Err(self.expected_byte(b'}')),
            ..=b' ' | 0x7f.. => Err(self.expected(&"MLIR")),
            _ => {
                self.take(self.token().len() as usize);
                Ok(())
            }
        }
    }

    fn host_constant(&mut self) -> Result {
        let Some(name) = self.reporter.tolerate(self.name(b'%'))? else { return self.expect(b'%') };
        if !self.eat(b'=') {
            return Ok(());
        }
        let (behind, operation) = (self.behind, self.reporter.tolerate(self.word_or_string(""))?.unwrap_or_default());
        if words("arith.constant index.constant llvm.mlir.constant constant std.constant").any(|name| name == operation)
        {
            for filler in words("( ) < { value =") {
                self.eat_bytes(filler);
            }
            if self.peek().is_ascii_digit()
                && let Some(value) = self.reporter.tolerate(self.small())?
            {
                self.define(name, value, 1, u32::MAX)?;
            }
        }
        self.resume(behind);
        Ok(())
    }

    /// Notes a launch, if it can be made out, and leaves it to be stepped over.
    fn launch(&mut self) -> Result {
        let behind = self.behind;
        let launch = if self.peek() == b'(' { self.generic_launch() } else { self.custom_launch() };
        self.resume(behind);
        self.reporter.tolerate(launch)?.map_or(Ok(()), |launch| self.scratch.launches.push(launch))
    }

    fn custom_launch(&mut self) -> Result<Launch> {
        self.eat_word("async");
        self.skip_any(b'[')?;
        self.skip_any(b'<')?;
        let kernel = self.symbol()?;
        self.follow("<clusters in _> blocks in _ threads in")?;
        Ok(Launch { scope: self.scope, kernel, size: self.constant_sizes(0)? })
    }

    fn generic_launch(&mut self) -> Result<Launch> {
        let (operands, mut kernel, mut dependencies) = (self.at, Symbol::default(), 0);
        self.skip()?;
        self.eat(b'<');
        self.entries(b'{', &mut |p, name| {
            match name {
                "kernel" => kernel = p.symbol()?,
                "operandSegmentSizes" | "operand_segment_sizes" => {
                    dependencies =
                        p.ints(false).map(|sizes| p.ir.ints.list(sizes).first().map_or(0, |&size| size as usize))?;
                }
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        self.seek(operands);
        Ok(Launch { scope: self.scope, kernel, size: self.constant_sizes(dependencies.saturating_add(3))? })
    }

    /// Takes values in parentheses, and gives the three after the first `skip` if they are positive constants.
    fn constant_sizes(&mut self, skip: usize) -> Result<Option<[u32; 3]>> {
        let (mut size, mut position) = ([0; 3], 0usize);
        self.list(b'(', &mut |p| {
            let name = p.value_use()?.name;
            if let Some(extent) = position.checked_sub(skip).and_then(|axis| size.get_mut(axis)) {
                *extent = p.scratch.locals.find(p.source, name, 0).map_or(0, |constant| constant.first);
            }
            position += 1;
            Ok(())
        })?;
        Ok(Some(size).filter(|size| !size.contains(&0)))
    }

    /// Gives each kernel that has no workgroup size the one that all its launches agree on.
    pub fn apply_launches(&mut self) -> Result {
        const UNSEEN: i64 = -1;
        const DISPUTED: i64 = -2;
        // The first launch of each function.
        let (firsts, launches) = (&mut self.scratch.ints, &self.scratch.launches);
        firsts.clear();
        firsts.resize(if launches.is_empty() { 0 } else { self.ir.functions.len() }, UNSEEN)?;
        for (index, launch) in launches.iter().enumerate() {
            let kernel = self.ir.find_function(launch.scope, launch.kernel).unwrap_or_default();
            match firsts.get_mut(kernel.0 as usize) {
                Some(first @ &mut UNSEEN) => *first = index as i64,
                Some(first) if launches.at(*first as u32).size != launch.size => *first = DISPUTED,
                _ => {}
            }
        }
        for (kernel, &first) in firsts.iter().enumerate() {
            let size = launches.at(first as u32).size;
            self.ir
                .functions
                .edit(FunctionId(kernel as u32), |kernel| kernel.workgroup_size = kernel.workgroup_size.or(size));
        }
        Ok(())
    }
}
