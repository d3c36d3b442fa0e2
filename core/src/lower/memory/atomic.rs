//! Atomic read-modify-write: one instruction where the target has it, else a compare-and-swap loop.

use super::access::Extent;
use super::layer::Memory;
use super::place::Place;
use super::root::Root;
use super::view::Subscript;
use crate::base::{Result, fail};
use crate::convert::{Element, Shape};
use crate::ir::OpKind;
use crate::ir::ops::{self, OpView};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::spv::{Id, Kind, Loop, Ty, Val};
use crate::target::{Capability, Lacking};
use spirv::{Op as Spv, StorageClass};

lowers!(Memory: AtomicRmw => Memory::atomic_rmw);

/// An update between [`Memory::begin_exchange`] and [`Memory::end_exchange`].
#[derive(Clone, Copy)]
pub(in crate::lower) struct Exchange {
    /// Absent where no other invocation can interfere.
    retry: Option<Retry>,
    old: [Id; 2],
}

/// A compare-and-swap loop that is open.
#[derive(Clone, Copy)]
struct Retry {
    repeat: Loop,
    pointer: Id,
    shift: Id,
    expected: Id,
}

impl<'a> Memory<'a> {
    fn atomic_rmw(&self, op: ops::AtomicRmw) -> Result {
        let (operand, combiner) = (self.values.num(op.value())?, op.kind().combiner());
        let place = &self.place(&Subscript::new(op.memref(), op.indices(), None))?;
        if let Some(old) = self.atomic_instruction(place, combiner, operand)? {
            return self.values.define(op.result(), old);
        }
        let ((exchange, old), modifiers) = (self.begin_exchange(place)?, self.values.modifiers(op.operation()));
        let new = combiner.map_or(Ok(operand), |combiner| self.math.combine(combiner, modifiers, old, operand))?;
        self.values.define(op.result(), self.end_exchange(place, exchange, new)?)
    }

    fn atomic_instruction(
        &self,
        place: &Place<'a>,
        combiner: Option<OpKind>,
        operand: Num<'a>,
    ) -> Result<Option<Num<'a>>> {
        let root = self.roots.at(place.root);
        let width = root.word().bits();
        if self.is_exclusive(&root) || width < 32 || place.repr.bits() != width || place.element_lanes > 1 {
            return Ok(None);
        }
        let adds_floats = root.word().kind() == Kind::Float && self.adds_floats(width, root.class);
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
    fn prepare_atomic(&self, place: &Place<'a>, as_integer: bool) -> Result<Ty> {
        self.require_array(place.root, "an atomic")?;
        let (root, target) = (self.roots.at(place.root), &self.b.target);
        let word = root.word().lane();
        if place.bits > 32 && as_integer && !target.allows(Capability::Int64Atomics) {
            let kind = if let Element::Float(_) = place.repr.element() { "f" } else { "i" };
            let lacking = Lacking(target, Capability::Int64Atomics);
            return fail!(self.reporter, Unsupported, "{}{} atomics need {}", kind, place.repr.bits(), lacking);
        } else if word.bits() > 32 && root.class == StorageClass::Workgroup && target.limits.no_workgroup_int64_atomics
        {
            let cause = "64-bit atomics in workgroup memory need shaderSharedInt64Atomics, which {} lacks";
            return fail!(self.reporter, Unsupported, cause, target);
        } else if place.element_lanes > 1 || place.bits > word.bits().max(32) {
            return fail!(self.reporter, Unsupported, "an atomic cannot update an element that spans several words");
        }
        self.check_aligned(place)?;
        self.note_write(place.root, false)?;
        if as_integer {
            self.require_words(&root)?;
        }
        if place.bits < 32 {
            self.share_words(place.root)?;
        }
        self.note_read(place.root);
        Ok(if as_integer { Ty::int(word.bits().max(32)) } else { word })
    }

    /// Refuses a place that one instruction cannot be sure to reach.
    pub(in crate::lower) fn check_aligned(&self, place: &Place) -> Result {
        let cause = "this access must start at a multiple of its element's size, and its `memref.view` may not\n\
                     if it does, say so with `memref.assume_alignment`";
        if place.skew.is_some() { fail!(self.reporter, Unsupported, cause) } else { Ok(()) }
    }

    /// Starts an update of the element at `place`, and gives its old value.
    pub(in crate::lower) fn begin_exchange(&self, place: &Place<'a>) -> Result<(Exchange, Num<'a>)> {
        let root = self.roots.at(place.root);
        let (retry, old) = if self.is_exclusive(&root) {
            (
                None,
                self.values.chunk(self.load(place, Shape { repr: place.repr, lanes: place.element_lanes.min(4) })?, 0),
            )
        } else {
            let word = self.prepare_atomic(place, true)?;
            let field = self.field(place, 0, word.bits());
            let pointer = self.word_pointer(&root, field.word);
            let first = self.read(&root, pointer, word, Extent::Partial);
            let repeat = self.b.begin_loop();
            let expected = self.b.carry(first);
            let retry = Retry { repeat, pointer: pointer.id, shift: field.shift.id, expected: expected.id };
            (Some(retry), self.math.decode(place.repr, place.bits, [expected >> field.shift; 2]))
        };
        Ok((Exchange { retry, old: [old.low().id, old.high().id] }, old))
    }

    /// Stores `new` unless the word has changed, in which case the update is repeated. Gives the value that was replaced.
    pub(in crate::lower) fn end_exchange(
        &self,
        place: &Place<'a>,
        exchange: Exchange,
        new: Num<'a>,
    ) -> Result<Num<'a>> {
        let old = Num::of_words(new.repr(), self.b.val(exchange.old[0]), self.b.val(exchange.old[1]));
        let Some(retry) = exchange.retry else { return self.store(place, self.values.one_chunk(new)?).map(|()| old) };
        let (pointer, shift, expected) =
            (self.b.val(retry.pointer), self.b.val(retry.shift), self.b.val(retry.expected));
        let [bits, _] = self.math.encode(new, expected.ty());
        let mask = self.b.constant(expected.ty(), !u64::MAX.unbounded_shl(place.bits)) << shift;
        self.swap_or_retry(
            &self.roots.at(place.root),
            retry.repeat,
            pointer,
            expected,
            expected & !mask | bits << shift,
        );
        Ok(old.after(retry.repeat))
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
