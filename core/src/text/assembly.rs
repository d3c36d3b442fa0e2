//! Functions that arrive call by call. They take the parser's own path, with only their attributes as text.

use super::names::Jump;
use super::region::Frame;
use super::{Parser, Scratch};
use crate::base::{Limits, Reporter, Result, Span, fail};
use crate::ir::{AttrData, BlockId, Function, Ir, Key, OpId, OpKind, Scalar, Type, TypeData, Value, Values, verify};

/// One call's view of a program that is being assembled.
pub(crate) struct Assembler<'p> {
    parser: Parser<'p>,
    progress: &'p mut Progress,
}

/// What lasts from call to call, beside the IR and the parser's stacks.
#[derive(Default)]
pub(crate) struct Progress {
    function: Function,
    last_op: OpId,
}

/// A constant that is given as a number.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Integer(i64),
    Float(f64),
}

impl<'p> Assembler<'p> {
    /// `text` is the call's type or attributes.
    pub fn new(
        text: &'p str,
        ir: &'p mut Ir,
        scratch: &'p mut Scratch,
        progress: &'p mut Progress,
        limits: &'p Limits,
        reporter: &'p Reporter,
    ) -> Result<Self> {
        if ir.scopes.is_empty() {
            ir.start(0)?;
        }
        let mut parser = Parser::new(text.as_bytes(), ir, scratch, limits, reporter)?;
        parser.last_op = progress.last_op;
        Ok(Self { parser, progress })
    }

    fn misuse<T>(&self, message: &str) -> Result<T> {
        fail!(self.parser.reporter.on(Span::NONE), Usage, message)
    }

    /// The innermost open operation or function, which must be in a block if `in_block`.
    fn innermost(&self, in_block: bool) -> Result<Frame> {
        match self.parser.scratch.frames.last() {
            None => self.misuse("no function is open"),
            Some(frame) if in_block && frame.entry == BlockId::NONE => {
                self.misuse("the open operation has no region yet")
            }
            Some(&frame) => Ok(frame),
        }
    }

    pub fn ty(&mut self) -> Result<Type> {
        let first = self.parser.scratch.types.count();
        let ty = self.parser.ty().and_then(|ty| self.parser.expect_end().map(|()| ty));
        self.parser.scratch.types.truncate(first);
        ty
    }

    /// Opens a function, which is a kernel if it has no list of results, and gives its arguments.
    pub fn function(&mut self, name: &str, inputs: &[Type], results: Option<&[Type]>) -> Result<Values> {
        if !self.parser.scratch.frames.is_empty() {
            return self.misuse("a function is still open");
        } else if name.is_empty() {
            return self.misuse("a function needs a name");
        }
        let parser = &mut self.parser;
        let (is_kernel, first_abi) = (results.is_none(), parser.ir.argument_abis.count());
        let mut function =
            Function { scope: parser.scope, is_gpu: is_kernel, is_kernel, has_signature: true, ..Function::default() };
        function.text.is_generic = true;
        if parser.peek() == b'{' {
            parser.function_attributes(&mut function)?;
        }
        parser.expect_end()?;
        parser.start_function();
        (function.name, function.span) = (parser.ir.names.intern(name.as_bytes())?, Span::NONE);
        function.inputs = parser.ir.type_lists.intern(inputs)?;
        function.results = parser.ir.type_lists.intern(results.unwrap_or_default())?;
        function.argument_abis = parser.ir.argument_abis.since(first_abi);
        function.body = parser.ir.blocks.next();
        self.progress.function = function;
        parser.scratch.frames.push(Frame::default())?;
        self.begin_block(inputs)
    }

    pub fn constant(&mut self, ty: Type, number: Number) -> Result<Values> {
        self.innermost(true)?;
        let parser = &mut self.parser;
        let lane = if matches!(parser.ir.ty(ty), TypeData::Vector { .. }) { parser.ir.element(ty) } else { ty };
        let bits = match (number, lane.scalar()) {
            (Number::Integer(value), Some(Scalar::Float(_))) => parser.float_bits(value as f64, lane)?,
            (Number::Integer(value), _) => parser.integer_bits(value, lane)?,
            (Number::Float(value), _) => parser.float_bits(value, lane)?,
        };
        let value = if lane == ty { AttrData::Number(bits) } else { parser.splat(bits, lane)? };
        parser.start(OpKind::Constant, Span::NONE);
        parser.set(Key::Value, value)?;
        parser.op.value_type = ty;
        parser.scratch.types.push(ty)?;
        self.finish_leaf()
    }

    /// Adds an operation, or opens it if it has regions. If it is refused, nothing has changed.
    pub fn operation(&mut self, name: &str, operands: &[Value], results: &[Type]) -> Result<Values> {
        self.innermost(true)?;
        let (kind, _) = self.parser.kind_of(name.as_bytes(), Span::NONE)?;
        let (mark, first_jump) = (self.parser.ir.mark(), self.parser.scratch.jumps.count());
        self.parser.start(kind, Span::NONE);
        let outcome = self.add_operation(operands, results);
        if outcome.is_err() {
            let parser = &mut self.parser;
            parser.ir.roll_back(mark);
            parser.scratch.types.truncate(parser.op.first_type);
            parser.scratch.attrs.truncate(parser.op.first_attr);
            parser.scratch.jumps.truncate(first_jump);
        }
        outcome
    }

