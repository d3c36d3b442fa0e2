//! Enters and leaves regions.

use super::frame::{Change, Frame, Nest, State};
use super::schedule::{Scheduler, Step};
use crate::analysis::Ranges;
use crate::base::{Failed, Heap, List, OrInternal, Reporter, Result, SharedPool, fail, pools};
use crate::ir::{BlockId, FunctionId, Ir, Op, OpId};
use crate::lower::dispatch::Next;
use crate::lower::gpu::Gpu;
use crate::lower::memory::Memory;
use crate::lower::values::ValueMap;
use crate::options::{Asserts, Bind};
use crate::spv::{Emitter, Id, Val};
use core::cell::{Cell, RefCell};

pools! {
    pub(in crate::lower) struct ControlPools {
        pub(super) frames: SharedPool<Frame>,
        pub(super) scheduler: SharedScheduler,
        pub(super) ranges: SharedRanges,
        pub(super) steps: SharedPool<Step>,
        pub(super) nests: SharedPool<Nest>,
        pub(super) changes: SharedPool<Change>,
        /// The assertions that can fail, in the order of their numbers.
        pub(super) assertions: SharedPool<OpId>,
    }
}

pub(super) struct SharedScheduler(pub RefCell<Scheduler>);

impl SharedScheduler {
    fn new(heap: Heap) -> Self {
        Self(RefCell::new(Scheduler::new(heap)))
    }

    fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    fn is_broken(&self) -> bool {
        self.0.try_borrow().map_or(true, |scheduler| scheduler.is_broken())
    }
}

pub(super) struct SharedRanges(pub RefCell<Ranges>);

impl SharedRanges {
    fn new(heap: Heap) -> Self {
        Self(RefCell::new(Ranges::new(heap)))
    }

    fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    fn is_broken(&self) -> bool {
        self.0.try_borrow().map_or(true, |ranges| ranges.is_broken())
    }
}

#[derive(Clone, Copy)]
pub(in crate::lower) struct ControlSettings {
    /// Whether a selection or loop on a constant is replaced by the code that runs.
    pub folds_branches: bool,
    /// Whether the interface can take one more buffer, for assertions.
    pub can_add_binding: bool,
    pub asserts: Asserts,
    /// The numbers that other kernels have given to their assertions.
    pub assertions_before: u32,
    /// An earlier attempt has met an assertion in a loop.
    pub asserts_in_loops: bool,
}

/// The assertions of one attempt at a function.
#[derive(Default)]
pub(in crate::lower) struct Assertions {
    /// The variable that is true until the invocation fails, once anything depends on it.
    pub(super) flag: Cell<Option<Id>>,
    /// The root of the word that failures are reported in.
    pub report: Cell<Option<u32>>,
    /// An assertion lies in a loop, so what precedes it there also follows it.
    pub is_in_loop: Cell<bool>,
}

/// Walks a function's operations in their order, and hands each to its layer.
pub(crate) struct Walker<'a> {
    pub(super) ir: &'a Ir,
    pub(super) b: &'a Emitter,
    pub(super) reporter: &'a Reporter,
    pub values: &'a ValueMap<'a>,
    pub memory: &'a Memory<'a>,
    pub gpu: &'a Gpu<'a>,
    pub(super) pools: &'a ControlPools,
    /// The function whose body is being walked, which changes as calls are inlined.
    pub(super) function: Cell<FunctionId>,
    /// The function that the walk started in, until its ranges are computed.
    pub(super) unanalysed: Cell<Option<FunctionId>>,
    /// Those of its arguments that are fixed.
    pub(super) bound: &'a [Bind<'a>],
    pub(super) settings: ControlSettings,
    pub(in crate::lower) assertions: Assertions,
    /// A loop has been shared among the blocks.
    pub(super) has_shared_blocks: Cell<bool>,
    /// What the function returns, once the walk is done.
    pub(super) returned: Cell<List<Id>>,
}

impl<'a> Walker<'a> {
    pub(in crate::lower) fn new(
        gpu: &'a Gpu<'a>,
        pools: &'a ControlPools,
        function: FunctionId,
        bound: &'a [Bind<'a>],
        settings: ControlSettings,
    ) -> Self {
        let (memory, values) = (gpu.memory, gpu.memory.values);
        let ValueMap { ir, b, reporter, .. } = *values;
        let (current, (assertions, has_shared_blocks, returned)) = (Cell::new(function), Default::default());
        pools.assertions.clear();
        let walker = Self {
            ir,
            b,
            reporter,
            values,
            memory,
            gpu,
            pools,
            function: current,
            settings,
            assertions,
            has_shared_blocks,
            returned,
            unanalysed: Cell::new(Some(function)),
            bound,
        };
        walker.switch_to(function);
        walker
    }

    /// Whether this attempt made code that a later operation ruled out, so that the function must be redone.
    pub fn is_stale(&self) -> bool {
        self.gpu.is_stale() || self.assertions.is_in_loop.get() && !self.settings.asserts_in_loops
    }

    pub(super) fn switch_to(&self, function: FunctionId) {
        self.function.set(function);
        self.values.scope.set(self.ir.functions.at(function).scope);
    }

    /// The value of a condition, if it is known and may be acted on.
    pub(super) fn folded(&self, condition: Val) -> Option<bool> {
        condition.constant().filter(|_| self.settings.folds_branches).map(|truth| truth != 0)
    }

    /// Starts on a region whose arguments are bound.
    pub(super) fn enter(&self, entry: BlockId) -> Result<Next> {
        let block = self.ir.blocks.at(entry);
        if self.ir.op(block.terminator).kind.is_branch() {
            self.begin_graph(entry)
        } else {
            Ok(Next::Op(block.first_op))
        }
    }

    /// Starts on a region of `op`, which the verifier has found to be there.
    pub(super) fn descend(&self, op: &Op, state: State, entry: Option<BlockId>, arguments: List<Id>) -> Result<Next> {
        let entry = entry.or_internal(self.reporter)?;
        self.push_frame(op, state)?;
        self.memory.bind_all(self.ir.blocks.at(entry).arguments, arguments)?;
        self.enter(entry)
    }

    pub(super) fn push_frame(&self, op: &Op, state: State) -> Result {
        let most = self.values.limits.nesting;
        if self.pools.frames.count() >= most {
            let cause = "regions and calls nest deeper than the limit of {}\nraise the limit `nesting` (--max-nesting)";
            return fail!(self.reporter, Limit, cause, most);
        }
        self.pools.frames.push(Frame { op: self.ir.id_of(op), state })
    }

    /// Gives an operation its results and goes on after it. A region that never ends yields none.
    pub(super) fn finish(&self, op: &Op, results: List<Id>) -> Result<Next> {
        if results.len > 0 {
            self.memory.bind_all(op.results(), results)?;
        } else {
            for result in op.results().iter() {
                self.values.define_lanes(result, self.values.poison(self.values.shape_of(result)?))?;
            }
        }
        Ok(Next::Op(op.end))
    }

    pub(super) fn refuse_host_operation(&self, op: &Op) -> Failed {
        self.ir.refuse_in_kernel(op, &self.ir.functions.at(self.function.get()), self.reporter)
    }

    /// The operations in the regions of `op`, at any depth.
    pub(super) fn nested_in(&self, op: &Op) -> Result<&'a [Op]> {
        let nested = self.ir.ops.get(self.ir.id_of(op).0 as usize + 1..op.end.0 as usize).or_internal(self.reporter)?;
        self.values.spend(nested.len() as u64 / 8).map(|()| nested)
    }
}
