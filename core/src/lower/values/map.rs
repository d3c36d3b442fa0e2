//! The table from source values to ids, and the budget that all lowering draws on.

use crate::base::{Error, Failed, Heap, Limits, List, OrInternal, Reporter, Result, SharedPool, Span, fail};
use crate::convert::{Converter, Element, Repr, Shape};
use crate::ir::{Ir, Op, ScopeId, Type, TypeData, Value};
use crate::lower::scalar::{Arithmetic, Modifiers, Num};
use crate::spv::{Emitter, Id, Ty, Val, text_words};
use core::cell::Cell;
use core::num::NonZeroU32;

pub(in crate::lower) struct ValuePools {
    /// A run of `ids` for each source value. A branch graph appends variables of its own.
    runs: SharedPool<List<Id>>,
    ids: SharedPool<Id>,
    words: SharedPool<u32>,
    line_starts: SharedPool<u32>,
    doubles: SharedPool<(Id, Span)>,
}

impl ValuePools {
    pub fn new(heap: Heap) -> Self {
        let (runs, ids, words) = (SharedPool::new(heap), SharedPool::new(heap), SharedPool::new(heap));
        Self { runs, ids, words, doubles: SharedPool::new(heap), line_starts: SharedPool::new(heap) }
    }

    /// A value is bound before it is read, so old runs do no harm. Clearing them for each function of a large program
    /// would take quadratic time.
    pub fn clear(&mut self) {
        self.ids.clear();
        self.words.clear();
        self.line_starts.clear();
        self.doubles.clear();
    }

    pub fn is_broken(&self) -> bool {
        self.runs.is_broken()
            | self.ids.is_broken()
            | self.words.is_broken()
            | self.line_starts.is_broken()
            | self.doubles.is_broken()
    }
}

/// What each source value has become.
pub(crate) struct ValueMap<'a> {
    pub ir: &'a Ir,
    pub b: &'a Emitter,
    pub reporter: &'a Reporter,
    pub limits: &'a Limits,
    pub types: Converter<'a>,
    pub math: Arithmetic<'a>,
    /// How an `index` is computed.
    pub index: Repr,
    /// How each of the usual scalars is computed, by its number, once a value has had that type.
    scalars: [Cell<Option<Repr>>; Type::USUAL_SCALARS],
    /// Where symbols are looked up. It changes as calls are inlined.
    pub scope: Cell<ScopeId>,
    /// The steps of expansion that are left.
    fuel: Cell<u64>,
    pub(in crate::lower) runs: &'a SharedPool<List<Id>>,
    pub(in crate::lower) ids: &'a SharedPool<Id>,
    /// Room for the operands of one long instruction.
    pub words: &'a SharedPool<u32>,
    /// Whether the module gets the source's names and lines.
    pub debug_info: bool,
    /// Where each line of the text starts, once a position has needed that.
    pub(super) line_starts: &'a SharedPool<u32>,
    /// The first instruction and the place of each operation on an `f64` that the target lacks.
    pub(super) doubles: &'a SharedPool<(Id, Span)>,
}

/// The ids of a memref or tensor of this rank. See `memory::View`.
pub(in crate::lower) fn view_width(rank: u32) -> u32 {
    4 + 2 * rank
}

#[cold]
pub(in crate::lower) fn expansion_error(reporter: &Reporter, limits: &Limits) -> Failed {
    let template =
        "the kernel grows past the expansion limit of {} steps\nraise the limit `expansion` (--max-expansion)";
    reporter.fail(Error::Limit, template, &[&limits.expansion])
}

impl<'a> ValueMap<'a> {
    pub(in crate::lower) fn new(
        types: Converter<'a>,
        math: Arithmetic<'a>,
        limits: &'a Limits,
        fuel: u64,
        pools: &'a ValuePools,
    ) -> Result<Self> {
        let (Converter { ir, reporter, .. }, ValuePools { runs, ids, words, line_starts, doubles }) = (types, pools);
        runs.resize(ir.values.len(), List::default())?;
        let (index, scope, fuel) = (types.repr(Element::Int(types.index_bits))?, Cell::default(), Cell::new(fuel));
        let debug_info = false;
        Ok(Self {
            debug_info,
            line_starts,
            ir,
            b: math.b,
            reporter,
            limits,
            types,
            math,
            index,
            scalars: [const { Cell::new(None) }; Type::USUAL_SCALARS],
            scope,
            fuel,
            runs,
            ids,
            words,
            doubles,
        })
    }

    /// Accounts for work that the source does not spell out, before it is done.
    pub fn spend(&self, steps: u64) -> Result {
        let left = self.fuel.get().checked_sub(steps).ok_or_else(|| expansion_error(self.reporter, self.limits))?;
        self.fuel.set(left);
        self.b.check()
    }

    /// A count that the verifier or the converter has shown not to be zero.
    pub fn divisor(&self, count: u32) -> Result<NonZeroU32> {
        NonZeroU32::new(count).or_internal(self.reporter)
    }

    /// The lanes of a type whose values are numbers, and not views of memory.
    pub fn shape(&self, ty: Type) -> Result<Shape> {
        let known = self.scalars.get(ty.scalar_number()).and_then(Cell::get);
        known.map_or_else(|| self.convert(ty), |repr| Ok(Shape { repr, lanes: 1 }))
    }

