//! Code that does not become IR: it is stepped over token by token, with an eye on the sizes of its launches.

use super::attribute::AttributeParser;
use super::names::NameTable;
use super::older;
use crate::base::{List, Pool, Result, Span, pools, utf8};
use crate::ir::{Launch, ScopeId, Symbol};

/// What a `{` outside any function's IR opens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opens {
    Module { is_generic: bool },
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Brace {
    pub span: Span,
    pub opens: Opens,
    /// The mark of the constants that are defined inside it.
    constants: u32,
}

pools! {
    pub(super) struct Scratch {
        pub braces: Pool<Brace>,
        pub launches: Pool<Launch>,
        constants: NameTable<u64>,
    }
}

pub(super) struct HostScanner<'a, 's> {
    pub parser: AttributeParser<'a, 's>,
    pub scratch: &'a mut Scratch,
    pub scope: ScopeId,
}

impl HostScanner<'_, '_> {
    pub fn open_brace(&mut self, opens: Opens) -> Result {
        let lexer = &mut *self.parser.lexer;
        lexer.check_depth(self.scratch.braces.len() + 1)?;
        let brace = Brace { span: lexer.token(), opens, constants: self.scratch.constants.mark() };
        lexer.expect(b'{')?;
        self.scratch.braces.push(brace)
    }

    pub fn close_brace(&mut self) -> Result {
        let brace = self.scratch.braces.pop().ok_or_else(|| self.parser.lexer.expected(&"an operation"))?;
        self.scratch.constants.leave(brace.constants);
        self.parser.lexer.expect(b'}')
    }

    /// Steps over the body of a function that could not be read.
    pub fn region(&mut self) -> Result {
        let depth = self.scratch.braces.len();
        self.open_brace(Opens::Unknown)?;
        while self.scratch.braces.len() > depth {
            self.token()?;
        }
        Ok(())
    }

    /// Steps over one token, and takes note if it starts a constant or a launch.
    pub fn token(&mut self) -> Result {
        let lexer = &mut *self.parser.lexer;
        match lexer.peek() {
            b'{' => self.open_brace(Opens::Unknown),
            b'}' => self.close_brace(),
            b'g' | b'"' if lexer.eat_word("gpu.launch_func") || lexer.eat_word("\"gpu.launch_func\"") => {
                let launch = self.look_ahead(Self::launch)?;
                launch.map_or(Ok(()), |launch| self.scratch.launches.push(launch))
            }
            b'"' => {
                let (span, name) = (lexer.token(), lexer.raw_string()?);
                // Only the name of an operation in the generic form has its operands next.
                if lexer.peek() == b'(' { self.parser.ir.note_unread(name, span) } else { Ok(()) }
            }
            _ if lexer.rest().is_empty() => Err(lexer.expected_text(b"}")),
            ..=b' ' | 0x7f.. => Err(lexer.expected(&"MLIR")),
            first => {
                let (name, text) = (lexer.token(), lexer.take_token());
                // The name of an attribute has its value next.
                if lexer.peek() != b'=' {
                    self.parser.ir.note_unread(text, name)?;
                }
                if first == b'%'
                    && lexer.eat(b'=')
                    && let Some(Some(value)) = self.look_ahead(Self::constant)?
                {
                    self.scratch.constants.define(self.parser.lexer, name, value, u32::MAX)?;
                }
                Ok(())
            }
        }
    }