    fn add_operation(&mut self, operands: &[Value], results: &[Type]) -> Result<Values> {
        let first_value = self.parser.ir.blocks.at(self.progress.function.body).arguments.first;
        if operands.iter().any(|operand| !(first_value..self.parser.ir.values.next()).contains(operand)) {
            return self.misuse("an operand is not a value of the open function");
        }
        let parser = &mut self.parser;
        parser.ir.operands.extend(operands)?;
        parser.scratch.types.extend(results)?;
        if parser.peek() == b'{' {
            parser.entries(b'{', &mut |p, name| match name {
                "successors" if p.op.kind.is_branch() => {
                    p.list(b'[', &mut |p| {
                        let jump = Jump { branch: p.ir.ops.next(), number: p.small()?, ..Jump::default() };
                        p.scratch.jumps.push(jump)
                    })?;
                    Ok(true)
                }
                _ => p.entry(name),
            })?;
        }
        parser.expect_end()?;
        parser.op.is_generic = true;
        if !parser.op.kind.has_regions() || parser.op.combining.is_some() {
            return self.finish_leaf();
        }
        parser.nest(parser.scratch.frames.len() + 1)?;
        let frame = parser.frame()?;
        parser.scratch.frames.push(Frame { first_jump: parser.scratch.jumps.count(), ..frame })?;
        Ok(Values::default())
    }

    fn finish_leaf(&mut self) -> Result<Values> {
        let parser = &mut self.parser;
        parser.finish_leaf()?;
        let op = parser.ir.ops.at(parser.last_op);
        if !op.kind.is_branch() {
            verify::operation(parser.ir, parser.last_op, parser.reporter)?;
        }
        self.progress.last_op = parser.last_op;
        Ok(op.results())
    }

    pub fn region(&mut self, arguments: &[Type]) -> Result<Values> {
        if self.innermost(false)?.id == OpId::NONE {
            return self.misuse("no operation with regions is open");
        }
        let frame = self.end_region()?;
        self.parser.scratch.frames.push(frame)?;
        self.begin_block(arguments)
    }

    pub fn block(&mut self, arguments: &[Type]) -> Result<Values> {
        let frame = self.innermost(true)?;
        self.parser.ir.end_block(&frame.chain, self.parser.last_op);
        self.begin_block(arguments)
    }

    fn begin_block(&mut self, arguments: &[Type]) -> Result<Values> {
        let Some(frame) = self.parser.scratch.frames.last_mut() else { return Ok(Values::default()) };
        let values = self.parser.ir.begin_block(&mut frame.chain, arguments)?;
        (frame.entry, self.progress.last_op) = (frame.entry.min(frame.chain.last), OpId::NONE);
        Ok(values)
    }

    /// Ends the innermost region, if one is open, and takes its frame off the stack.
    fn end_region(&mut self) -> Result<Frame> {
        let (mut frame, parser) = (self.innermost(false)?, &mut self.parser);
        if frame.entry != BlockId::NONE {
            parser.resolve_numbered_jumps(&frame)?;
            parser.implicit_terminator(frame.op.kind, Span::NONE)?;
            parser.ir.end_block(&frame.chain, parser.last_op);
            (frame.chain.region, frame.entry) = (frame.chain.region + 1, BlockId::NONE);
        }
        parser.scratch.frames.pop();
        Ok(frame)
    }

    /// Whether [`Assembler::end`] has something to close.
    pub fn can_end(&self) -> Result {
        self.innermost(false).map(drop)
    }

    /// Closes the innermost operation and gives its results, or closes the function and verifies it.
    pub fn end(&mut self) -> Result<Values> {
        let frame = self.end_region()?;
        let Parser { ir, scratch, limits, reporter, .. } = &mut self.parser;
        if frame.id == OpId::NONE {
            verify::body(ir, &self.progress.function, false, &mut scratch.verifier, limits, reporter)?;
            ir.add_function(&mut self.progress.function, &mut scratch.bytes, reporter)?;
            return Ok(Values::default());
        }
        (self.parser.op, self.progress.last_op) = (frame.op, frame.id);
        self.parser.finish(frame.id, frame.chain.first).map(|()| self.parser.ir.ops.at(frame.id).results())
    }

    /// Checks the whole program.
    pub fn finish(&mut self) -> Result {
        if !self.parser.scratch.frames.is_empty() {
            return self.misuse("a function is still open");
        }
        let Parser { ir, scratch, reporter, .. } = &mut self.parser;
        verify::references(ir, &scratch.verifier, &mut scratch.bytes, reporter)?;
        ir.functions.iter().try_for_each(|function| ir.check(function.defect, reporter))
    }
}

impl Parser<'_> {
    /// Resolves a region's jumps, which name their blocks by number.
    fn resolve_numbered_jumps(&mut self, frame: &Frame) -> Result {
        let Scratch { ints, jumps, .. } = &mut *self.scratch;
        ints.clear();
        self.ir.blocks_from(frame.entry).try_for_each(|block| ints.push(block.0.into()))?;
        let blocks = ints.count();
        for index in frame.first_jump..jumps.count() {
            let Jump { branch, number, .. } = jumps.at(index);
            if !(1..blocks).contains(&number) {
                return fail!(
                    self.reporter,
                    Invalid,
                    "successor {} is not a block of its region, or is the first",
                    number
                );
            }
            ints.push(ints.at(number))?;
            if jumps.at(index + 1).branch != branch {
                self.ir.set_successors(branch, ints.list(ints.since(blocks)))?;
                ints.truncate(blocks);
            }
        }
        jumps.truncate(frame.first_jump);
        Ok(())
    }
}
