//! Runs of whole words, which move up to 128 bits at a time.
//!
//! A bound storage buffer has an *alias* for each width: another variable at its binding, whose array has elements of
//! that width. So a wide access touches only bytes that the source names, and narrow ones beside it stay as they are.
//! Other memory has one array, and an access is as wide as its elements.

use super::access::Extent;
use super::layer::Memory;
use super::place::Place;
use super::root::{Origin, Root};
use super::sum::Sum;
use crate::analysis::WIDEST_BITS;
use crate::base::{OrInternal, Result};
use crate::convert::Shape;
use crate::lower::scalar::Num;
use crate::lower::values::Lanes;
use crate::options::TypeRules;
use crate::spv::{Flags, Id, Kind, Ty, Val, Variable};
use spirv::{Op, StorageClass};

/// The lanes of an access that fill words.
#[derive(Clone, Copy)]
pub(super) struct Filled<'a> {
    /// A scalar of 32 or 64 bits.
    word: Ty,
    /// The number of the first word in the root.
    start: Sum<'a>,
    words: u32,
    /// The lanes that come before those words, and the lanes in them.
    pub head: u32,
    pub lanes: u32,
}

impl<'a> Memory<'a> {
    /// MLIR's rules give a buffer one type.
    pub(super) fn has_aliases(&self, root: &Root) -> bool {
        let is_bound = root.class == StorageClass::StorageBuffer && matches!(root.origin, Origin::Buffer { .. });
        is_bound && self.values.types.rules == TypeRules::Default
    }

