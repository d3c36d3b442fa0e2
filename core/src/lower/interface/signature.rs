//! For `opt`: a function whose parameters and result are one SPIR-V value each, and calls of such functions.

use crate::base::{Limits, List, Result, fail};
use crate::convert::Shape;
use crate::ir::{Op, Type, Value};
use crate::lower::memory::{Root, View};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::lower::vector::Lanes;
use crate::spv::{Flags, Id, Kind, Member, Ty, TyData, Val, put_text};
use spirv::{Op as Spv, StorageClass};

impl<'a> Lowering<'a> {
    /// Makes one attempt at the function.
    pub fn standalone_function(&mut self) -> Result {
        self.begin_attempt();
        let function = self.ir.functions.at(self.function);
        let results = self.ir.type_lists.list(function.results);
        for &input in self.ir.type_lists.list(function.inputs) {
            self.pools.members.push(Member { ty: self.signature(input)?, offset: 0 })?;
        }
        let returned = self.result_signature(results.get(..1).unwrap_or_default())?;
        let entry = self.begin_with_parameters(returned)?;
        // Stands for what a bare pointer does not say. It is an error if anything that is live depends on it.
        let unknown = self.b.read(Spv::Undef, self.index.container(), &[]);
        for (n, argument) in (0..function.inputs.len).zip(self.ir.blocks.at(function.body).arguments.iter()) {
            self.receive(argument, self.b.val(self.pools.parameters.at(n)), unknown)?;
        }
        self.allocate_attributions(&function)?;
        let yielded = self.walk(function.body)?;
        let (start, mut taken) = (self.pools.parameters.count(), 0u32);
        for &ty in results {
            let ids = yielded.slice(taken, self.width(ty)?);
            taken = taken.saturating_add(ids.len);
            self.send(ty, ids).and_then(|sent| self.pools.parameters.push(sent.id))?;
        }
        self.gather_words(start)?;
        self.b.end_function_with(entry, &self.pools.words);
        self.reporter.at.set(function.span);
        if unknown.inst().flags.contains(Flags::LIVE) {
            return fail!(
                self.reporter,
                Unsupported,
                "this depends on a dynamic size, offset or stride, which a pointer does not carry"
            );
        }
        if !self.findings.stale {
            self.add_entry_point(entry, self.ir.name(function.name));
        }
        self.b.check()
    }

    /// Copies the ids that were pushed on `parameters` since `start` to `words`.
    fn gather_words(&mut self, start: u32) -> Result {
        self.pools.words.clear();
        self.pools.parameters.iter().skip(start as usize).try_for_each(|id| self.pools.words.push(id.0))
    }

    fn signature(&self, ty: Type) -> Result<Ty> {
        self.b.with_types(|types| self.types.signature(types, ty))
    }

    fn result_signature(&self, results: &[Type]) -> Result<Ty> {
        match *results {
            [] => Ok(Ty::VOID),
            [only] => self.signature(only),
            _ => fail!(self.reporter, Unsupported, "a SPIR-V function has at most one result"),
        }
    }

