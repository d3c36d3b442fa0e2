//! Loads and stores of dense scalars, whatever the width of the words that they lie in.

use super::layer::Memory;
use super::place::Place;
use super::root::Root;
use super::sum::Sum;
use crate::base::Result;
use crate::convert::{Element, Repr, Shape};
use crate::lower::values::Lanes;
use crate::spv::{Kind, Ty, Val};
use crate::target::Workaround;
use spirv::{Op, StorageClass};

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

/// How much of a word the source asks for. Others may write the rest of a partial one meanwhile.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    Partial,
}

/// The type that a word is computed with.
fn signless(word: Ty) -> Ty {
    if matches!(word.kind(), Kind::Signed | Kind::Unsigned) { word.as_int() } else { word }
}

impl<'a> Memory<'a> {
    pub fn load(&self, place: &Place<'a>, shape: Shape) -> Result<Lanes> {
        let root = self.roots.at(place.root);
        if let Some(image) = root.storage.image {
            return self.load_texels(&root, image, place, shape);
        } else if place.skew.is_some() {
            return self.load_bytewise(place, shape);
        }
        let Some(filled) = &self.filled(&root, place, shape.lanes) else {
            return self.load_narrowly(&root, place, shape);
        };
        let (middle, end) = (self.load_words(&root, place, filled)?, filled.head + filled.lanes);
        if filled.lanes == shape.lanes {
            return Ok(middle);
        }
        let edge = |first, lanes| self.load_narrowly(&root, &place.skip(first), Shape { lanes, ..shape });
        let (head, tail) = (edge(0, filled.head)?, edge(end, shape.lanes - end)?);
        self.values.build(shape, &mut |lane| {
            Ok(match lane {
                _ if lane < filled.head => self.values.lane(head, lane),
                _ if lane < end => self.values.lane(middle, lane - filled.head),
                _ => self.values.lane(tail, lane - end),
            })
        })
    }

    /// Loads by the elements of the root's own array.
    fn load_narrowly(&self, root: &Root, place: &Place<'a>, shape: Shape) -> Result<Lanes> {
        let width = root.word().bits();
        if place.bits < width {
            return self.load_fields(root, place, shape);
        }
        let words = place.bits / self.values.divisor(width)?;
        let mut scalar = |lane| {
            let first_word = place.position_of(lane).times(words);
            let low = self.read_word(root, first_word, Extent::Whole);
            let high = if words > 1 { self.read_word(root, first_word.plus(1), Extent::Whole) } else { low };
            Ok(self.math.decode(place.repr, place.bits, [low, high]))
        };
        if shape.lanes == 1 {
            return self.values.one_chunk(scalar(0)?);
        }
        self.values.build_chunks(shape, &mut |first, count| match self.whole_element(root, place, first, count) {
            Some(pointer) => {
                let element = self.read(root, pointer, root.word(), Extent::Whole);
                Ok(self.math.decode(place.repr, place.bits, [element; 2]))
            }
            None => self.values.join(first, count, &mut scalar),
        })
    }

    /// Loads each word once for the lanes that are known to share it, and shifts a whole chunk at a time.
    fn load_fields(&self, root: &Root, place: &Place<'a>, shape: Shape) -> Result<Lanes> {
        let width = root.word().bits();
        let mut latest: Option<(Field, Val)> = None;
        self.values.build_chunks(shape, &mut |first, count| {
            let mut shifts = [None; 4];
            let mut slots = shifts.iter_mut();
            let words = self.b.vector(count, &mut |n| {
                let field = self.field(place, first + n, width);
                let known = latest.filter(|(previous, _)| previous.word.is_same(field.word)).map(|(_, word)| word);
                let word =
                    known.unwrap_or_else(|| self.read_word(root, field.word, Extent::Partial).bitcast(Ty::int(width)));
                latest = Some((field, word));
                slots.next().into_iter().for_each(|slot| *slot = Some(field.shift));
                word
            });
            let mut shifts = shifts.into_iter().flatten();
            let shifts = self.b.vector(count, &mut |_| shifts.next().unwrap_or(words));
            Ok(self.math.decode(place.repr, place.bits, [words >> shifts; 2]))
        })
    }

