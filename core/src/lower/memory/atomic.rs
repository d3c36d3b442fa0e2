//! Atomic read-modify-write: one instruction where the target has it, else a compare-and-swap loop.

use super::address::Place;
use super::{Needs, Root};
use crate::base::{Result, fail};
use crate::convert::{Element, Shape};
use crate::ir::{Op, OpKind};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::spv::{Id, Kind, Loop, Ty, Val};
use crate::target::{Capability, Lacking};
use spirv::{Op as Spv, StorageClass};

/// An update between [`Lowering::begin_exchange`] and [`Lowering::end_exchange`].
#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct Exchange {
    /// Absent where no other invocation can interfere.
    retry: Option<Loop>,
    pointer: Id,
    shift: Id,
    expected: Id,
    old: [Id; 2],
}

impl<'a> Lowering<'a> {
    pub(super) fn atomic_rmw(&mut self, op: &Op) -> Result {
        let (operand, combiner, place) = (self.num(self.operand(op, 0))?, self.ir.combiner(op), self.place_of(op, 1)?);
        if let Some(old) = self.atomic_instruction(place, combiner, operand)? {
            return self.define(op.first_result, old);
        }
        let (exchange, old) = self.begin_exchange(place)?;
        let new = combiner
            .map_or(Ok(operand), |combiner| self.compute_with(combiner, self.modifiers(op), &[old, operand]))?;
        let old = self.end_exchange(place, exchange, new)?;
        self.define(op.first_result, old)
    }