    #[inline(never)]
    fn convert(&self, ty: Type) -> Result<Shape> {
        if self.ir.is_tensor(ty) {
            let cause =
                "a tensor can only be a constant that `tensor.extract` reads\npass a kernel its data as memrefs";
            return fail!(self.reporter, Unsupported, cause);
        }
        let shape = self.types.shape(ty)?;
        if shape.repr.container() == Ty::F64 && !self.b.computes(Ty::F64) {
            self.note_double()?;
        } else if let Some(entry) = self.scalars.get(ty.scalar_number()) {
            entry.set(Some(shape.repr));
        }
        Ok(shape)
    }

    pub fn shape_of(&self, value: Value) -> Result<Shape> {
        self.shape(self.ir.type_of(value))
    }

    /// How many ids a value of this type is.
    pub fn width(&self, ty: Type) -> Result<u32> {
        Ok(match self.ir.types.get(ty) {
            Some(TypeData::MemRef(_) | TypeData::Tensor { .. }) => view_width(self.ir.shape(ty).len() as u32),
            Some(TypeData::Matrix { .. }) => 1,
            _ => self.shape(ty)?.width(),
        })
    }

    pub fn modifiers(&self, op: &Op) -> Modifiers {
        Modifiers::of(self.ir, op, self.math.fastmath)
    }

    /// An `index` that is known to fit.
    pub fn small_index(&self, value: i64) -> Num<'a> {
        self.math.integer(self.index, value)
    }

    /// The run of a value, which is empty if the value cannot be computed with.
    pub fn run(&self, value: Value) -> List<Id> {
        self.runs.at(value.0)
    }

    pub fn ids(&self, value: Value) -> Result<List<Id>> {
        let ids = self.run(value);
        if ids.len > 0 { Ok(ids) } else { Err(self.unusable(value)) }
    }

    #[cold]
    fn unusable(&self, value: Value) -> Failed {
        if let Some(constant) = self.wide_constant(value) {
            return self.too_wide(constant);
        }
        let ty = self.ir.spell(self.ir.type_of(value));
        self.reporter.fail(Error::Unsupported, "a parameter of type {} cannot be used", &[&ty])
    }

    /// One id of a run.
    pub fn val(&self, ids: List<Id>, n: u32) -> Val<'a> {
        self.b.val(self.ids.at(ids.start.wrapping_add(n)))
    }

    /// The first id of a value: all of a matrix, and the low word of an integer.
    pub fn word(&self, value: Value) -> Result<Val<'a>> {
        Ok(self.val(self.ids(value)?, 0))
    }

    pub fn bind(&self, value: Value, ids: List<Id>) {
        self.runs.set(value.0, ids);
    }

    /// The run that is this one id.
    pub fn run_of(&self, word: Val) -> Result<List<Id>> {
        self.ids.extend(&[word.id])
    }

    pub fn define_word(&self, value: Value, word: Val) -> Result {
        self.run_of(word).map(|ids| self.bind(value, ids))
    }

    /// Room for `count` ids, which may be filled in while other values are made.
    pub fn reserve(&self, count: u32) -> Result<List<Id>> {
        let start = self.ids.count();
        self.ids.resize((start as usize).saturating_add(count as usize), Id::NONE)?;
        Ok(self.ids.since(start))
    }

    pub fn set(&self, ids: List<Id>, n: u32, value: Val) {
        self.ids.set(ids.start.wrapping_add(n), value.id);
    }

    /// A new run with `change(n, id)` for each id of a run.
    pub fn map_ids(&self, ids: List<Id>, change: &dyn Fn(u32, Val<'a>) -> Result<Val<'a>>) -> Result<List<Id>> {
        self.spend((ids.len / 4).into())?;
        self.concatenate(&mut || (0..ids.len).try_for_each(|n| self.ids.push(change(n, self.val(ids, n))?.id)))
    }

    pub fn copy_ids(&self, ids: List<Id>) -> Result<List<Id>> {
        self.spend((ids.len / 4).into())?;
        self.ids.extend_from_within(ids)
    }

    /// The runs that `make` makes, as one.
    pub fn concatenate(&self, make: &mut dyn FnMut() -> Result) -> Result<List<Id>> {
        let start = self.ids.count();
        make().map(|()| self.ids.since(start))
    }

    /// The ids of several values, one after another.
    pub fn flatten(&self, values: &[Value]) -> Result<List<Id>> {
        match *values {
            [only] => self.ids(only),
            _ => {
                self.concatenate(&mut || values.iter().try_for_each(|&value| self.copy_ids(self.ids(value)?).map(drop)))
            }
        }
    }

    /// An `OpString` of this text.
    pub fn string(&self, text: &[u8]) -> Result<Val<'a>> {
        self.words.clear();
        text_words(text).try_for_each(|word| self.words.push(word))?;
        Ok(self.b.string(&self.words.borrow()?))
    }

    pub fn have_same_ids(&self, one: List<Id>, other: List<Id>) -> bool {
        self.ids.items(one).eq(self.ids.items(other))
    }
}
