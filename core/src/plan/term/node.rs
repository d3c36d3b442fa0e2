//! What a term is, and the table that holds them.

use crate::base::{
    Arena, BrokenFlag, Heap, Interner, List, ListInterner, MAX_RANK, Pool, Reporter, Result, Span, handle,
};
use crate::ir::ops::AttrSlot;
use crate::ir::{AttrData, BlockId, OpId, OpKind, ScopeId, Type, Value};
use core::mem::swap;

handle!(Term);
handle!(TensorId);
handle!(ExcerptId);

pub(in crate::plan) type Attribute = (AttrSlot, AttrData);

/// How a kernel reaches a tensor.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::plan) struct Parameter {
    pub binding: u32,
    /// If it shares its binding: which of the kernel's offsets says where it starts.
    pub offset: Option<u32>,
    pub elements: u32,
    /// The kernel is told how many elements there are.
    pub is_dynamic: bool,
    pub is_written: bool,
}

/// Source code that a kernel runs as it stands, such as a loop or the body of a launch.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::plan) struct Excerpt {
    /// Its operations, in preorder.
    pub first: OpId,
    pub end: OpId,
    /// If it is the whole body of a launch: the first block of that.
    pub launched: Option<BlockId>,
    /// Where its symbols are looked up.
    pub scope: ScopeId,
    /// The values that it takes from outside, which are the operands of its term.
    pub inputs: List<Value>,
    pub outputs: List<Value>,
    pub has_assertions: bool,
    /// It uses workgroup memory or barriers, so outside a launch each invocation must be a workgroup of its own.
    pub needs_own_workgroup: bool,
    /// Roughly how many turns its loops take, as far as their bounds are known.
    pub turns: i64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::plan) enum Operator {
    /// Any value of its type.
    #[default]
    Undefined,
    /// A scalar, with the bits of `AttrData::Number`.
    Constant(u64),
    /// The variable of one of a step's loops, which runs from 0 up to `size`.
    Index {
        number: u32,
        size: i64,
    },
    /// Which of its `count` dispatches a step is in.
    Round {
        count: i64,
    },
    /// Which turn it is of a parallel loop that is still being evaluated, with the depth of that loop.
    Turn {
        batch: u32,
        count: i64,
    },
    /// What a step's serial loops carry from turn to turn, and what that is once they end.
    Accumulator(u32),
    Total(u32),
    /// A whole loop that carries one value. Its operands are its first turn, its end, the initial value and the next
    /// one, which depends on `FoldTurn` and `FoldTotal`. A fold inside another never depends on the outer one's.
    Fold {
        step: i64,
    },
    FoldTurn {
        size: i64,
    },
    FoldTotal,
    /// A size that a kernel gets as this scalar argument.
    Size(u32),
    /// Workgroup memory in which each invocation has put its first operand at its second.
    Shared {
        count: i64,
    },
    /// The memory of a tensor, and what takes its place in a kernel. Their type is that of an element.
    Tensor(TensorId),
    Parameter(Parameter),
    /// The operands times the coefficients, plus a constant. It and the next four work on indices.
    Sum {
        coefficients: List<i64>,
        constant: i64,
    },
    /// Of an operand that is not negative.
    Quotient(i64),
    /// Its operands are the dividend and the quotient.
    Remainder(i64),
    /// The unsigned minimum of the operand and this number.
    Clamp(i64),
    /// Whether the operand lies from 0 up to this number.
    Below(i64),
    /// Its operands are memory and an address, which counts elements.
    Load,
    /// The same for an aligned run of so many elements, which `Result` picks from.
    LoadRun(u32),
    /// Its operands are memory, an address, a condition, and the values of consecutive elements.
    Store,
    /// A memref for an excerpt. Its operands are memory and an offset.
    View {
        shape: List<i64>,
        strides: List<i64>,
    },
    /// A `cf.assert` of the source, on its operand.
    Assert(OpId),
    /// An operation without regions, effects or memory, and with one result.
    Apply {
        kind: OpKind,
        attributes: List<Attribute>,
    },
    /// The same with several results, which `Result` picks from.
    ApplyMany {
        kind: OpKind,
        attributes: List<Attribute>,
        results: List<Type>,
    },
    Excerpt(ExcerptId),
    Result(u32),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::plan) struct Node {
    pub operator: Operator,
    /// A type of the source.
    pub ty: Type,
    pub operands: List<Term>,
}