    fn atomic_instruction(
        &mut self,
        place: Place<'a>,
        combiner: Option<OpKind>,
        operand: Num<'a>,
    ) -> Result<Option<Num<'a>>> {
        let root = self.pools.roots.at(place.root);
        let width = root.word.bits();
        if self.is_exclusive(&root) || width < 32 || place.repr.bits() != width || place.element_lanes > 1 {
            return Ok(None);
        }
        let float_add = if width == 32 { Capability::AtomicFloat32AddEXT } else { Capability::AtomicFloat64AddEXT };
        // Vulkan has a separate feature for float atomics in workgroup memory, which a target cannot state.
        let adds_floats =
            root.word.kind() == Kind::Float && root.class != StorageClass::Workgroup && self.b.target.allows(float_add);
        let instruction = match combiner {
            None => Spv::AtomicExchange,
            Some(OpKind::AddF) if adds_floats => Spv::AtomicFAddEXT,
            Some(OpKind::AddI) => Spv::AtomicIAdd,
            Some(OpKind::AndI) => Spv::AtomicAnd,
            Some(OpKind::OrI) => Spv::AtomicOr,
            Some(OpKind::XOrI) => Spv::AtomicXor,
            Some(OpKind::MinSI) => Spv::AtomicSMin,
            Some(OpKind::MaxSI) => Spv::AtomicSMax,
            Some(OpKind::MinUI) => Spv::AtomicUMin,
            Some(OpKind::MaxUI) => Spv::AtomicUMax,
            _ => return Ok(None),
        };
        let word = self.prepare_atomic(place, instruction != Spv::AtomicFAddEXT)?;
        let ([scope, semantics], [bits, _]) = (self.atomic_operands(&root), self.math.encode(operand, word));
        let old = self.b.effect(
            instruction,
            word,
            &[self.word_pointer(&root, place.position).id.0, scope, semantics, bits.id.0],
        );
        Ok(Some(self.math.decode(place.repr, place.bits, [old; 2])))
    }

    /// Checks that atomics can work at `place`, and gives the type that they work on.
    fn prepare_atomic(&mut self, place: Place<'a>, as_integer: bool) -> Result<Ty> {
        let word = self.pools.roots.at(place.root).word.lane();
        if place.bits > 32 && as_integer && !self.b.target.allows(Capability::Int64Atomics) {
            let kind = if let Element::Float(_) = place.repr.element() { "f" } else { "i" };
            let lacking = Lacking(&self.b.target, Capability::Int64Atomics);
            return fail!(self.reporter, Unsupported, "{}{} atomics need {}", kind, place.repr.bits(), lacking);
        }
        self.check_atomic_width(self.pools.roots.at(place.root).class, word.bits())?;
        if place.element_lanes > 1 || place.bits > word.bits().max(32) {
            return fail!(self.reporter, Unsupported, "an atomic cannot update an element that spans several words");
        }
        self.check_aligned(place)?;
        self.note_write(place.root)?;
        self.require(place.root, Needs { words: as_integer, ..Needs::ATOMIC_WORDS })?;
        if place.bits < 32 {
            self.share_words(place.root)?;
        }
        self.note_read(place.root);
        Ok(if as_integer { Ty::int(word.bits().max(32)) } else { word })
    }

    /// Refuses a place that one instruction cannot be sure to reach.
    pub fn check_aligned(&self, place: Place) -> Result {
        let cause = "this access must start at a multiple of its element's size, and its `memref.view` may not\n\
                     if it does, say so with `memref.assume_alignment`";
        if place.skew.is_some() { fail!(self.reporter, Unsupported, cause) } else { Ok(()) }
    }

    /// Starts an update of the element at `place`, and gives its old value.
    pub fn begin_exchange(&mut self, place: Place<'a>) -> Result<(Exchange, Num<'a>)> {
        let root = self.pools.roots.at(place.root);
        if self.is_exclusive(&root) {
            let old = self
                .load(place, Shape { repr: place.repr, lanes: place.element_lanes.min(4) })
                .map(|old| self.chunk(old, 0))?;
            return Ok((Exchange { old: [old.low().id, old.high().id], ..Exchange::default() }, old));
        }
        let word = self.prepare_atomic(place, true)?;
        let field = self.field(place, word.bits());
        let pointer = self.word_pointer(&root, field.word);
        let first = self.read(place.root, pointer, word, true);
        let retry = self.b.begin_loop();
        let expected = self.b.carry(first);
        let old = self.math.decode(place.repr, place.bits, [expected >> field.shift; 2]);
        let (pointer, shift, expected) = (pointer.id, field.shift.id, expected.id);
        Ok((Exchange { retry: Some(retry), pointer, shift, expected, old: [old.low().id, old.high().id] }, old))
    }

    /// Stores `new` unless the word has changed, in which case the update is repeated. Gives the value that was replaced.
    pub fn end_exchange(&mut self, place: Place<'a>, exchange: Exchange, new: Num<'a>) -> Result<Num<'a>> {
        let [low, high] = exchange.old.map(|id| self.b.val(id));
        let old = Num::of_words(new.repr(), low, high);
        let Some(retry) = exchange.retry else {
            return self.single(new).and_then(|new| self.store(place, new)).map(|()| old);
        };
        let (expected, shift): (Val, Val) = (self.b.val(exchange.expected), self.b.val(exchange.shift));
        let [bits, _] = self.math.encode(new, expected.ty());
        let mask = self.b.constant(expected.ty(), !u64::MAX.unbounded_shl(place.bits)) << shift;
        let desired = expected & !mask | bits << shift;
        let (root, pointer) = (self.pools.roots.at(place.root), self.b.val(exchange.pointer));
        self.swap_or_retry(&root, retry, pointer, expected, desired);
        Ok(old.map(|word| self.b.exit(retry, word.id)))
    }

    /// Ends a loop that carries `expected`. It is left once `desired` has replaced that in memory.
    pub(super) fn swap_or_retry(&self, root: &Root, retry: Loop, pointer: Val, expected: Val<'a>, desired: Val) {
        let [scope, semantics] = self.atomic_operands(root);
        let operands = [pointer.id.0, scope, semantics, semantics, desired.id.0, expected.id.0];
        let seen = self.b.effect(Spv::AtomicCompareExchange, expected.ty(), &operands);
        self.b.loop_while(retry, seen.ne(expected));
        self.b.set_next(expected.id, seen.id);
        self.b.end_loop(retry);
    }
}
