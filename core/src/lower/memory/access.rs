//! Loads and stores of dense scalars, whatever the width of the words that they lie in.

use super::address::Place;
use super::sum::Sum;
use super::{Needs, Root};
use crate::base::Result;
use crate::convert::{Element, Repr, Shape};
use crate::lower::state::Lowering;
use crate::lower::vector::{Lanes, divisor};
use crate::spv::{Kind, Ty, Val};
use spirv::Op;

/// Where a scalar lies in a wider word.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub word: Sum<'a>,
    pub shift: Val<'a>,
}

/// Bits that are about to be stored in one word.
#[derive(Clone, Copy)]
struct Patch<'a> {
    field: Field<'a>,
    bits: Val<'a>,
    mask: Val<'a>,
}

/// The type that a word is computed with.
fn plain(word: Ty) -> Ty {
    if matches!(word.kind(), Kind::Signed | Kind::Unsigned) { word.as_int() } else { word }
}

impl<'a> Lowering<'a> {
    pub fn load(&mut self, place: Place<'a>, shape: Shape) -> Result<Lanes> {
        let root = self.pools.roots.at(place.root);
        let width = root.word.bits();
        if place.skew.is_some() {
            return self.load_bytewise(place, shape);
        } else if place.bits < width {
            return self.load_fields(place, shape, width);
        }
        self.build_chunks(shape, &mut |this, first, count| {
            if let Some(pointer) = this.whole_element(&root, place.skip(first), count) {
                let element = this.read(place.root, pointer, root.word, false);
                return Ok(this.math.decode(place.repr, place.bits, [element; 2]));
            }
            this.join(first, count, &mut |this, lane| {
                let first_word = place.skip(lane).position.times(place.bits / divisor(width));
                let low = this.read_word(place.root, first_word, false);
                let high = if place.bits > width { this.read_word(place.root, first_word.plus(1), false) } else { low };
                Ok(this.math.decode(place.repr, place.bits, [low, high]))
            })
        })
    }

    /// Loads each word once for the lanes that are known to share it, and shifts a whole chunk at a time.
    fn load_fields(&mut self, place: Place<'a>, shape: Shape, width: u32) -> Result<Lanes> {
        let per_word = width / divisor(place.bits);
        let is_partial =
            shape.lanes % divisor(per_word) != 0 || !matches!(place.position.divide(per_word), Some((_, 0)));
        let mut latest: Option<(Field, Val)> = None;
        self.build_chunks(shape, &mut |this, first, count| {
            let (b, mut shifts) = (this.b, heapless::Vec::<Val, 4>::new());
            let words = b.vector(count, &mut |n| {
                let field = this.field(place.skip(first + n), width);
                let known = latest.filter(|(previous, _)| previous.word.is_same(field.word)).map(|(_, word)| word);
                let word =
                    known.unwrap_or_else(|| this.read_word(place.root, field.word, is_partial).bitcast(Ty::int(width)));
                latest = Some((field, word));
                let _ = shifts.push(field.shift);
                word
            });
            let shifts = b.vector(count, &mut |n| shifts.get(n as usize).copied().unwrap_or(words));
            Ok(this.math.decode(place.repr, place.bits, [words >> shifts; 2]))
        })
    }

    pub fn store(&mut self, place: Place<'a>, value: Lanes) -> Result {
        if place.skew.is_some() {
            return self.store_bytewise(place, value);
        }
        self.note_write(place.root)?;
        let root = self.pools.roots.at(place.root);
        if value.shape.lanes > 1 || place.bits > root.word.bits() {
            // Its parts are stored one by one.
            self.note_output(&root);
        }
        let (word, width) = (plain(root.word.lane()), root.word.bits());
        if value.shape.lanes == 1 && place.bits == width {
            let [bits, _] = self.math.encode(self.chunk(value, 0), word);
            self.write(&root, self.word_pointer(&root, place.position), bits);
            return Ok(());
        } else if place.bits < width {
            return self.store_fields(place, value, width);
        }
        self.spend(value.shape.lanes.into())?;
        for first in (0..value.shape.lanes.div_ceil(4)).map(|chunk| chunk * 4) {
            let count = (value.shape.lanes - first).min(4);
            if let Some(pointer) = self.whole_element(&root, place.skip(first), count) {
                let [element, _] = self.math.encode(self.chunk(value, first / 4), word);
                self.write(&root, pointer, element);
                continue;
            }
            for lane in first..first + count {
                let words = place.bits / divisor(width);
                let first_word = place.skip(lane).position.times(words);
                for (n, bits) in (0..words).zip(self.math.encode(self.lane(value, lane), word)) {
                    self.write(&root, self.word_pointer(&root, first_word.plus(n.into())), bits);
                }
            }
        }
        Ok(())
    }