/// The kinds of leaf that a term has: a bit for each loop, and these.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::plan) struct Depends(u64);

impl Depends {
    pub const LOOPS: Self = Self((1 << MAX_RANK) - 1);
    pub const ACCUMULATORS: Self = Self(1 << MAX_RANK);
    pub const MEMORY: Self = Self(2 << MAX_RANK);
    /// Memory that the kernel writes.
    pub const WRITTEN: Self = Self(4 << MAX_RANK);
    pub const ASSERTIONS: Self = Self(8 << MAX_RANK);
    pub const EXCERPTS: Self = Self(16 << MAX_RANK);
    pub const FOLDS: Self = Self(32 << MAX_RANK);
    /// The turn or the total of the fold that the term is in.
    pub const FOLD_TURN: Self = Self(64 << MAX_RANK);
    /// Every term has this.
    pub const ANYTHING: Self = Self(128 << MAX_RANK);

    pub fn on_loop(number: u32) -> Self {
        Self(1u64.wrapping_shl(number))
    }

    /// The loops from this one on.
    pub fn on_loops_from(number: u32) -> Self {
        Self(Self::LOOPS.0.wrapping_shl(number) & Self::LOOPS.0)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The highest number of a loop among them.
    pub fn last_loop(self) -> Option<u32> {
        (self.0 & Self::LOOPS.0).checked_ilog2()
    }
}

/// What follows from a term's node.
#[derive(Clone, Copy, Default)]
struct Facts {
    /// The least and the greatest value of an index, if both are known to fit in 32 bits.
    range: Option<(i32, i32)>,
    depends: Depends,
    /// Its size as a tree.
    weight: u32,
    /// The operation that first gave it.
    span: Span,
}

/// A fold whose next value is being made, from its turn and its total so far.
pub(in crate::plan) struct Fold {
    pub turn: Term,
    pub total: Term,
    operands: [Term; 3],
}

pub(in crate::plan) struct Terms<'a> {
    pub reporter: &'a Reporter,
    nodes: Interner<Term, Node>,
    facts: Arena<Term, Facts>,
    pub lists: ListInterner<Term>,
    pub ints: ListInterner<i64>,
    pub attributes: ListInterner<Attribute>,
    pub types: ListInterner<Type>,
    pub values: ListInterner<Value>,
    pub excerpts: Interner<ExcerptId, Excerpt>,
    /// The items of the lists that are being made, outermost first.
    pub pending: Pool<Term>,
    pub(super) broken: BrokenFlag,
}

impl<'a> Terms<'a> {
    pub fn new(heap: Heap, reporter: &'a Reporter) -> Self {
        Self {
            reporter,
            nodes: Interner::new(heap),
            facts: Arena::new(heap),
            lists: ListInterner::new(heap),
            ints: ListInterner::new(heap),
            attributes: ListInterner::new(heap),
            types: ListInterner::new(heap),
            values: ListInterner::new(heap),
            excerpts: Interner::new(heap),
            pending: Pool::new(heap),
            broken: BrokenFlag::default(),
        }
    }

    pub fn is_broken(&self) -> bool {
        self.nodes.is_broken()
            || self.facts.is_broken()
            || self.lists.is_broken()
            || self.ints.is_broken()
            || self.attributes.is_broken()
            || self.types.is_broken()
            || self.values.is_broken()
            || self.excerpts.is_broken()
            || self.pending.is_broken()
            || self.broken.is_broken()
    }