    pub fn store(&self, place: &Place<'a>, value: Lanes) -> Result {
        let root = self.roots.at(place.root);
        if let Some(image) = root.storage.image {
            return self.store_texels(&root, image, place, value);
        } else if place.skew.is_some() {
            return self.store_bytewise(place, value);
        }
        let lanes = value.shape().lanes;
        self.note_write(place.root, lanes > 1 || place.bits > root.word().bits())?;
        let Some(filled) = &self.filled(&root, place, lanes) else { return self.store_narrowly(&root, place, value) };
        if filled.lanes == lanes {
            return self.store_words(&root, place, filled, value);
        }
        let part = |first: u32, lanes| self.values.pick(value, lanes, &|n| first + n);
        self.store_words(&root, place, filled, part(filled.head, filled.lanes)?)?;
        let edge = |first, lanes| {
            if lanes > 0 { self.store_narrowly(&root, &place.skip(first), part(first, lanes)?) } else { Ok(()) }
        };
        edge(0, filled.head)?;
        edge(filled.head + filled.lanes, lanes - filled.head - filled.lanes)
    }

    /// Stores by the elements of the root's own array.
    fn store_narrowly(&self, root: &Root, place: &Place<'a>, value: Lanes) -> Result {
        let (word, width) = (signless(root.word().lane()), root.word().bits());
        if place.bits < width {
            return self.store_fields(place, value, width);
        }
        let words = place.bits / self.values.divisor(width)?;
        self.values.spend((value.shape().lanes - 1).into())?;
        for first in (0..value.shape().lanes.div_ceil(4)).map(|chunk| chunk * 4) {
            let count = (value.shape().lanes - first).min(4);
            if let Some(pointer) = self.whole_element(root, place, first, count) {
                let [element, _] = self.math.encode(self.values.chunk(value, first / 4), word);
                self.write(root, pointer, element);
                continue;
            }
            for lane in first..first + count {
                let first_word = place.position_of(lane).times(words);
                let [low, high] = self.math.encode(self.values.lane(value, lane), word);
                self.write(root, self.word_pointer(root, first_word), low);
                if words > 1 {
                    self.write(root, self.word_pointer(root, first_word.plus(1)), high);
                }
            }
        }
        Ok(())
    }