    /// Gathers the lanes that are known to share a word, and stores each word once.
    fn store_fields(&mut self, place: Place<'a>, value: Lanes, width: u32) -> Result {
        self.require(place.root, Needs::WORDS)?;
        self.spend(value.shape.lanes.into())?;
        let ones = self.b.constant(Ty::int(width), !u64::MAX.unbounded_shl(place.bits));
        let mut pending: Option<Patch> = None;
        for lane in 0..value.shape.lanes {
            let field = self.field(place.skip(lane), width);
            let [bits, _] = self.math.encode(self.chunk(value, lane / 4), Ty::int(width));
            let mut patch = Patch { field, bits: bits.lane(lane % 4) << field.shift, mask: ones << field.shift };
            match pending {
                Some(same) if same.field.word.is_same(field.word) => {
                    (patch.bits, patch.mask) = (same.bits | patch.bits, same.mask | patch.mask);
                }
                Some(complete) => self.patch_word(place, complete)?,
                None => {}
            }
            pending = Some(patch);
        }
        pending.map_or(Ok(()), |last| self.patch_word(place, last))
    }

    /// Neighbours in the word may be written by other invocations at the same time, and must not lose their writes.
    fn patch_word(&mut self, place: Place<'a>, Patch { field, bits, mask }: Patch<'a>) -> Result {
        let root = self.pools.roots.at(place.root);
        let pointer = self.word_pointer(&root, field.word);
        if mask.constant() == Some(mask.ty().mask()) {
            self.write(&root, pointer, bits);
            return Ok(());
        } else if self.is_exclusive(&root) {
            let old = self.read(place.root, pointer, root.word.lane(), true);
            self.write(&root, pointer, old & !mask | bits);
            return Ok(());
        }
        self.require(place.root, Needs::ATOMIC_WORDS)?;
        self.share_words(place.root)?;
        let [scope, semantics] = self.atomic_operands(&root);
        let update = |op, operand: Val| self.b.effect(op, bits.ty(), &[pointer.id.0, scope, semantics, operand.id.0]);
        if bits.constant() == Some(0) {
            update(Op::AtomicAnd, !mask);
        } else if bits.id == mask.id {
            update(Op::AtomicOr, bits);
        } else if place.repr == Repr::BOOL {
            // Only one bit of a bool varies, so two of these pairs cannot leave a mixture of their values.
            update(Op::AtomicAnd, !mask | bits);
            update(Op::AtomicOr, bits);
        } else {
            let first = self.b.read(Op::AtomicLoad, bits.ty(), &[pointer.id.0, scope, semantics]);
            let retry = self.b.begin_loop();
            let expected = self.b.carry(first);
            self.swap_or_retry(&root, retry, pointer, expected, expected & !mask | bits);
        }
        Ok(())
    }

    /// Loads scalars that may not lie at a multiple of their size.
    fn load_bytewise(&mut self, place: Place<'a>, shape: Shape) -> Result<Lanes> {
        let [byte, stored] = self.unaligned_shapes(place, shape)?;
        let bytes = self.load(place.in_bytes(byte.repr), byte)?;
        let integers = self.reinterpret(bytes, stored)?;
        self.recode(integers, shape, place.bits)
    }