    /// Those of `lanes` lanes at `place` that are known to fill words, if moving them as words can gain anything.
    pub(super) fn filled(&self, root: &Root, place: &Place<'a>, lanes: u32) -> Option<Filled<'a>> {
        let element = root.word();
        if lanes == 1 && place.bits <= element.bits() || !self.b.simplifies() || root.needs.atomics {
            return None;
        }
        let word = match element.bits() {
            32.. if element.lanes() != 3 => element.lane(),
            ..32 if self.has_aliases(root) && lanes > element.lanes() => Ty::I32,
            _ => return None,
        };
        let Some(per_word @ 2..) = word.bits().checked_div(place.bits) else {
            let per_lane = place.bits.checked_div(word.bits())?;
            return Some(Filled {
                word,
                start: place.position.times(per_lane),
                words: lanes * per_lane,
                head: 0,
                lanes,
            });
        };
        let (start, past) = place.position.divide(per_word)?;
        let head = (per_word - past) % per_word;
        let words = lanes.checked_sub(head)? / per_word;
        (words > 0).then_some(Filled {
            word,
            start: start.plus((past > 0).into()),
            words,
            head,
            lanes: words * per_word,
        })
    }

    pub(super) fn load_words(&self, root: &Root, place: &Place<'a>, filled: &Filled<'a>) -> Result<Lanes> {
        self.values.spend((filled.words / 4).into())?;
        let words = self.values.reserve(filled.words)?;
        let mut next = 0;
        while next < filled.words {
            let (ty, pointer) = self.widest(root, filled, next)?;
            let loaded = match pointer {
                Some(pointer) => self.read(root, pointer, ty, Extent::Whole),
                None => self.read_word(root, filled.start.plus(next.into()), Extent::Whole),
            };
            (0..ty.lanes()).for_each(|lane| self.values.set(words, next + lane, loaded.lane(lane)));
            next += ty.lanes();
        }
        let (width, bits) = (self.values.divisor(filled.word.bits())?, place.bits);
        let word = |lane: u32, nth: u32| self.values.val(words, lane * bits / width + nth);
        self.values.build_chunks(Shape { repr: place.repr, lanes: filled.lanes }, &mut |first, count| {
            if bits > width.get() {
                let mut scalar = |lane| Ok(self.math.decode(place.repr, bits, [word(lane, 0), word(lane, 1)]));
                return self.values.join(first, count, &mut scalar);
            }
            let mut chunk = self.b.vector(count, &mut |n| word(first + n, 0));
            if bits < width.get() {
                let shifts = self.b.vector(count, &mut |n| self.b.word((first + n) * bits % width));
                chunk = chunk.bitcast(Ty::int(width.get())) >> shifts;
            }
            Ok(self.math.decode(place.repr, bits, [chunk; 2]))
        })
    }

    /// Loads the low half of a 64-bit integer and leaves the rest 0, if its memory has 32-bit words.
    pub(super) fn load_low_half(&self, place: &Place<'a>) -> Result<Option<Num<'a>>> {
        let (root, word) = (self.roots.at(place.root), place.position.times(2));
        let low = match root.word().lane() {
            _ if place.skew.is_some() => return Ok(None),
            Ty::I32 => self.read_word(&root, word, Extent::Whole),
            _ if self.has_aliases(&root) && !root.needs.atomics => {
                self.read(&root, self.alias_pointer(&root, Ty::I32, self.total(word))?, Ty::I32, Extent::Whole)
            }
            _ => return Ok(None),
        };
        Ok(Some(self.math.decode(place.repr, place.bits, [low, self.b.word(0)])))
    }

    /// Stores `value`, which has only the lanes that fill the words.
    pub(super) fn store_words(&self, root: &Root, place: &Place<'a>, filled: &Filled<'a>, value: Lanes) -> Result {
        let (width, bits) = (self.values.divisor(filled.word.bits())?, place.bits);
        if bits < width.get() && filled.word.kind() == Kind::Float {
            // Only MLIR's rules put narrow floats in an array of wider ones, where they cannot be packed.
            self.require_words(root)?;
        }
        self.values.spend(value.shape().lanes.into())?;
        let words = self.values.reserve(filled.words)?;
        let (mut encoded, mut word) = ([self.b.val(Id::NONE); 2], Packed::default());
        for lane in 0..filled.lanes {
            let (nth, shift) = (lane * bits / width, lane * bits % width);
            if bits > width.get() {
                let [low, high] = self.math.encode(self.values.lane(value, lane), filled.word);
                self.values.set(words, nth, low);
                self.values.set(words, nth + 1, high);
                continue;
            } else if lane % 4 == 0 {
                encoded = self.math.encode(self.values.chunk(value, lane / 4), filled.word);
            }
            let [chunk, _] = encoded;
            word = word.with(chunk, lane % 4, shift, bits);
            if shift + bits == width.get() {
                self.values.set(words, nth, word.origin.or(word.bits).or_internal(self.reporter)?);
            }
        }
        let mut next = 0;
        while next < filled.words {
            let (ty, pointer) = self.widest(root, filled, next)?;
            let pointer = pointer.unwrap_or_else(|| self.word_pointer(root, filled.start.plus(next.into())));
            self.b.flag(pointer.operand(0).id, Flags::WRITTEN);
            self.write(root, pointer, self.b.vector(ty.lanes(), &mut |lane| self.values.val(words, next + lane)));
            next += ty.lanes();
        }
        Ok(())
    }

    /// The most words that one instruction can move from the `nth` on, and a pointer to them. One word of the
    /// root's own array has none.
    fn widest(
        &self,
        root: &Root,
        &Filled { word, ref start, words, .. }: &Filled<'a>,
        nth: u32,
    ) -> Result<(Ty, Option<Val<'a>>)> {
        for &lanes in [4, 2, 1].iter().filter(|&&lanes| lanes <= words - nth) {
            let ty = word.with_lanes(lanes);
            let is_own = ty == root.word();
            let can_alias = self.has_aliases(root) && lanes * word.bits() <= WIDEST_BITS;
            if ty != root.word().lane()
                && (is_own || can_alias)
                && let Some((element, 0)) = start.plus(nth.into()).divide(lanes)
            {
                let element = self.total(element);
                let pointer =
                    if is_own { self.pointer_to(root, element, None) } else { self.alias_pointer(root, ty, element)? };
                return Ok((ty, Some(pointer)));
            }
        }
        Ok((word, None))
    }

    /// A pointer to an element of the alias whose array holds `ty`. The interface gives the alias its binding.
    fn alias_pointer(&self, root: &Root, ty: Ty, element: Val<'a>) -> Result<Val<'a>> {
        let mut root = self.roots.at(root.number);
        let (storage, slot) = (root.storage, (ty.total_bits() / 64) as usize);
        let alias = root.aliases.get_mut(slot).or_internal(self.reporter)?;
        if *alias == Id::NONE {
            let pointer = self.b.with_types(|types| self.values.types.alias(types, storage, ty))?;
            *alias = self.b.variable(pointer, Variable::new(storage.class), None).id;
        }
        let operands = [self.b.val(*alias), self.b.word(0), element];
        self.roots.set(root.number, root);
        Ok(self.b.op(Op::AccessChain, self.b.pointer_ty(ty, storage.class), &operands))
    }
}

/// A word that is being put together from fields, the lowest first.
#[derive(Clone, Copy, Default)]
struct Packed<'a> {
    bits: Option<Val<'a>>,
    /// The word that every field so far was taken from, at the same position. A copy then needs no packing.
    origin: Option<Val<'a>>,
}

impl<'a> Packed<'a> {
    /// Adds a lane of `chunk` as the field of `width` bits at `shift`. The field at 0 starts a new word.
    fn with(self, chunk: Val<'a>, lane: u32, shift: u32, width: u32) -> Self {
        let field = chunk.lane(lane);
        let origin = source_of_field(chunk, lane, shift, width);
        match self.bits.filter(|_| shift > 0) {
            Some(lower) => Self {
                bits: Some(lower | field << shift),
                origin: origin.filter(|word| self.origin.is_some_and(|same| same.id == word.id)),
            },
            None => Self { bits: Some(field), origin },
        }
    }
}

/// The word that a lane is the field of `width` bits at `shift` of, if it has only been moved, masked and resized since.
fn source_of_field(mut value: Val, mut lane: u32, shift: u32, width: u32) -> Option<Val> {
    const MOST_STEPS: usize = 8;
    let word = value.ty().lane();
    for _ in 0..MOST_STEPS {
        let keeps_field = value.with_constant(Op::BitwiseAnd).is_some_and(|(_, mask)| mask.trailing_ones() >= width)
            || value.is(Op::UConvert) && value.operand(0).bits() >= width;
        if keeps_field {
            value = value.operand(0);
        } else if value.is(Op::CompositeExtract) && value.operand(0).lanes() > 1 {
            (value, lane) = (value.operand(0), value.operand(1).id.0);
        } else if value.is(Op::CompositeConstruct) || value.is(Op::CompositeInsert) || value.is(Op::VectorShuffle) {
            (value, lane) = (value.lane(lane), 0);
        } else {
            break;
        }
    }
    let shifts = value.is(Op::ShiftRightLogical).then(|| value.operand(1).constant_lanes()).flatten();
    match shifts.and_then(|shifts| shifts.get(lane as usize).copied()) {
        _ if value.ty().lane() != word => None,
        Some(by) => (by == shift.into()).then(|| value.operand(0).lane(lane)),
        None => (shift == 0).then(|| value.lane(lane)),
    }
}
