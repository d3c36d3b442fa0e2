//! Makes a program call by call, for an engine that fuses operations at run time.

use super::assembler::{Assembler, Number, Progress};
use super::{Context, Program};
use crate::base::{Error, OrInternal, Pool, Reporter, Result, Seed, Span, fail};
use crate::cache::Digest;
use crate::ir::{self, Type, Value, Values};
use crate::read::text::Snippets;

/// A type of one [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct TypeId(pub u32);

/// A value of one [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct ValueId(pub u32);

/// Makes a [`Program`] without printing MLIR. It is checked by the same verifier as text is.
///
/// Each call takes a context, for its limits and its diagnostic. A call that is refused changes nothing,
/// but once [`Builder::end`] or [`Builder::region`] has refused what it closed,
/// or memory has run out, all later calls fail.
///
/// ```
/// use spvlower_core::{Context, Options};
///
/// let cx = &mut Context::default();
/// let mut builder = cx.builder();
/// let (index, float) = (builder.ty(cx, "index")?, builder.ty(cx, "f32")?);
/// let buffer = builder.ty(cx, "memref<?xf32>")?;
/// let x = builder.kernel(cx, "square", &[buffer], "{known_block_size = [64, 1, 1]}")?[0];
/// let i = builder.operation(cx, "gpu.global_id", &[], &[index], "{dimension = x}")?[0];
/// let old = builder.operation(cx, "memref.load", &[x, i], &[float], "")?[0];
/// let new = builder.operation(cx, "arith.mulf", &[old, old], &[float], "")?[0];
/// builder.operation(cx, "memref.store", &[new, x, i], &[], "")?;
/// builder.operation(cx, "gpu.return", &[], &[], "")?;
/// builder.end(cx)?;
/// let program = builder.finish(cx)?;
/// assert_eq!(cx.lower(&program, &Options::default())?.words()[0], 0x0723_0203);
/// # Ok::<(), spvlower_core::Error>(())
/// ```
pub struct Builder<'m> {
    state: ir::builder::State,
    snippets: Snippets,
    progress: Progress,
    /// What each [`TypeId`] stands for.
    known_types: Pool<Type>,
    /// The types and the operands of the current call, and the values that it gives.
    types: Pool<Type>,
    operands: Pool<Value>,
    values: Pool<ValueId>,
    /// The scalar of a splat.
    bytes: Pool<u8>,
    handles: Handles,
    /// Of the calls so far, for the program's cache keys.
    calls: Digest,
    program: Program<'m>,
}

/// Numbers a builder's types and values from a start of its own, so that another builder's are out of range here.
struct Handles {
    /// Tells apart the builders of one context.
    serial: u32,
    /// Tells apart those of different contexts. The first call makes it from the address of the builder's memory.
    seed: Option<Seed>,
}

impl Handles {
    const TYPE: u32 = 0;
    const VALUE: u32 = 1;
    /// Starts lie below this, so that no handle is C's `SPVL_NO_VALUE`.
    const STARTS: u32 = 1 << 31;

    fn new(serial: u32) -> Self {
        Self { serial, seed: None }
    }

    fn start(&self, kind: u32) -> u32 {
        self.seed.map_or(0, |seed| seed.hash(&(self.serial, kind)) % Self::STARTS)
    }

    fn encode(&self, kind: u32, index: u32) -> u32 {
        index.wrapping_add(self.start(kind))
    }

    fn decode(&self, kind: u32, handle: u32) -> u32 {
        handle.wrapping_sub(self.start(kind))
    }
}

impl<'m> Context<'m> {
    /// An empty builder on this context's allocator.
    pub fn builder(&self) -> Builder<'m> {
        let heap = self.lease.heap();
        Builder {
            state: ir::builder::State::new(heap),
            snippets: Snippets::new(heap),
            progress: Progress::default(),
            known_types: Pool::new(heap),
            types: Pool::new(heap),
            operands: Pool::new(heap),
            values: Pool::new(heap),
            handles: Handles::new(self.builders.replace(self.builders.get().wrapping_add(1))),
            bytes: Pool::new(heap),
            calls: Digest::default(),
            program: Program::new(&self.lease),
        }
    }
}

