//! What the public builder's calls do: they check that a call makes sense where it comes, and drive the IR's builder.

use crate::base::{Limits, OrInternal, Pool, Result, Span, fail};
use crate::ir::builder::Parts;
use crate::ir::verify::Checker;
use crate::ir::{self, AttrData, Function, Literal, Loc, Magnitude, OpKind, ScopeId, Type, Value, Values};
use crate::read::text::Snippets;

/// What lasts from call to call, beside the IR and its builder's state.
#[derive(Default)]
pub(super) struct Progress {
    function: Function,
    /// The first value of the open function.
    first_value: Value,
    /// Stands for the location that new operations and functions get.
    pub span: Span,
    /// An operation with regions is open, but none of its regions is.
    awaits_region: bool,
    /// A call has failed after it closed something, which cannot be undone.
    pub is_broken: bool,
}

/// A constant that is given as a number.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Integer(i64),
    Float(f64),
}

/// One call's view of the program.
pub(super) struct Assembler<'a> {
    pub builder: ir::Builder<'a>,
    /// The call's type or attributes.
    pub text: &'a str,
    pub snippets: &'a mut Snippets,
    pub progress: &'a mut Progress,
    pub bytes: &'a mut Pool<u8>,
}

impl Assembler<'_> {
    pub fn ty(&mut self) -> Result<Type> {
        self.snippets.ty(self.text, &mut self.builder)
    }

    pub fn location(&mut self, file: &str, line: u32, column: u32) -> Result {
        let file = self.builder.ir.names.intern(file.as_bytes())?;
        let loc = if file.len == 0 { Loc::default() } else { Loc { file, line, column, ..Loc::default() } };
        self.builder.ir.add_loc(loc).map(|span| self.progress.span = span)
    }

    /// Opens a function, which is a kernel if it has no list of results, and gives its arguments.
    pub fn function(&mut self, name: &str, inputs: &[Type], results: Option<&[Type]>) -> Result<Values> {
        self.require(self.builder.depth() == 0, "a function is still open")?;
        self.require(!name.is_empty(), "a function needs a name")?;
        let is_kernel = results.is_none();
        let mut function = Function { scope: ScopeId(0), is_gpu: is_kernel, is_kernel, ..Function::default() };
        self.snippets.function_attributes(self.text, &mut self.builder, &mut function)?;
        let ir = &mut *self.builder.ir;
        (function.name, function.span, function.has_signature) =
            (ir.names.intern(name.as_bytes())?, self.progress.span, true);
        function.inputs = ir.type_lists.intern(inputs)?;
        function.results = ir.type_lists.intern(results.unwrap_or(&[]))?;
        (self.progress.function, self.progress.first_value) = (function, ir.values.next());
        self.builder.begin_body()?;
        self.builder.begin_block(inputs)
    }

    pub fn constant(&mut self, ty: Type, number: Number) -> Result<Values> {
        self.require_block()?;
        let (ir, reporter) = (&mut *self.builder.ir, self.builder.reporter);
        let lane = if ir.is_vector(ty) { ir.element(ty) } else { ty };
        let (negative, magnitude) = match number {
            Number::Integer(value) if lane.is_float() => (false, Magnitude::Real(value as f64)),
            Number::Integer(value) => (value < 0, Magnitude::Decimal(value.unsigned_abs())),
            Number::Float(value) => (false, Magnitude::Real(value)),
        };
        let bits = Literal { negative, magnitude }.bits(lane, ir, reporter)?;
        let value = if lane == ty {
            AttrData::Number(bits)
        } else {
            self.bytes.clear();
            AttrData::push_scalar(self.bytes, bits, lane, reporter)?;
            ir.intern_dense(self.bytes, lane)?
        };
        self.builder.start(OpKind::Constant, self.progress.span, Parts::Named);
        self.builder.set_value(OpKind::Constant.record().find_attribute(b"value").or_internal(reporter)?, value, ty)?;
        self.finish_operation()
    }

    /// Adds an operation, or opens it if it has regions. If it is refused, nothing has changed.
    pub fn operation(&mut self, name: &str, operands: &[Value], results: &[Type]) -> Result<Values> {
        self.require_block()?;
        let kind = Snippets::operation(name, self.builder.reporter)?;
        let known = self.progress.first_value..self.builder.ir.values.next();
        let are_known = operands.iter().all(|operand| known.contains(operand));
        self.require(are_known, "an operand is not a value of the open function")?;
        let checkpoint = self.builder.checkpoint();
        self.add_operation(kind, operands, results).inspect_err(|_| self.builder.roll_back(checkpoint))
    }

    pub fn region(&mut self, arguments: &[Type]) -> Result<Values> {
        self.require(self.builder.depth() > 0, "no function is open")?;
        self.require(self.is_in_operation(), "no operation with regions is open")?;
        self.irreversibly(|this| {
            this.leave_region()?;
            this.builder.begin_region()?;
            this.builder.begin_block(arguments)
        })
    }

    pub fn block(&mut self, arguments: &[Type]) -> Result<Values> {
        self.require_block()?;
        self.builder.begin_block(arguments)
    }

    /// Closes the innermost operation and gives its results, or closes the function and verifies it.
    pub fn end(&mut self) -> Result<Values> {
        self.require(self.builder.depth() > 0, "no function is open")?;
        self.irreversibly(|this| {
            if this.is_in_operation() {
                return this.leave_region().and_then(|()| this.finish_operation());
            }
            this.builder.end_body(&mut this.progress.function)?;
            this.builder.ir.add_function(this.progress.function, this.builder.reporter).map(|()| Values::default())
        })
    }

    /// Checks the whole program.
    pub fn finish(&mut self) -> Result {
        self.require(self.builder.depth() == 0, "a function is still open")?;
        self.builder.end_program()?;
        let ir = &*self.builder.ir;
        ir.functions.iter().try_for_each(|function| ir.check(function.defect, self.builder.reporter))
    }

    fn require(&self, holds: bool, misuse: &str) -> Result {
        if holds { Ok(()) } else { fail!(self.builder.reporter.on(Span::NONE), Usage, misuse) }
    }

    fn require_block(&self) -> Result {
        self.require(self.builder.depth() > 0, "no function is open")?;
        self.require(!self.progress.awaits_region, "the open operation has no region yet")
    }

    fn is_in_operation(&self) -> bool {
        self.progress.awaits_region || self.builder.depth() > 1
    }

    fn irreversibly(&mut self, work: impl FnOnce(&mut Self) -> Result<Values>) -> Result<Values> {
        work(self).inspect_err(|_| self.progress.is_broken = true)
    }

    fn add_operation(&mut self, kind: OpKind, operands: &[Value], results: &[Type]) -> Result<Values> {
        let builder = &mut self.builder;
        builder.start(kind, self.progress.span, Parts::Flat);
        operands.iter().try_for_each(|&operand| builder.add_operand(operand))?;
        results.iter().try_for_each(|&ty| builder.add_result(ty))?;
        self.snippets.operation_attributes(self.text, builder)?;

        // A `gpu.all_reduce` that names its kind of reduction has no body.
        let has_attribute =
            |name| kind.record().find_attribute(name).and_then(|slot| builder.attribute(slot)).is_some();
        if kind.has_regions() && !(kind == OpKind::AllReduce && has_attribute(b"op")) {
            let depth = u64::from(builder.depth()) + 1;
            Limits::enforce(builder.reporter, "levels of nesting", depth, "nesting", builder.limits.nesting)?;
            self.progress.awaits_region = true;
            return Ok(Values::default());
        }
        // A fault is easier to find at the call that makes it. A branch must wait for its successors.
        let id = builder.finish()?;
        if !kind.is_branch() {
            Checker::of_function(builder.ir, &self.progress.function, builder.reporter).at(id).operation()?;
        }
        Ok(builder.ir.op(id).results())
    }

    /// Goes back to the innermost open operation.
    fn leave_region(&mut self) -> Result {
        if core::mem::take(&mut self.progress.awaits_region) {
            return Ok(());
        }
        self.builder.add_implicit_terminator(self.progress.span)?;
        self.builder.end_region()
    }

    fn finish_operation(&mut self) -> Result<Values> {
        self.builder.finish().map(|id| self.builder.ir.op(id).results())
    }
}
