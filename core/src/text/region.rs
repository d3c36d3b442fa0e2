//! Regions and blocks, and the custom forms of the operations that have them. Open regions wait on a stack.

use super::Parser;
use super::names::Binding;
use super::operation::Draft;
use crate::base::{Result, Span, fail};
use crate::ir::{AffineStep, AttrData, BlockChain, BlockId, Key, OpId, OpKind, Type};

/// An operation or function whose region is being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub op: Draft,
    /// `NONE` for a function.
    pub id: OpId,
    pub chain: BlockChain,
    /// The first block of the open region.
    pub entry: BlockId,
    /// Where the open region's names, forward uses and jumps start.
    pub first_local: u32,
    pub first_forward: u32,
    pub first_jump: u32,
    /// For `scf.index_switch`: where its cases start in the source, and where it ends.
    pub cases: Span,
}

/// Where the arguments that a header gives to a region start on the stacks.
#[derive(Clone, Copy)]
pub(super) struct Arguments {
    pub first_type: u32,
    pub first_binding: u32,
}

impl Parser<'_> {
    /// Takes a function's region, and gives its first block.
    #[inline(never)]
    pub fn body(&mut self, arguments: Arguments) -> Result<BlockId> {
        self.open_region(Frame::default(), arguments)?;
        loop {
            match self.peek() {
                b'^' => self.labelled_block()?,
                b'}' => {
                    let frame = self.close_region()?;
                    if frame.id == OpId::NONE {
                        return Ok(frame.chain.first);
                    }
                    self.after_region(frame)?;
                }
                _ if self.plain_operation()? => {}
                _ => self.operation()?,
            }
        }
    }

    pub fn arguments(&self) -> Arguments {
        Arguments { first_type: self.scratch.types.count(), first_binding: self.scratch.bindings.count() }
    }

    pub fn frame(&mut self) -> Result<Frame> {
        let id = self.ir.begin_op(self.op.kind, self.op.span, self.op.first_operand)?;
        Ok(Frame { op: self.op, id, ..Frame::default() })
    }

    pub fn open_first_region(&mut self) -> Result {
        let frame = self.frame()?;
        self.open_region(frame, self.arguments())
    }

    fn open_region(&mut self, mut frame: Frame, arguments: Arguments) -> Result {
        self.nest(self.scratch.frames.len() + 1)?;
        self.expect(b'{')?;
        frame.first_local = self.scratch.locals.count();
        frame.first_forward = self.scratch.forwards.count();
        frame.first_jump = self.scratch.jumps.count();
        frame.entry = BlockId::NONE;
        let has_arguments = self.scratch.bindings.count() > arguments.first_binding;
        let has_entry = match self.peek() {
            b'^' if has_arguments => {
                return Err(self.expected(&"an operation, as the first block's arguments have names already"));
            }
            b'^' => false,
            b'}' => frame.id == OpId::NONE || !frame.op.is_generic && frame.op.kind != OpKind::AllReduce,
            _ => true,
        };
        if has_entry {
            self.begin_block(&mut frame, arguments)?;
        }
        self.scratch.types.truncate(arguments.first_type);
        self.scratch.frames.push(frame)
    }

    fn begin_block(&mut self, frame: &mut Frame, arguments: Arguments) -> Result {
        let types = &self.scratch.types;
        let values = self.ir.begin_block(&mut frame.chain, types.list(types.since(arguments.first_type)))?;
        self.scratch.types.truncate(arguments.first_type);
        (frame.entry, self.last_op) = (frame.entry.min(frame.chain.last), OpId::NONE);
        self.bind(arguments.first_binding, values)
    }

    /// Takes `%name: type`.
    pub fn argument(&mut self) -> Result {
        self.argument_name()?;
        self.expect(b':')?;
        self.push_type()
    }

    fn argument_name(&mut self) -> Result {
        let name = self.name(b'%')?;
        self.scratch.bindings.push(Binding { name, count: 1 })
    }

    #[inline(never)]
    fn labelled_block(&mut self) -> Result {
        let mut frame = self.scratch.frames.pop().unwrap_or_default();
        if frame.entry != BlockId::NONE {
            self.ir.end_block(&frame.chain, self.last_op);
            self.in_order = false;
        }
        let (label, arguments) = (self.name(b'^')?, self.arguments());
        self.define(label, self.ir.blocks.next().0, 0, frame.first_local)?;
        if self.peek() == b'(' {
            self.list(b'(', &mut |p| p.argument().and_then(|()| p.skip_location()))?;
        }
        self.expect(b':')?;
        self.begin_block(&mut frame, arguments)?;
        self.scratch.frames.push(frame)
    }

    #[inline(never)]
    fn close_region(&mut self) -> Result<Frame> {
        let mut frame = self.scratch.frames.pop().unwrap_or_default();
        if frame.entry != BlockId::NONE {
            if !frame.op.is_generic {
                self.implicit_terminator(frame.op.kind, Span { start: self.at as u32, end: self.at as u32 + 1 })?;
            }
            self.ir.end_block(&frame.chain, self.last_op);
        }
        self.resolve_jumps(frame.first_jump, frame.first_local, frame.entry)?;
        self.resolve_forwards(frame.first_forward, frame.id == OpId::NONE)?;
        self.scratch.locals.truncate(frame.first_local);
        self.take(1);
        frame.chain.region += 1;
        self.op = frame.op;
        Ok(frame)
    }

    /// Ends a block of `parent` with the terminator that may be left out, if it was.
    pub fn implicit_terminator(&mut self, parent: OpKind, span: Span) -> Result {
        use OpKind::*;
        let last = self.ir.ops.at(self.last_op);
        let may_omit = matches!(parent, If | For | IndexSwitch | AffineFor | AffineIf | AllocaScope | Mask);
        let Some(kind) = parent.terminator().filter(|_| may_omit && !last.kind.is_terminator()) else {
            return Ok(());
        };
        let first_operand = self.ir.operands.count();
        if parent == Mask {
            last.results().iter().try_for_each(|result| self.ir.operands.push(result))?;
        }
        self.start(kind, span);
        self.op.first_operand = first_operand;
        self.finish_leaf()
    }

    /// Takes a custom form up to the inside of its first region.
    #[inline(never)]
    pub fn region_header(&mut self) -> Result {
        use OpKind::*;
        let (kind, first) = (self.op.kind, self.op.first_operand);
        let (first_binding, mut cases) = (self.scratch.bindings.count(), Span::NONE);
        // The type of the argument that comes before the values that a loop carries.
        let mut leading = None;
        match kind {
            For => {
                if self.eat_word("unsigned") {
                    self.set(Key::Unsigned, AttrData::Unit)?;
                }
                self.argument_name()?;
                self.follow("= % to % step %")?;
                self.iteration_arguments()?;
                let (start, ty) = (self.at, if self.eat(b':') { self.ty()? } else { Type::INDEX });
                self.operand_has_type(first, ty, if ty == Type::INDEX { self.op.span.start as usize } else { start })?;
                leading = Some(ty);
            }
            AffineFor => {
                self.argument_name().and_then(|()| self.skip_location())?;
                self.expect(b'=')?;
                self.bound(Key::Map, "max")?;
                self.expect_word("to")?;
                self.bound(Key::UpperBound, "min")?;
                self.set(Key::Step, AttrData::Number(1))?;
                self.follow("<step $step>")?;
                self.iteration_arguments()?;
                leading = Some(Type::INDEX);
            }
            While => {
                if self.peek() == b'(' {
                    self.assignments()?;
                }
                self.follow(": F")?;
            }
            If => self.operand()?,
            AffineIf => self.follow("$condition U")?,
            IndexSwitch => self.follow("% {}")?,
            GenericAtomicRmw => self.follow("% [ * ] : 0 E")?,
            Mask => self.follow("% <, %>")?,
            AllReduce => {
                if self.peek() != b'%' {
                    self.follow("$op")?;
                }
                self.follow("% <uniform $uniform>")?;
            }
            _ => {}
        }
        if matches!(kind, If | AffineIf | IndexSwitch | ExecuteRegion | AllocaScope) && self.eat_word("->") {
            if kind == IndexSwitch && self.peek() != b'(' { self.follow("Q") } else { self.result_types() }?;
        }
        match kind {
            ExecuteRegion => self.follow("<no_inline>")?,
            IndexSwitch => cases.start = self.skip_cases()?,
            _ => {}
        }

        let results = self.scratch.types.since(self.op.first_type);
        let arguments = Arguments { first_type: self.scratch.types.count(), first_binding };
        if let Some(ty) = leading {
            self.scratch.types.push(ty)?;
            results.range().try_for_each(|index| self.scratch.types.push(self.scratch.types.at(index as u32)))?;
        } else if kind == While {
            (first..self.ir.operands.count()).try_for_each(|slot| self.scratch.types.push(self.operand_type(slot)))?;
        }
        let frame = Frame { cases, ..self.frame()? };
        self.open_region(frame, arguments)
    }

    /// Takes `(%argument = %initial, …)`.
    fn assignments(&mut self) -> Result {
        self.list(b'(', &mut |p| p.argument_name().and_then(|()| p.expect(b'=')).and_then(|()| p.operand()))
    }

    fn iteration_arguments(&mut self) -> Result {
        if !self.eat_word("iter_args") {
            return Ok(());
        }
        self.assignments()?;
        self.expect_word("->")?;
        self.result_types()
    }

    /// Takes a bound of `affine.for`. A map with several results needs the `keyword`.
    fn bound(&mut self, key: Key, keyword: &str) -> Result {
        let (start, has_keyword) = (self.at, self.eat_word(keyword));
        let (symbols, step) = match self.peek() {
            b'%' => self.operand().map(|()| (1, AffineStep::Input(0)))?,
            b'-' | b'0'..=b'9' => (0, AffineStep::Constant(self.integer()?)),
            _ => {
                let map = self.map_attribute(false)?;
                if map.results > 1 && !has_keyword {
                    return fail!(
                        self.reporter.on(self.since(start)),
                        Syntax,
                        "a bound with several results needs `{}`",
                        keyword
                    );
                }
                return self.set(key, AttrData::Map(map)).and_then(|()| self.map_operands(key));
            }
        };
        let map = self.simple_map(0, symbols, &mut [step].into_iter())?;
        self.set(key, AttrData::Map(map))
    }

    /// Steps over the cases of `scf.index_switch`, whose default region is written last but comes first.
    fn skip_cases(&mut self) -> Result<u32> {
        let start = self.at as u32;
        self.scratch.ints.clear();
        while self.eat_word("case") {
            self.case_value()?;
            self.skip_bracket(b'{')?;
        }
        self.spend(self.at as u32 - start, self.op.span)?;
        self.set_cases()?;
        self.expect_word("default").map(|()| start)
    }

    /// Goes on from the end of a region: into the operation's next one, or to the operation's end.
    #[inline(never)]
    fn after_region(&mut self, mut frame: Frame) -> Result {
        use OpKind::*;
        let is_first = frame.chain.region == 1;
        let has_more = match self.op.kind {
            _ if self.op.is_generic => self.eat(b','),
            If | AffineIf => is_first && self.eat_word("else"),
            While => is_first && self.expect_word("do").map(|()| true)?,
            IndexSwitch => {
                if is_first {
                    frame.cases.end = self.behind as u32;
                    self.seek(frame.cases.start as usize);
                }
                self.eat_word("case") && self.case_value().map(|()| true)?
            }
            _ => false,
        };
        if has_more {
            return self.open_region(frame, self.arguments());
        }
        let end = self.ir.ops.at(frame.id).operands.range().end as u32;
        match self.op.kind {
            _ if self.op.is_generic => self.expect(b')').and_then(|()| self.generic_tail(end))?,
            AllReduce => self.generic_tail(end)?,
            IndexSwitch => self.resume(frame.cases.end as usize),
            While => self.follow("<attributes {}>")?,
            Mask => {
                self.follow("{} : 0")?;
                if self.eat_word("->") {
                    if self.peek() == b'(' { self.result_types() } else { self.follow("Q") }?;
                }
            }
            _ => self.dictionary()?,
        }
        self.finish(frame.id, frame.chain.first)
    }
}