    /// Binds a value to a parameter or a call's result. One that cannot be computed with is an error only if it is used.
    fn receive(&mut self, value: Value, whole: Val<'a>, unknown: Val) -> Result {
        let ty = self.ir.type_of(value);
        self.bind(value, List::default());
        if let Some(memref) = self.ir.memref(ty) {
            let class = self.types.class(ty)?;
            let storage = self.reporter.tolerate(self.storage_of(u32::MAX, memref, self.ir.shape(ty), class))?;
            let Some(storage) = storage else { return Ok(()) };
            self.add_root(whole, storage, class, Root::default())?;
            let view = self.new_view(memref, whole)?;
            (View::OFFSET..view.ids.len).for_each(|part| self.set(view.ids, part, unknown));
            if self.reporter.tolerate(self.fill_in(view, memref))?.is_some() {
                self.bind(value, view.ids);
            }
            return Ok(());
        }
        if let TyData::Matrix { .. } = self.b.ty_data(whole.ty()) {
            return self.pools.ids.extend(&[whole.id]).map(|ids| self.bind(value, ids));
        }
        if self.is_tensor(ty) && !self.is_used(value)? {
            return Ok(());
        }
        let shape = self.reporter.tolerate(self.whole_shape(ty))?;
        let Some(shape) = shape.filter(|shape| !shape.repr.is_pair()) else { return Ok(()) };
        let convert = |this: &Self, part: Val<'a>| match (part.ty().kind(), shape.repr.container().kind()) {
            (Kind::BFloat, _) => Num::new(shape.repr, part.convert(Spv::FConvert, shape.repr.container())),
            (Kind::Int, Kind::Float) => this.math.decode(shape.repr, shape.repr.bits(), [part; 2]),
            _ => Num::new(shape.repr, part.bitcast(shape.repr.container())),
        };
        let lanes = match self.long_element(whole.ty()) {
            Some(element) => self.build(shape, &mut |this, n| {
                Ok(convert(this, this.b.pure(Spv::CompositeExtract, element, &[whole.id.0, n])))
            })?,
            None => self.single(convert(self, whole))?,
        };
        if self.is_tensor(ty) {
            let sizes = self.pools.sizes.extend(self.ir.shape(ty))?;
            self.allocate(value, sizes, StorageClass::Function)?;
            return self.store(self.start_of(self.view(value)?)?, lanes);
        }
        self.bind(value, lanes.ids);
        Ok(())
    }

    /// As `shape`, for a tensor too.
    fn whole_shape(&self, ty: Type) -> Result<Shape> {
        let shape = self.types.shape(ty)?;
        Limits::enforce(self.reporter, "lanes in a value", shape.lanes.into(), "lanes", self.limits.lanes)
            .map(|()| shape)
    }

    /// Whether an operation of the function has this operand.
    fn is_used(&mut self, value: Value) -> Result<bool> {
        let (ir, body) = (self.ir, self.ir.functions.at(self.function).body);
        let last = ir.blocks.at(ir.blocks_from(body).last().unwrap_or(body)).terminator;
        let ops = ir.ops.get(ir.blocks.at(body).first_op.0 as usize..=last.0 as usize).unwrap_or_default();
        self.spend(ops.len() as u64 / 16)?;
        Ok(ops.iter().any(|&op| ir.operands(&op).contains(&value)))
    }

    /// The one SPIR-V value that stands for `ids`.
    fn send(&mut self, ty: Type, mut ids: List<Id>) -> Result<Val<'a>> {
        let wanted = self.signature(ty)?;
        if ids.len == 0 {
            return Ok(self.b.undef(wanted));
        }
        if let TyData::Matrix { .. } = self.b.ty_data(wanted) {
            return Ok(self.val(ids, 0));
        }
        if self.is_tensor(ty) {
            let view = View { ids, rank: self.ir.shape(ty).len() as u32, element: self.ir.element(ty) };
            ids = self.load(self.start_of(view)?, self.whole_shape(ty)?)?.ids;
        } else if self.is_pointer(self.val(ids, 0)) {
            let [root, base, skew, offset] =
                [View::ROOT, View::BASE, View::SKEW, View::OFFSET].map(|part| self.val(ids, part));
            let stated = self.ir.memref(ty).map(|memref| memref.layout.map_or(0, |layout| layout.offset));
            if root.ty() == wanted && (base | skew).constant() == Some(0) && offset.signed_constant() == stated {
                return Ok(root);
            }
            return fail!(
                self.reporter,
                Unsupported,
                "this {} is not a whole buffer, so it is not one pointer",
                self.ir.spell(ty)
            );
        }
        let value = Lanes { shape: self.types.shape(ty)?, ids };
        let math = self.math;
        let convert = |part: Num<'a>, lane: Ty| match (lane.kind(), part.repr().container().kind()) {
            (Kind::BFloat, _) => part.low().convert(Spv::FConvert, lane),
            (Kind::Int, Kind::Float) => math.encode(part, lane).into_iter().next().unwrap_or(part.low()),
            _ => part.low().bitcast(lane),
        };
        let Some(element) = self.long_element(wanted) else { return Ok(convert(self.chunk(value, 0), wanted.lane())) };
        self.pools.words.clear();
        (0..value.shape.lanes).try_for_each(|n| self.pools.words.push(convert(self.lane(value, n), element).id.0))?;
        Ok(self.b.pure(Spv::CompositeConstruct, wanted, &self.pools.words))
    }

    /// The lane type of an array, or of a vector that is longer than a chunk.
    fn long_element(&self, ty: Ty) -> Option<Ty> {
        if let TyData::OddVector { element, .. } | TyData::Array { element, .. } = self.b.ty_data(ty) {
            Some(element)
        } else {
            None
        }
    }

    pub fn call_by_name(&mut self, op: &Op) -> Result {
        let start = self.pools.parameters.count();
        self.pools.words.clear();
        put_text(&mut self.pools.words, self.ir.name(self.ir.symbol(op).name))?;
        self.pools.parameters.push(self.b.string(&self.pools.words).id)?;
        for &argument in self.ir.operands(op) {
            let ty = self.ir.type_of(argument);
            let sent = self.send(ty, self.ids(argument)?)?;
            self.pools.parameters.push(sent.id)?;
        }
        self.gather_words(start)?;
        let results = [self.result_type(op); 2];
        let ty = self.result_signature(results.get(..op.result_count.into()).unwrap_or(&results))?;
        let result = self.b.effect(Spv::FunctionCall, ty, &self.pools.words);
        match op.result_count {
            0 => Ok(()),
            _ if self.is_pointer(result) => fail!(self.reporter, Unsupported, "a function cannot return a pointer"),
            _ => self.receive(op.first_result, result, result),
        }
    }
}