    /// Forgets all terms, but not the lists that operators hold.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.facts.clear();
        self.lists.clear();
    }

    /// Exchanges the lists that operators hold, so that terms can move to the other table with their operators.
    pub fn swap_lists(&mut self, other: &mut Self) {
        swap(&mut self.ints, &mut other.ints);
        swap(&mut self.attributes, &mut other.attributes);
        swap(&mut self.types, &mut other.types);
        swap(&mut self.values, &mut other.values);
        swap(&mut self.excerpts, &mut other.excerpts);
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes.at(term)
    }

    pub fn operator(&self, term: Term) -> Operator {
        self.node(term).operator
    }

    pub fn ty(&self, term: Term) -> Type {
        self.node(term).ty
    }

    pub fn operands(&self, term: Term) -> &[Term] {
        self.lists.list(self.node(term).operands)
    }

    /// An item that the list must have.
    pub fn item(&self, list: List<Term>, n: u32) -> Term {
        self.lists.list(list).get(n as usize).copied().unwrap_or(Term::NONE)
    }

    pub fn operand(&self, term: Term, n: u32) -> Term {
        self.item(self.node(term).operands, n)
    }

    pub fn depends(&self, term: Term) -> Depends {
        self.facts.at(term).depends
    }

    /// What any of some terms depends on.
    pub fn depends_of(&self, terms: List<Term>) -> Depends {
        self.lists.list(terms).iter().fold(Depends::default(), |all, &term| all.with(self.depends(term)))
    }

    pub fn weight(&self, term: Term) -> u32 {
        self.facts.at(term).weight
    }

    pub fn span(&self, term: Term) -> Span {
        self.facts.at(term).span
    }

    pub fn range(&self, term: Term) -> Option<(i64, i64)> {
        self.facts.at(term).range.map(|(least, most)| (least.into(), most.into()))
    }

    /// The value of a constant integer, sign-extended. An `i1` is 0 or 1.
    pub fn integer(&self, term: Term) -> Option<i64> {
        if let Operator::Constant(bits) = self.operator(term) { Some(bits as i64) } else { None }
    }

    /// The tensor that a load, a store or a view reaches.
    pub fn tensor_of(&self, access: Term) -> Option<TensorId> {
        self.tensor(*self.operands(access).first()?)
    }

    /// The tensor whose memory a term is.
    pub fn tensor(&self, memory: Term) -> Option<TensorId> {
        if let Operator::Tensor(tensor) = self.operator(memory) { Some(tensor) } else { None }
    }

    pub fn is_load(&self, term: Term) -> bool {
        matches!(self.operator(term), Operator::Load)
    }

    /// The first of some effects that stores to a tensor.
    pub fn store_to(&self, tensor: TensorId, effects: List<Term>) -> Option<Term> {
        let is_store = |effect| matches!(self.operator(effect), Operator::Store);
        self.lists
            .list(effects)
            .iter()
            .copied()
            .find(|&effect| is_store(effect) && self.tensor_of(effect) == Some(tensor))
    }

    /// The number and the size of the loop whose variable a term is.
    pub fn loop_of(&self, term: Term) -> Option<(u32, i64)> {
        if let Operator::Index { number, size } = self.operator(term) { Some((number, size)) } else { None }
    }

    /// The kind of an operation with one result.
    pub fn kind(&self, term: Term) -> Option<OpKind> {
        if let Operator::Apply { kind, .. } = self.operator(term) { Some(kind) } else { None }
    }

    pub fn excerpt(&self, term: Term) -> Option<Excerpt> {
        if let Operator::Excerpt(id) = self.operator(term) { Some(self.excerpts.at(id)) } else { None }
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Result<Term> {
        self.term(Operator::Constant(bits), ty, &[])
    }

    /// A constant `index`.
    pub fn number(&mut self, value: i64) -> Result<Term> {
        self.constant(Type::INDEX, value as u64)
    }

    pub fn boolean(&mut self, value: bool) -> Result<Term> {
        self.constant(Type::I1, value.into())
    }

    /// Any value will do. A scalar is 0, so that the result does not depend on the driver.
    pub fn undefined(&mut self, ty: Type) -> Result<Term> {
        self.term(if ty.scalar().is_some() { Operator::Constant(0) } else { Operator::Undefined }, ty, &[])
    }

    /// Starts a fold of so many turns. [`Terms::end_fold`] takes its next value, and gives its total.
    pub fn begin_fold(&mut self, size: i64, initial: Term) -> Result<Fold> {
        let turn = self.term(Operator::FoldTurn { size }, Type::INDEX, &[])?;
        let total = self.term(Operator::FoldTotal, self.ty(initial), &[])?;
        Ok(Fold { turn, total, operands: [self.number(0)?, self.number(size)?, initial] })
    }

    pub fn end_fold(&mut self, &Fold { operands: [first, end, initial], .. }: &Fold, next: Term) -> Result<Term> {
        self.term(Operator::Fold { step: 1 }, self.ty(initial), &[first, end, initial, next])
    }

    /// The term with exactly these parts.
    pub fn term(&mut self, operator: Operator, ty: Type, operands: &[Term]) -> Result<Term> {
        let operands = self.lists.intern(operands)?;
        self.intern(Node { operator, ty, operands })
    }

    pub fn intern(&mut self, node: Node) -> Result<Term> {
        let term = self.nodes.intern(node)?;
        if term == self.facts.next() {
            let (mut depends, mut weight) = (self.own_dependences(node.operator), 1u32);
            for facts in self.lists.list(node.operands).iter().map(|&operand| self.facts.at(operand)) {
                (depends, weight) = (depends.with(facts.depends), weight.saturating_add(facts.weight));
            }
            if let Operator::Fold { .. } = node.operator {
                depends.0 &= !Depends::FOLD_TURN.0;
            }
            let narrow = |(least, most): (i64, i64)| i32::try_from(least).ok().zip(i32::try_from(most).ok());
            let range = self.range_of(node).and_then(narrow);
            self.facts.push(Facts { range, depends, weight, span: self.reporter.at.get() })?;
        }
        Ok(term)
    }

    fn own_dependences(&self, operator: Operator) -> Depends {
        Depends::ANYTHING.with(match operator {
            Operator::Index { number, .. } => Depends::on_loop(number),
            Operator::Accumulator(_) | Operator::Total(_) => Depends::ACCUMULATORS,
            Operator::Parameter(Parameter { is_written: true, .. }) => Depends::MEMORY.with(Depends::WRITTEN),
            Operator::Tensor(_) | Operator::Parameter(_) => Depends::MEMORY,
            Operator::Assert(_) => Depends::ASSERTIONS,
            Operator::Excerpt(id) if self.excerpts.at(id).has_assertions => Depends::EXCERPTS.with(Depends::ASSERTIONS),
            Operator::Excerpt(_) => Depends::EXCERPTS,
            Operator::Fold { .. } => Depends::FOLDS,
            Operator::FoldTurn { .. } | Operator::FoldTotal => Depends::FOLD_TURN,
            _ => Depends::ANYTHING,
        })
    }

    fn range_of(&self, node: Node) -> Option<(i64, i64)> {
        let operand = || self.range(self.item(node.operands, 0));
        match node.operator {
            Operator::Constant(bits) if node.ty == Type::INDEX => Some((bits as i64, bits as i64)),
            Operator::Index { size, .. }
            | Operator::FoldTurn { size }
            | Operator::Round { count: size }
            | Operator::Turn { count: size, .. }
            | Operator::Remainder(size) => Some((0, size - 1)),
            Operator::Sum { coefficients, constant } => {
                let addends = self.lists.list(node.operands).iter().zip(self.ints.list(coefficients));
                self.range_of_sum(addends.map(|(&term, &coefficient)| (term, coefficient)), constant)
            }
            Operator::Quotient(divisor) => {
                operand().and_then(|(least, most)| least.checked_div(divisor).zip(most.checked_div(divisor)))
            }
            Operator::Clamp(most) => Some((0, most)),
            _ => None,
        }
    }

    pub(super) fn range_of_sum(
        &self,
        addends: impl IntoIterator<Item = (Term, i64)>,
        constant: i64,
    ) -> Option<(i64, i64)> {
        addends.into_iter().try_fold((constant, constant), |(least, most), (term, coefficient)| {
            let (low, high) = self.range(term)?;
            let (low, high) = (low.checked_mul(coefficient)?, high.checked_mul(coefficient)?);
            least.checked_add(low.min(high)).zip(most.checked_add(low.max(high)))
        })
    }
}