/// The part of a call that the assembler does, given the call's types and operands.
type Step<'a> = &'a mut dyn FnMut(&mut Assembler, &[Type], &[Value]) -> Result<Values>;

impl<'m> Builder<'m> {
    /// The type with this MLIR spelling, such as `vector<4xf16>`.
    pub fn ty(&mut self, context: &mut Context, spelling: &str) -> Result<TypeId, Error> {
        let mut ty = Type::NONE;
        self.record("type", "", 0);
        self.call(context, spelling, [&[], &[]], &[], &mut |assembler, _, _| {
            ty = assembler.ty()?;
            Ok(Values::default())
        })?;
        let id = TypeId(self.handles.encode(Handles::TYPE, self.known_types.count()));
        context.conclude(self.known_types.push(ty).map(|()| id), &[])
    }

    /// Gives the functions and operations that follow a `loc`, which diagnostics then show. An empty `file` means none.
    pub fn location(&mut self, context: &mut Context, file: &str, line: u32, column: u32) -> Result<(), Error> {
        self.record("location", file, u64::from(line) << 32 | u64::from(column));
        let step: Step = &mut |assembler, _, _| assembler.location(file, line, column).map(|()| Values::default());
        self.call(context, "", [&[], &[]], &[], step).map(drop)
    }

    /// Opens a `gpu.func` that is a kernel, and gives its arguments. `attributes` is a dictionary, or empty.
    pub fn kernel(
        &mut self,
        context: &mut Context,
        name: &str,
        inputs: &[TypeId],
        attributes: &str,
    ) -> Result<&[ValueId], Error> {
        self.record("kernel", name, 0);
        self.call(context, attributes, [inputs, &[]], &[], &mut |assembler, inputs, _| {
            assembler.function(name, inputs, None)
        })
    }

    /// Opens a `func.func` for kernels to call, and gives its arguments.
    pub fn function(
        &mut self,
        context: &mut Context,
        name: &str,
        inputs: &[TypeId],
        results: &[TypeId],
    ) -> Result<&[ValueId], Error> {
        self.record("function", name, inputs.len() as u64);
        self.call(context, "", [inputs, results], &[], &mut |assembler, types, _| {
            let (inputs, results) = types.split_at_checked(inputs.len()).or_internal(assembler.builder.reporter)?;
            assembler.function(name, inputs, Some(results))
        })
    }

    /// Adds a constant of a scalar type, or one with the same value in each lane of a vector.
    pub fn integer(&mut self, context: &mut Context, ty: TypeId, value: i64) -> Result<ValueId, Error> {
        self.record("integer", "", value as u64);
        self.constant(context, ty, Number::Integer(value))
    }

    /// As [`Builder::integer`], for a float, which is rounded to its type.
    pub fn float(&mut self, context: &mut Context, ty: TypeId, value: f64) -> Result<ValueId, Error> {
        self.record("float", "", value.to_bits());
        self.constant(context, ty, Number::Float(value))
    }

    fn constant(&mut self, context: &mut Context, ty: TypeId, number: Number) -> Result<ValueId, Error> {
        let step: Step = &mut |assembler, types, _| {
            assembler.constant(*types.first().or_internal(assembler.builder.reporter)?, number)
        };
        self.call(context, "", [&[ty], &[]], &[], step)?.first().copied().ok_or(Error::Internal)
    }

    /// Adds any operation by its MLIR name, and gives its results.
    ///
    /// Operands and attributes are those of the generic form, and an enumerant may be a bare word: `{predicate = ult}`.
    /// A branch numbers the blocks of its region from 0: `{successors = [1, 2]}`.
    /// An operation with regions stays open, and it is [`Builder::end`] that gives its results.
    pub fn operation(
        &mut self,
        context: &mut Context,
        name: &str,
        operands: &[ValueId],
        results: &[TypeId],
        attributes: &str,
    ) -> Result<&[ValueId], Error> {
        self.record("operation", name, 0);
        let step: Step = &mut |assembler, results, operands| assembler.operation(name, operands, results);
        self.call(context, attributes, [results, &[]], operands, step)
    }

    /// Starts the open operation's next region, and gives the arguments of its first block.
    ///
    /// A terminator that the custom form may leave out may be left out here too.
    pub fn region(&mut self, context: &mut Context, arguments: &[TypeId]) -> Result<&[ValueId], Error> {
        self.record("region", "", 0);
        self.call(context, "", [arguments, &[]], &[], &mut |assembler, arguments, _| assembler.region(arguments))
    }

