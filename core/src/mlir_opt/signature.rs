//! Lowers a function as it stands: nothing is folded, dropped or inlined, and each parameter and its result are one
//! SPIR-V value.

use crate::analysis::Base;
use crate::base::{Limits, List, Result, SharedPool, fail, pools};
use crate::convert::{Converter, Shape};
use crate::ir::ops::{self, Trait};
use crate::ir::{Function, FunctionId, Op, OpKind, Type, Value};
use crate::lower::{self, Lanes, Memory, Next, Num, Origin, Settings, Subgroups, ValueMap, View, Walker};
use crate::spv::{Emitter, Flags, Id, Kind, Member, Ty, TyData, Val};
use spirv::{Op as Spv, StorageClass};

pools! {
    pub(super) struct SignaturePools {
        parameter_types: SharedPool<Member>,
        /// The operands of the call or return that is being made.
        operands: SharedPool<u32>,
    }
}

/// Makes a function the only entry point of `lowering`'s module.
pub(super) fn convert_function(
    types: Converter,
    id: FunctionId,
    limits: &Limits,
    lowering: &mut lower::Scratch,
    pools: &SignaturePools,
) -> Result {
    let function = &types.ir.functions.at(id);
    types.ir.check(function.defect, types.reporter)?;
    let stated = Some(types.target.limits.min_subgroup_size).filter(|&size| size > 0);
    let settings = Settings {
        workgroup_size: function.workgroup_size,
        // Any caller may reach the function with only some of its lanes.
        subgroups: Subgroups {
            promised: stated.or(Some(Subgroups::USUAL_SIZE)),
            may_diverge: true,
            ..Subgroups::default()
        },
        table_class: StorageClass::Function,
        folds_branches: false,
        can_add_binding: false,
    };
    lowering.lower_functions(types, limits, &mut |module| {
        module.function(id, settings, &mut |walker| {
            let (values, memory) = (walker.values, walker.memory);
            Signature { b: values.b, values, memory, walker, function, pools }.convert()
        })
    })
}

struct Signature<'a> {
    b: &'a Emitter,
    values: &'a ValueMap<'a>,
    memory: &'a Memory<'a>,
    walker: &'a Walker<'a>,
    function: &'a Function,
    pools: &'a SignaturePools,
}

impl<'a> Signature<'a> {
    fn convert(&self) -> Result {
        let (ir, function, SignaturePools { parameter_types, operands }) = (self.values.ir, self.function, self.pools);
        let (results, first_variable) =
            (ir.type_lists.list(function.results), self.b.view(|module| module.variables.count()));
        parameter_types.clear();
        for &input in ir.type_lists.list(function.inputs) {
            parameter_types.push(Member { ty: self.signature(input)?, offset: 0 })?;
        }
        // A function that keeps its MLIR signature may have more results, which only the printer sees.
        let returned = results.first().map_or(Ok(Ty::VOID), |&first| self.signature(first))?;
        let entry = self.b.begin_function(returned, &parameter_types.borrow()?);
        let parameters = self.values.concatenate(&mut || {
            parameter_types
                .iter()
                .try_for_each(|parameter| self.values.run_of(self.b.parameter(parameter.ty)).map(drop))
        })?;
        // Stands for what a bare pointer does not say. It is an error if anything that is live depends on it.
        let unknown = self.b.read(Spv::Undef, self.values.index.container(), &[]);
        for (n, argument) in (0..parameters.len).zip(ir.blocks.at(function.body).arguments.iter()) {
            self.receive(argument, self.values.val(parameters, n), unknown)?;
        }
        self.memory.allocate_attributions(function)?;
        let mut yielded = self.walker.walk_with(function.body, &|op| self.lower(op))?;
        operands.clear();
        for &ty in results {
            let width = self.values.width(ty)?;
            operands.push(self.send(ty, yielded.slice(0, width))?.id.0)?;
            yielded = yielded.slice(width, u32::MAX);
        }
        self.b.end_function_with(entry, &operands.borrow()?);
        self.b.check()?;
        self.walker.gpu.check_convergence(entry)?;
        if unknown.inst().flags.contains(Flags::LIVE) {
            let cause = "this depends on a dynamic size, offset or stride, which a pointer does not carry";
            return fail!(self.values.reporter.on(function.span), Unsupported, cause);
        } else if !self.walker.is_stale() {
            self.b.add_entry_point(entry, ir.name(function.name), function.workgroup_size, first_variable);
        }
        self.b.check()
    }