    fn store_bytewise(&mut self, place: Place<'a>, value: Lanes) -> Result {
        let [byte, stored] = self.unaligned_shapes(place, value.shape)?;
        let integers = self.recode(value, stored, place.bits)?;
        let bytes = self.reinterpret(integers, byte)?;
        self.store(place.in_bytes(byte.repr), bytes)
    }

    /// A value as bytes, and as integers of the size that its scalars are stored in.
    fn unaligned_shapes(&self, place: Place, shape: Shape) -> Result<[Shape; 2]> {
        let byte = Shape { repr: self.types.repr(Element::Int(8))?, lanes: shape.lanes.saturating_mul(place.bits / 8) };
        Ok([byte, Shape { repr: self.types.repr(Element::Int(place.bits))?, ..shape }])
    }

    /// The value of another type that is stored as the same `bits` bits in each lane.
    fn recode(&mut self, value: Lanes, shape: Shape, bits: u32) -> Result<Lanes> {
        self.build_chunks(shape, &mut |this, first, _| {
            Ok(this.math.decode(shape.repr, bits, this.math.encode(this.chunk(value, first / 4), Ty::I32)))
        })
    }

    pub(super) fn field(&self, place: Place<'a>, width: u32) -> Field<'a> {
        let per_word = width.checked_div(place.bits).unwrap_or(1).max(1);
        if let Some((word, nth)) = place.position.divide(per_word) {
            return Field { word, shift: self.b.word(nth * place.bits) };
        }
        let position = self.total(place.position);
        let shift = (position % per_word).resize(Ty::I32) << place.bits.trailing_zeros();
        Field { word: Sum::of(position / per_word), shift }
    }

    /// A pointer to the vector in the array, if `count` lanes at `place` are exactly one.
    fn whole_element(&self, root: &Root, place: Place<'a>, count: u32) -> Option<Val<'a>> {
        let fits = count > 1 && root.word.lanes() == count && root.word.bits() == place.bits;
        match place.position.divide(count).filter(|_| fits && !self.pools.needs.at(place.root).atomics)? {
            (element, 0) => Some(self.pointer_to(root, self.total(element), None)),
            _ => None,
        }
    }

    /// A pointer to the scalar word with this number.
    pub(super) fn word_pointer(&self, root: &Root, word: Sum<'a>) -> Val<'a> {
        let lanes = root.word.lanes();
        if lanes == 1 {
            return self.pointer_to(root, self.total(word), None);
        }
        match word.divide(lanes) {
            Some((element, lane)) => self.pointer_to(root, self.total(element), Some(self.b.word(lane))),
            None => self.pointer_to(root, self.total(word) / lanes, Some(self.total(word) % lanes)),
        }
    }

    pub(super) fn read_word(&mut self, number: u32, word: Sum<'a>, is_partial: bool) -> Val<'a> {
        let root = self.pools.roots.at(number);
        self.read(number, self.word_pointer(&root, word), root.word.lane(), is_partial)
    }

    /// A read `is_partial` if the source does not ask for all of the word, so that others may write the rest meanwhile.
    pub(super) fn read(&mut self, number: u32, pointer: Val, ty: Ty, is_partial: bool) -> Val<'a> {
        let needs = self.pools.needs.at(number);
        let atomic = needs.atomics || needs.shares_words && is_partial;
        let Some(root) = self.pools.roots.get_mut(number as usize) else { return self.b.undef(ty) };
        (root.read, root.read_plainly) = (true, root.read_plainly || !atomic);
        root.read_atomically |= atomic;
        root.read_partly |= is_partial && !atomic;
        let root = *root;
        let loaded = if atomic {
            let [scope, semantics] = self.atomic_operands(&root);
            self.b.read(Op::AtomicLoad, ty, &[pointer.id.0, scope, semantics])
        } else {
            self.b.load(ty, pointer, self.is_shared_explicitly(&root))
        };
        if plain(ty) == ty { loaded } else { loaded.bitcast(plain(ty)) }
    }

    pub(super) fn write(&self, root: &Root, pointer: Val, value: Val) {
        let value = if plain(root.word) == root.word { value } else { value.bitcast(root.word.lane()) };
        self.b.store(pointer, value, self.is_shared_explicitly(root));
    }
}