    /// Gathers the lanes that are known to share a word, and stores each word once.
    fn store_fields(&self, place: &Place<'a>, value: Lanes, width: u32) -> Result {
        self.require_words(&self.roots.at(place.root))?;
        self.values.spend(value.shape().lanes.into())?;
        let ones = self.b.constant(Ty::int(width), !u64::MAX.unbounded_shl(place.bits));
        let mut pending: Option<Patch> = None;
        for lane in 0..value.shape().lanes {
            let field = self.field(place, lane, width);
            let [bits, _] = self.math.encode(self.values.chunk(value, lane / 4), Ty::int(width));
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
    fn patch_word(&self, place: &Place<'a>, Patch { field, bits, mask }: Patch<'a>) -> Result {
        let root = self.roots.at(place.root);
        let pointer = self.word_pointer(&root, field.word);
        if mask.constant() == Some(mask.ty().mask()) {
            self.write(&root, pointer, bits);
            return Ok(());
        } else if self.is_exclusive(&root) {
            let old = self.read(&root, pointer, root.word().lane(), Extent::Partial);
            self.write(&root, pointer, old & !mask | bits);
            return Ok(());
        }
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
    fn load_bytewise(&self, place: &Place<'a>, shape: Shape) -> Result<Lanes> {
        let [byte, stored] = self.unaligned_shapes(place, shape)?;
        let integers = self.values.reinterpret(self.load(&place.in_bytes(byte.repr), byte)?, stored)?;
        self.recode(integers, shape, place.bits)
    }

    fn store_bytewise(&self, place: &Place<'a>, value: Lanes) -> Result {
        let [byte, stored] = self.unaligned_shapes(place, value.shape())?;
        let bytes = self.values.reinterpret(self.recode(value, stored, place.bits)?, byte)?;
        self.store(&place.in_bytes(byte.repr), bytes)
    }

    /// A value as bytes, and as integers of the size that its scalars are stored in.
    fn unaligned_shapes(&self, place: &Place, shape: Shape) -> Result<[Shape; 2]> {
        let integer = |bits| self.values.types.repr(Element::Int(bits));
        let bytes = Shape { repr: integer(8)?, lanes: shape.lanes.saturating_mul(place.bits / 8) };
        Ok([bytes, Shape { repr: integer(place.bits)?, ..shape }])
    }

    /// The value of another type that is stored as the same `bits` bits in each lane.
    fn recode(&self, value: Lanes, shape: Shape, bits: u32) -> Result<Lanes> {
        self.values
            .map_chunks(value, shape, &|chunk| Ok(self.math.decode(shape.repr, bits, self.math.encode(chunk, Ty::I32))))
    }

    pub(super) fn field(&self, place: &Place<'a>, scalar: u32, width: u32) -> Field<'a> {
        let position = place.position_of(scalar);
        let per_word = (width >> place.bits.trailing_zeros().min(31)).max(1);
        if let Some((word, nth)) = position.divide(per_word) {
            return Field { word, shift: self.b.word(nth * place.bits) };
        }
        let position = self.total(position);
        let shift = (position % per_word).resize(Ty::I32) << place.bits.trailing_zeros();
        Field { word: Sum::of(position / per_word), shift }
    }

    /// A pointer to the vector in the array, if `count` lanes at `place` are exactly one.
    fn whole_element(&self, root: &Root, place: &Place<'a>, first: u32, count: u32) -> Option<Val<'a>> {
        let fits = count > 1 && root.word().lanes() == count && root.word().bits() == place.bits;
        match place.position_of(first).divide(count).filter(|_| fits && !root.needs.atomics)? {
            (element, 0) => Some(self.pointer_to(root, self.total(element), None)),
            _ => None,
        }
    }

    /// A pointer to the scalar word with this number.
    pub(super) fn word_pointer(&self, root: &Root, word: Sum<'a>) -> Val<'a> {
        let lanes = root.word().lanes();
        if lanes == 1 {
            return self.pointer_to(root, self.total(word), None);
        }
        match word.divide(lanes) {
            Some((element, lane)) => self.pointer_to(root, self.total(element), Some(self.b.word(lane))),
            None => self.pointer_to(root, self.total(word) / lanes, Some(self.total(word) % lanes)),
        }
    }

    pub(super) fn read_word(&self, root: &Root, word: Sum<'a>, extent: Extent) -> Val<'a> {
        self.read_uniform_lane(root, word)
            .unwrap_or_else(|| self.read(root, self.word_pointer(root, word), root.word().lane(), extent))
    }

    /// Loads the vector around a word of a uniform buffer, unless that may pass the buffer's end: see
    /// [`Workaround::UniformLaneLoad`].
    fn read_uniform_lane(&self, root: &Root, word: Sum<'a>) -> Option<Val<'a>> {
        let (ty, lanes) = (root.word(), root.word().lanes());
        if root.class != StorageClass::Uniform || lanes == 1 || !self.b.needs(Workaround::UniformLaneLoad) {
            return None;
        }
        let (element, lane) = match word.divide(lanes) {
            Some((element, lane)) => (self.total(element), self.b.word(lane)),
            None => (self.total(word) / lanes, self.total(word) % lanes),
        };
        let last = element.constant().unwrap_or(u64::from(root.storage.length?) - 1);
        if last.checked_add(1)?.checked_mul((ty.bits() / 8 * lanes).into())? > root.storage.bytes? {
            return None;
        }
        self.note_read(root.number);
        // The buffer cannot change, so neighbours share the load.
        let whole = self.b.op(Op::Load, ty, &[self.pointer_to(root, element, None)]);
        Some(match lane.constant() {
            Some(lane) => whole.lane(lane as u32),
            None => self.b.op(Op::VectorExtractDynamic, ty.lane(), &[whole, lane]),
        })
    }

    pub(super) fn read(&self, root: &Root, pointer: Val, ty: Ty, extent: Extent) -> Val<'a> {
        let is_partial = extent == Extent::Partial;
        let is_atomic = root.needs.atomics || is_partial && self.root(root.number).usage.shares_words;
        self.roots.edit(root.number, |Root { usage, .. }| {
            usage.read = true;
            usage.read_atomically |= is_atomic;
        });
        let loaded = if is_atomic {
            let [scope, semantics] = self.atomic_operands(root);
            self.b.read(Op::AtomicLoad, ty, &[pointer.id.0, scope, semantics])
        } else {
            self.b.load(ty, pointer, self.is_non_private(root))
        };
        if is_partial && !is_atomic {
            // If memory runs out, the emitter stops.
            self.b.edit(|_| self.partial_loads.push((root.number, loaded.id)));
        }
        if signless(ty) == ty { loaded } else { loaded.bitcast(signless(ty)) }
    }

    pub(super) fn write(&self, root: &Root, pointer: Val, value: Val) {
        let value = if signless(root.word()) == root.word() { value } else { value.bitcast(root.word().lane()) };
        self.b.store(pointer, value, self.is_non_private(root));
    }
}