    fn lower(&self, op: &'a Op) -> Result<Next> {
        let next = match op.kind {
            OpKind::Call => return self.call(ops::Call::of(self.values.ir, op)).map(Into::into),
            kind if kind.has(Trait::Elementwise) => self.b.without_simplifying(|| self.walker.lower(op))?,
            _ => self.walker.lower(op)?,
        };
        if let Next::Following = next {
            op.results().iter().for_each(|result| self.keep(result));
        }
        Ok(next)
    }

    /// Keeps a value that nothing uses. Of a view, that is the memory behind it.
    fn keep(&self, value: Value) {
        let ids = self.values.run(value);
        let count = if ids.len > 0 && self.values.val(ids, 0).is_pointer() { 1 } else { ids.len };
        (0..count).for_each(|n| self.b.keep(self.values.val(ids, n).id));
    }

    fn call(&self, op: ops::Call) -> Result {
        let (&ValueMap { ir, reporter, .. }, operands) = (self.values, &self.pools.operands);
        operands.clear();
        operands.push(self.values.string(ir.name(op.callee().name))?.id.0)?;
        for &argument in op.operands() {
            operands.push(self.send(ir.type_of(argument), self.values.ids(argument)?)?.id.0)?;
        }
        if op.results().count > 1 {
            return fail!(reporter, Unsupported, "a SPIR-V function has at most one result");
        }
        let result = op.results().iter().next();
        let ty = result.map_or(Ok(Ty::VOID), |result| self.signature(ir.type_of(result)))?;
        let returned = self.b.effect(Spv::FunctionCall, ty, &operands.borrow()?);
        match result {
            None => Ok(()),
            Some(_) if returned.is_pointer() => fail!(reporter, Unsupported, "a function cannot return a pointer"),
            Some(result) => self.receive(result, returned, returned),
        }
    }

    fn signature(&self, ty: Type) -> Result<Ty> {
        self.b.with_types(|types| self.values.types.signature(types, ty))
    }