    /// Starts another block in the open region or function, and gives its arguments.
    pub fn block(&mut self, context: &mut Context, arguments: &[TypeId]) -> Result<&[ValueId], Error> {
        self.record("block", "", 0);
        self.call(context, "", [arguments, &[]], &[], &mut |assembler, arguments, _| assembler.block(arguments))
    }

    /// Closes the innermost open operation and gives its results, or else closes the function.
    pub fn end(&mut self, context: &mut Context) -> Result<&[ValueId], Error> {
        self.record("end", "", 0);
        self.call(context, "", [&[], &[]], &[], &mut |assembler, _, _| assembler.end())
    }

    /// Gives the program, once every function is closed.
    pub fn finish(mut self, context: &mut Context) -> Result<Program<'m>, Error> {
        self.call(context, "", [&[], &[]], &[], &mut |assembler, _, _| assembler.finish().map(|()| Values::default()))?;
        Ok(Program { history: self.calls.finish(), ..self.program })
    }

    /// Digests which call this is, and the arguments that [`Builder::call`] does not see.
    fn record(&mut self, call: &str, name: &str, number: u64) {
        self.calls.text(call.as_bytes());
        self.calls.text(name.as_bytes());
        self.calls.number(number);
    }

    fn call(
        &mut self,
        context: &mut Context,
        text: &str,
        types: [&[TypeId]; 2],
        operands: &[ValueId],
        step: Step,
    ) -> Result<&[ValueId], Error> {
        let outcome = self.translate(types, operands, &context.reporter).and_then(|()| {
            let Self { program, state, snippets, progress, bytes, .. } = self;
            let mut builder =
                ir::Builder::new(&mut program.ir, state, &context.limits, context.reporter.on(Span::NONE));
            if builder.ir.scopes.is_empty() {
                builder.begin_program(0)?;
            }
            let mut assembler = Assembler { builder, text, snippets, progress, bytes };
            let values = step(&mut assembler, &self.types, &self.operands)?;
            self.values.clear();
            values.iter().try_for_each(|value| self.values.push(ValueId(self.handles.encode(Handles::VALUE, value.0))))
        });
        if self.state.is_broken() || self.snippets.is_broken() || self.program.ir.is_broken() {
            self.progress.is_broken = true;
            return Err(context.abandon());
        }
        // Types and values count by their places in the program, since their handles differ from run to run.
        self.calls.text(text.as_bytes());
        self.calls.list(&[outcome.is_ok().into(), self.types.count(), self.operands.count()]);
        self.types.iter().for_each(|ty| self.calls.number(ty.0.into()));
        self.operands.iter().for_each(|value| self.calls.number(value.0.into()));
        let outcome = context.conclude(outcome, text.as_bytes());
        if outcome.is_err() {
            // A fault that is not in an earlier operation is in the one that this call was to add.
            let span = context.diagnostic.span();
            let span = if span.is_text() || span == Span::NONE { self.progress.span } else { span };
            self.program.ir.add_loc_to(&mut context.diagnostic, span);
        }
        self.progress.is_broken |= outcome == Err(Error::OutOfMemory);
        outcome.map(|()| &*self.values)
    }

    fn translate(&mut self, types: [&[TypeId]; 2], operands: &[ValueId], reporter: &Reporter) -> Result {
        if self.progress.is_broken {
            return fail!(reporter, Usage, "this builder cannot go on from its earlier failure");
        }
        if self.handles.seed.is_none() {
            self.known_types.reserve(1)?;
            self.handles.seed = Some(Seed::new(self.known_types.as_ptr()));
        }
        self.types.clear();
        for &TypeId(id) in types[0].iter().chain(types[1]) {
            match self.known_types.get(self.handles.decode(Handles::TYPE, id) as usize) {
                Some(&ty) => self.types.push(ty)?,
                None => return fail!(reporter, Usage, "{} is not a type of this builder", id),
            }
        }
        self.operands.clear();
        operands
            .iter()
            .try_for_each(|operand| self.operands.push(Value(self.handles.decode(Handles::VALUE, operand.0))))
    }
}
