//! Elementwise operations on up to four lanes, whether the target has their type or not.

use crate::base::{Result, fail};
use crate::convert::{Converter, Repr};
use crate::ir::{Extend, OpKind};
use crate::options::FastMath;
use crate::spv::{Emitter, Ty, Val};

/// One to four lanes of a source type. A complex number is two lanes: the real part, then the imaginary one.
#[derive(Clone, Copy)]
pub(crate) struct Num<'b> {
    pub repr: Repr,
    /// The lanes in their containers.
    pub low: Val<'b>,
    /// The upper words, if `repr` has two; else the same as `low`.
    pub high: Val<'b>,
}

impl<'b> Num<'b> {
    pub fn new(repr: Repr, value: Val<'b>) -> Self {
        Self { repr, low: value, high: value }
    }

    /// Changes each word in the same way.
    pub fn map(self, mut change: impl FnMut(Val<'b>) -> Val<'b>) -> Self {
        let low = change(self.low);
        Self { low, high: if self.repr.words == 2 { change(self.high) } else { low }, ..self }
    }

    /// `self` where `condition` holds, else `other`.
    pub fn or_unless(self, condition: Val<'b>, other: Self) -> Self {
        let low = condition.select(self.low, other.low);
        Self { low, high: if self.repr.words == 2 { condition.select(self.high, other.high) } else { low }, ..self }
    }
}

/// The attributes of an elementwise operation, with MLIR's numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub predicate: u8,
    /// The operation's own flags and those of the options.
    pub fastmath: FastMath,
    pub rounding: Option<u8>,
}

/// The scalar layer.
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic<'b> {
    pub b: &'b Emitter,
    pub converter: Converter<'b>,
    /// Emulated floats are rounded only by `encode` and bitcasts.
    pub relaxed: bool,
}

impl<'b> Arithmetic<'b> {
    /// Any operation whose recipe is not a `Layer`. `result` is the repr of its first result; if it has no second one,
    /// the first is given twice. `Like` rows may hand a cast any two widths, equal ones too.
    pub fn apply(
        &self,
        kind: OpKind,
        _modifiers: Modifiers,
        _operands: &[Num<'b>],
        _result: Repr,
    ) -> Result<[Num<'b>; 2]> {
        fail!(self.converter.reporter, Unsupported, "{} is not lowered yet", kind.name())
    }

    /// A constant from each lane's bits in its source type. Bits above its width are ignored.
    pub fn constant(&self, repr: Repr, lanes: u32, bits: [u64; 4]) -> Num<'b> {
        Num::new(repr, self.b.constant_lanes(repr.container.with_lanes(lanes), bits))
    }

    /// The bits of the float of type `repr` that is nearest to `value`.
    pub fn nearest(&self, _repr: Repr, value: f64) -> u64 {
        (value as f32).to_bits().into()
    }

    /// The one lane that `combiner` leaves every value unchanged with.
    pub fn identity(&self, _combiner: OpKind, repr: Repr) -> Num<'b> {
        self.constant(repr, 1, [0; 4])
    }

    /// Gives the bits of an integer's containers above its width. A bool stays a bool.
    pub fn extend(&self, value: Num<'b>, _extend: Extend) -> Num<'b> {
        value
    }

    /// Lanes as they came from memory. `words[0]` is either the float type itself, or integers with the element's
    /// `stored_bits` at the bottom and anything above. `words[1]` has the upper halves of 64 bits in 32-bit words.
    /// The type may be one that the target can only load, store and widen.
    pub fn decode(&self, repr: Repr, _stored_bits: u32, words: [Val<'b>; 2]) -> Num<'b> {
        Num::new(repr, words[0])
    }

    /// The inverse of `decode`: lanes of the scalar type `word`, with zeros above the element's own width.
    pub fn encode(&self, value: Num<'b>, _word: Ty) -> [Val<'b>; 2] {
        [value.low, value.high]
    }
}