    /// Binds a value to a parameter or a call's result. One that cannot be computed with is an error only if it is used.
    fn receive(&self, value: Value, whole: Val<'a>, unknown: Val) -> Result {
        let (values @ &ValueMap { ir, reporter, .. }, memory) = (self.values, self.memory);
        let ty = ir.type_of(value);
        values.bind(value, List::default());
        if let Some(memref) = ir.memref(ty) {
            let class = values.types.class(ty)?;
            let needs = memory.needs(Base::Value(value), value, class)?;
            let Some(storage) = reporter.tolerate(memory.storage(needs, memref, ir.shape(ty), class))? else {
                return Ok(());
            };
            memory.add_root(whole, storage, needs, class, Origin::Local)?;
            let view = memory.new_view(memref, whole)?;
            (View::OFFSET..view.ids.len).for_each(|part| memory.set_part(view, part, unknown));
            if reporter.tolerate(memory.set_static_parts(view, memref))?.is_some() {
                values.bind(value, view.ids);
            }
            return Ok(());
        } else if let TyData::Matrix { .. } = self.b.ty_data(whole.ty()) {
            return values.define_word(value, whole);
        } else if ir.is_tensor(ty) && !self.is_used(value)? {
            return Ok(());
        }
        let Some(shape) = reporter.tolerate(self.whole_shape(ty))?.filter(|shape| !shape.repr.is_pair()) else {
            return Ok(());
        };
        let convert = |part: Val<'a>| match (part.ty().kind(), shape.repr.container().kind()) {
            (Kind::BFloat, _) => Num::new(shape.repr, part.convert(Spv::FConvert, shape.repr.container())),
            (Kind::Int, Kind::Float) => values.math.decode(shape.repr, shape.repr.bits(), [part; 2]),
            _ => Num::new(shape.repr, part.bitcast(shape.repr.container())),
        };
        let lanes = match self.long_element(whole.ty()) {
            Some(element) => values
                .build(shape, &mut |n| Ok(convert(self.b.pure(Spv::CompositeExtract, element, &[whole.id.0, n]))))?,
            None => values.one_chunk(convert(whole))?,
        };
        if ir.is_tensor(ty) {
            memory.allocate(value, ir.shape(ty), StorageClass::Function)?;
            return memory.store(&memory.start_of(memory.view(value)?)?, lanes);
        }
        values.bind(value, lanes.ids());
        Ok(())
    }

    /// The lanes of a value, or of all of a tensor.
    fn whole_shape(&self, ty: Type) -> Result<Shape> {
        let (shape, most) = (self.values.types.shape(ty)?, self.values.limits.lanes);
        Limits::enforce(self.values.reporter, "lanes in a value", shape.lanes.into(), "lanes", most).map(|()| shape)
    }

    /// Whether an operation of the function has this operand.
    fn is_used(&self, value: Value) -> Result<bool> {
        let ir = self.values.ir;
        self.values.spend(ir.ops_of(self.function).count() as u64 / 16)?;
        Ok(ir.ops_of(self.function).any(|op| ir.operands(ir.op(op)).contains(&value)))
    }

    /// The one SPIR-V value that stands for `ids`.
    fn send(&self, ty: Type, mut ids: List<Id>) -> Result<Val<'a>> {
        let (values @ &ValueMap { ir, reporter, .. }, wanted) = (self.values, self.signature(ty)?);
        if ids.len == 0 {
            return Ok(self.b.undef(wanted));
        } else if let TyData::Matrix { .. } = self.b.ty_data(wanted) {
            return Ok(values.val(ids, 0));
        } else if ir.is_tensor(ty) {
            let view = View { ids, rank: ir.shape(ty).len() as u32, element: ir.element(ty) };
            ids = self.memory.load(&self.memory.start_of(view)?, self.whole_shape(ty)?)?.ids();
        } else if let Some(memref) = ir.memref(ty) {
            let [root, base, skew, offset] =
                [View::ROOT, View::BASE, View::SKEW, View::OFFSET].map(|part| values.val(ids, part));
            let starts_at_root = (base | skew).constant() == Some(0)
                && offset.signed_constant() == Some(memref.layout.map_or(0, |layout| layout.offset));
            let cause = "this {} is not a whole buffer, so it is not one pointer";
            return if root.ty() == wanted && starts_at_root {
                Ok(root)
            } else {
                fail!(reporter, Unsupported, cause, ir.spell(ty))
            };
        }
        let value = Lanes::new(values.types.shape(ty)?, ids);
        let convert = |part: Num<'a>, lane: Ty| match (lane.kind(), part.repr().container().kind()) {
            (Kind::BFloat, _) => part.low().convert(Spv::FConvert, lane),
            (Kind::Int, Kind::Float) => {
                let [bits, _] = values.math.encode(part, lane);
                bits
            }
            _ => part.low().bitcast(lane),
        };
        let Some(element) = self.long_element(wanted) else {
            return Ok(convert(values.chunk(value, 0), wanted.lane()));
        };
        values.words.clear();
        (0..value.shape().lanes).try_for_each(|n| values.words.push(convert(values.lane(value, n), element).id.0))?;
        Ok(self.b.pure(Spv::CompositeConstruct, wanted, &values.words.borrow()?))
    }

    /// The lane type of an array, or of a vector that is longer than a chunk.
    fn long_element(&self, ty: Ty) -> Option<Ty> {
        match self.b.ty_data(ty) {
            TyData::OddVector { element, .. } | TyData::Array { element, .. } => Some(element),
            _ => None,
        }
    }
}
