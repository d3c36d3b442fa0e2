//! What the evaluator knows about each value of the source.

use crate::base::{Arena, Error, Failed, List, OrInternal, Pool, Reporter, Result, fail, handle};
use crate::ir::{DYNAMIC, GlobalId, Group, Ir, ScopeId, Type, TypeData, Value, Values};
use crate::plan::graph::Graph;
use crate::plan::options::Input;
use crate::plan::shape::{Layout, Shape};
use crate::plan::term::{TensorId, Term};
use crate::plan::view::View;

handle!(AllocationId);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Item {
    /// A value that is not evaluated yet, or that carries nothing, as a token does.
    #[default]
    Nothing,
    /// Anything that a register holds, a vector too.
    Scalar(Term),
    Tensor(View),
    MemRef(AllocationId, Layout),
}

/// The memory behind some memrefs. A write makes another tensor the current one.
#[derive(Clone, Copy, Default)]
pub(super) struct Allocation {
    pub first: TensorId,
    pub current: TensorId,
    /// If it comes from `memref.view`: the bytes that it is another reading of.
    pub bytes: Option<Bytes>,
}

#[derive(Clone, Copy)]
pub(super) struct Bytes {
    pub allocation: AllocationId,
    pub offset: i64,
    /// The tensor of that allocation with which `current` agrees.
    pub agreed: TensorId,
}

/// A write to memory from outside the open batches. All turns make it in one tensor, each at addresses of its own.
#[derive(Clone, Copy, Default)]
pub(super) struct SharedWrite {
    pub allocation: Option<AllocationId>,
    pub old: TensorId,
    pub new: TensorId,
}

/// Why a value cannot be known while planning.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// It needs the values of this argument.
    Argument(u32),
    /// It needs this term, which only the device can compute.
    Device(Term),
}

pub(super) struct Evaluator<'e, 'a> {
    pub graph: &'e mut Graph<'a>,
    pub ir: &'a Ir,
    pub reporter: &'a Reporter,
    /// Where the symbols of the running function are looked up.
    pub scope: ScopeId,
    pub items: Pool<Item>,
    pub allocations: Arena<AllocationId, Allocation>,
    /// By global: its allocation, once it is used.
    pub globals: Pool<Option<AllocationId>>,
    /// The globals that the program is known to write.
    pub changed_globals: &'e mut Pool<GlobalId>,
    pub inputs: &'e [Input<'e>],
    /// By argument: whether the plan depends on its values.
    pub fixed: &'e mut [bool],
    /// By term: the constant that it is known to be.
    pub known: Pool<Option<Term>>,
    pub obstacle: Obstacle,
    /// In a branch that is evaluated although the device may not take it: whether it does.
    pub guard: Option<Term>,
    /// The variables of the open `linalg` operation, in the order of its loops.
    pub loop_indices: List<Term>,
    /// The assertions of the open body.
    pub assertions: Pool<Term>,
    /// By value: the excerpt that last took it in, and the one that last wrote through it.
    pub marks: Pool<[u32; 2]>,
    pub excerpts: u32,
    /// How many batches are open, and what they have written.
    pub batches: u32,
    pub shared: Pool<SharedWrite>,
    pub fuel: u64,
}

impl Evaluator<'_, '_> {
    /// Counts work against the limit of expansion.
    pub fn spend(&mut self, amount: u64) -> Result {
        let Some(left) = self.fuel.checked_sub(amount) else {
            let cause = "unrolling and inlining this program takes more than {} extra steps\nthe `expansion` limit can be raised";
            return fail!(self.reporter, Limit, cause, self.graph.setting.limits.expansion);
        };
        self.fuel = left;
        Ok(())
    }

    pub fn item(&self, value: Value) -> Item {
        self.items.at(value.0)
    }

    pub fn set(&mut self, value: Value, item: Item) {
        self.items.set(value.0, item);
    }

    pub fn set_scalar(&mut self, value: Value, term: Term) {
        self.set(value, Item::Scalar(term));
    }