    /// What `read` makes of the text that comes next, unless it refuses that. The text is not taken.
    fn look_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let (start, outcome) = (self.parser.lexer.position(), read(self));
        self.parser.lexer.restore(start);
        self.parser.lexer.reporter.tolerate(outcome)
    }

    /// Takes the start of an operation, and gives its value if it is a constant integer that is not negative.
    fn constant(&mut self) -> Result<Option<u64>> {
        let lexer = &mut *self.parser.lexer;
        let name = utf8(match lexer.take_token() {
            [b'"', name @ .., b'"'] => name,
            name => name,
        });
        if !matches!(name, "arith.constant" | "index.constant" | "llvm.mlir.constant" | "constant" | "std.constant") {
            return Ok(None);
        }
        // These come before the number in one form or another.
        for filler in &["(", ")", "<", "{", "value", "="] {
            lexer.eat_word(filler);
        }
        lexer.peek().is_ascii_digit().then(|| lexer.digits(true)).transpose()
    }

    fn launch(&mut self) -> Result<Launch> {
        if self.parser.lexer.peek() == b'(' { self.generic_launch() } else { self.custom_launch() }
    }

    fn custom_launch(&mut self) -> Result<Launch> {
        let lexer = &mut *self.parser.lexer;
        lexer.eat_word("async");
        lexer.skip_optional_bracket(b'[')?;
        lexer.skip_optional_bracket(b'<')?;
        let (kernel, lexer) = (self.parser.symbol()?, &mut *self.parser.lexer);
        if lexer.eat_word("clusters") {
            lexer.expect_word("in").and_then(|()| lexer.skip())?;
        }
        lexer.expect_words(&["blocks", "in"]).and_then(|()| lexer.skip())?;
        lexer.expect_words(&["threads", "in"])?;
        let workgroup_size = Launch::size_of(self.constants_among(0)?);
        self.parser.lexer.skip_annotation()?;
        let bytes = if self.parser.lexer.eat_word("dynamic_shared_memory_size") { self.value()? } else { Some(0) };
        Ok(self.launch_of(kernel, workgroup_size, bytes))
    }

    fn generic_launch(&mut self) -> Result<Launch> {
        /// The places of two operand groups.
        const BLOCK_SIZE_X: usize = 4;
        const SHARED_MEMORY: usize = 10;
        let (operands, mut kernel, mut sizes) = (self.parser.lexer.position(), None, List::default());
        self.parser.lexer.skip()?;
        self.parser.lexer.eat(b'<');
        let mut entries = self.parser.lexer.list(b'{')?;
        while let Some(name) = self.parser.lexer.next_key(&mut entries)? {
            match older::attribute(name) {
                "kernel" => kernel = Some(self.parser.symbol()?),
                "operandSegmentSizes" => sizes = self.parser.integers()?,
                _ => self.parser.lexer.skip_value(&entries)?,
            }
        }
        let kernel = kernel.ok_or_else(|| self.parser.lexer.expected(&"a kernel"))?;
        let sizes = self.parser.ir.ints.list(sizes);
        let before = |group| sizes.iter().take(group).fold(0usize, |sum, &size| sum.saturating_add(size as usize));
        let block_size = before(BLOCK_SIZE_X).max(3);
        let shared_memory = (sizes.get(SHARED_MEMORY) == Some(&1)).then(|| before(SHARED_MEMORY));
        self.parser.lexer.restore(operands);
        let workgroup_size = Launch::size_of(self.constants_among(block_size)?);
        self.parser.lexer.restore(operands);
        let [bytes, ..] = shared_memory.map_or(Ok([Some(0); 3]), |skip| self.constants_among(skip))?;
        Ok(self.launch_of(kernel, workgroup_size, bytes))
    }

    fn launch_of(&self, kernel: Symbol, workgroup_size: Option<[u32; 3]>, bytes: Option<u64>) -> Launch {
        Launch {
            scope: self.scope,
            kernel,
            workgroup_size,
            shared_memory: bytes.and_then(|bytes| bytes.try_into().ok()),
        }
    }

    /// Takes a value, and gives the constant that it is.
    fn value(&mut self) -> Result<Option<u64>> {
        let name = self.parser.lexer.value_use()?.name;
        Ok(self.scratch.constants.find(self.parser.lexer, name, 0).map(|(value, _)| value))
    }

    /// Takes values in parentheses, and gives the constants that the three after the first `skip` are.
    fn constants_among(&mut self, skip: usize) -> Result<[Option<u64>; 3]> {
        let (mut items, mut constants, mut position) = (self.parser.lexer.list(b'(')?, [None; 3], 0usize);
        while self.parser.lexer.next_item(&mut items)? {
            let value = self.value()?;
            if let Some(constant) = position.checked_sub(skip).and_then(|n| constants.get_mut(n)) {
                *constant = value;
            }
            position += 1;
        }
        Ok(constants)
    }
}