    /// Gives values the items of others, all at once, since a loop may pass its arguments to each other.
    pub fn pass<'v>(&mut self, from: impl Into<Group<'v>>, to: Values) -> Result {
        self.pass_group(from.into(), to)
    }

    fn pass_group(&mut self, from: Group, to: Values) -> Result {
        let start = self.items.count();
        for value in from.take(to.count as usize) {
            self.items.push(self.item(value))?;
        }
        for n in 0..self.items.count() - start {
            self.set(to.nth(n), self.items.at(start + n));
        }
        self.items.truncate(start);
        Ok(())
    }

    /// Gives values the terms of a list.
    pub fn set_scalars(&mut self, values: Values, terms: List<Term>) {
        for n in 0..values.count.min(terms.len) {
            self.set_scalar(values.nth(n), self.graph.terms.item(terms, n));
        }
    }

    pub fn scalar(&mut self, value: Value) -> Result<Term> {
        match (self.item(value), self.ir.constant_of(value)) {
            (Item::Scalar(term), _) => Ok(term),
            (_, Some(bits)) => self.graph.terms.constant_of_bits(self.ir.type_of(value), bits),
            _ => Err(self.refuse_type(value)),
        }
    }

    pub fn scalars(&mut self, values: &[Value]) -> Result<List<Term>> {
        let start = self.graph.terms.start_list();
        for &value in values {
            let term = self.scalar(value)?;
            self.graph.terms.push(term)?;
        }
        self.graph.terms.finish_list(start)
    }

    /// The same for a list with a value for each dimension or loop.
    pub fn point(&mut self, values: &[Value]) -> Result<List<Term>> {
        let point = self.scalars(values)?;
        self.graph.terms.check_rank(point.len).map(|()| point)
    }

    /// The elements that a tensor has, or that a memref has now.
    pub fn view(&mut self, value: Value) -> Result<View> {
        match self.item(value) {
            Item::Tensor(view) => Ok(view),
            Item::MemRef(allocation, layout) => Ok(View { tensor: self.contents(allocation)?, layout }),
            Item::Nothing | Item::Scalar(_) => Err(self.refuse_type(value)),
        }
    }

    pub fn layout(&self, value: Value) -> Result<Layout> {
        match self.item(value) {
            Item::Tensor(View { layout, .. }) | Item::MemRef(_, layout) => Ok(layout),
            Item::Nothing | Item::Scalar(_) => Err(self.refuse_type(value)),
        }
    }

    pub fn shape(&self, value: Value) -> Result<Shape> {
        self.layout(value).map(|layout| self.graph.shape(layout))
    }

    fn refuse_type(&self, value: Value) -> Failed {
        let ty = self.ir.spell(self.ir.type_of(value));
        self.reporter.fail(Error::Unsupported, "a value of `{}` cannot be planned here", &[&ty])
    }

    /// Makes `result` another view of the elements of `source`.
    pub fn set_layout(&mut self, result: Value, source: Value, layout: Layout) -> Result {
        self.check_shape(result, layout)?;
        match self.item(source) {
            Item::Tensor(view) => self.set(result, Item::Tensor(View { layout, ..view })),
            Item::MemRef(allocation, _) => self.set(result, Item::MemRef(allocation, layout)),
            Item::Nothing | Item::Scalar(_) => return Err(self.refuse_type(source)),
        }
        Ok(())
    }

    /// Gives a tensor these elements. A memref gets a new allocation that starts with them.
    pub fn define(&mut self, result: Value, view: View) -> Result {
        self.check_shape(result, view.layout)?;
        let item = if self.is_memref(result) {
            let View { tensor, layout } = self.graph.own_tensor(view)?;
            Item::MemRef(self.allocations.push(Allocation { first: tensor, current: tensor, bytes: None })?, layout)
        } else {
            Item::Tensor(view)
        };
        self.set(result, item);
        Ok(())
    }

    /// Defines a result as the tensor whose elements a term gives, in the variables of loops over its shape.
    pub fn generate(&mut self, result: Value, shape: Shape, value: Term) -> Result {
        let view = self.graph.generate(shape, value)?;
        self.define(result, view)
    }

    /// Makes `tensor` the new contents of a destination: in place for a memref, and as `result` for a tensor.
    pub fn update(&mut self, destination: Value, result: Option<Value>, tensor: TensorId) -> Result {
        match self.item(destination) {
            Item::MemRef(allocation, _) => self.set_contents(allocation, tensor),
            _ => self.define(result.or_internal(self.reporter)?, View { tensor, layout: self.layout(destination)? }),
        }
    }

    /// Replaces all the elements of a destination.
    pub fn overwrite(&mut self, destination: Value, result: Option<Value>, from: View) -> Result {
        self.require_same_shape(self.graph.shape(from.layout), self.shape(destination)?)?;
        if let Some(result) = result.filter(|_| !self.is_memref(destination)) {
            return self.define(result, from);
        }
        let into = self.view(destination)?;
        let tensor = self.graph.insert(from, into)?;
        self.update(destination, None, tensor)
    }

    pub fn is_memref(&self, value: Value) -> bool {
        self.ir.memref(self.ir.type_of(value)).is_some() || matches!(self.item(value), Item::MemRef(..))
    }

    pub fn is_shaped(&self, value: Value) -> bool {
        self.is_memref(value) || self.ir.is_tensor(self.ir.type_of(value))
    }

    pub fn element_type(&self, value: Value) -> Type {
        self.ir.element(self.ir.type_of(value))
    }

    pub fn require_same_size(&self, dimension: u32, one: i64, other: i64) -> Result {
        if one == other {
            return Ok(());
        }
        fail!(
            self.reporter,
            Invalid,
            "the shapes disagree: dimension {} has the sizes {} and {}",
            dimension,
            one,
            other
        )
    }

    pub fn require_same_shape(&self, one: Shape, other: Shape) -> Result {
        for n in 0..one.len.min(other.len) {
            self.require_same_size(n, self.graph.terms.int(one, n), self.graph.terms.int(other, n))?;
        }
        if one == other { Ok(()) } else { fail!(self.reporter, Invalid, "the shapes disagree in their rank") }
    }

    /// Checks a value's shape against what its type states.
    pub fn check_shape(&self, value: Value, layout: Layout) -> Result {
        let ty = self.ir.type_of(value);
        let (stated, sizes) = (self.ir.shape(ty), self.graph.sizes(layout));
        if stated.len() != sizes.len() && !matches!(self.ir.ty(ty), TypeData::Opaque(_)) {
            return fail!(
                self.reporter,
                Invalid,
                "a value of rank {} cannot be a `{}`",
                sizes.len(),
                self.ir.spell(ty)
            );
        }
        for (dimension, &stated) in stated.iter().enumerate() {
            if let Some(&size) = sizes.get(dimension)
                && stated != DYNAMIC
            {
                self.require_same_size(dimension as u32, size, stated)?;
            }
        }
        Ok(())
    }
}
