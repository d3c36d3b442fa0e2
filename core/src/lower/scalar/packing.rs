//! Between values and their bits in memory.

use super::float::{join, join_words, split_words};
use super::recipe::Extend;
use super::rounding::{self, Rounding};
use super::{Arithmetic, Num, double};
use crate::convert::{Element, Repr};
use crate::ir::{FloatKind, Specials};
use crate::options::FastMath;
use crate::spv::{Flags, Kind, Ty, TyData, Val};
use crate::target::Workaround;
use spirv::{GlslStd450Op as Gl, Op, StorageClass};

impl<'b> Arithmetic<'b> {
    /// Lanes as they came from memory. `words[0]` is either the float type itself, or integers with the element's
    /// `stored_bits` at the bottom and anything above. `words[1]` has the upper halves of 64 bits in 32-bit words.
    /// The type may be one that the target can only load, store and widen.
    pub fn decode(&self, repr: Repr, stored_bits: u32, words: [Val<'b>; 2]) -> Num<'b> {
        let [low, high] = words;
        if low.ty().lane() == repr.container() {
            return Num::by_words(repr, low, || high);
        }
        Num::new(repr, self.unpack(repr, stored_bits, words))
    }

    /// The inverse of `decode`: lanes of the scalar type `word`, with zeros above the element's own width.
    pub fn encode(&self, value: Num<'b>, word: Ty) -> [Val<'b>; 2] {
        if word == value.repr().container() && value.repr().bits() == word.bits() {
            return [value.low(); 2];
        }
        self.pack(value, word)
    }

    fn unpack(&self, repr: Repr, stored_bits: u32, [mut low, high]: [Val<'b>; 2]) -> Val<'b> {
        let (container, stored) = (repr.container(), low.ty());
        if matches!(stored.kind(), Kind::Float | Kind::BFloat) {
            return low.to_float(container);
        }
        low = if self.b.computes(stored) { low.bitcast(stored.as_int()) } else { low.resize(Ty::I32) };
        match repr.element() {
            Element::Int(1) => low.zero_extend_from(stored_bits).ne(0),
            _ if container.bits() == 64 && stored.bits() == 32 && stored_bits > 32 => {
                join_words([low, high], container)
            }
            Element::Int(_) => low.resize(container),
            _ if repr.is_narrowed() => double::narrow(if stored.bits() == 64 { split_words(low) } else { [low, high] }),
            Element::Float(kind) => match low.constant_lanes() {
                Some(bits) => self.constant(repr, stored.lanes(), bits).low(),
                None if repr.is_emulated_float() => self.decode_small(low.resize(Ty::I32), kind),
                None if container.bits() == low.bits() => low.bitcast(container),
                None if container == Ty::F16 => unpack_halves(low.resize(Ty::I32), Ty::F16),
                None => low.resize(container.as_int()).bitcast(container),
            },
        }
    }

    fn pack(&self, value: Num<'b>, word: Ty) -> [Val<'b>; 2] {
        let (repr, x) = (value.repr(), value.low());
        if matches!(word.kind(), Kind::Float | Kind::BFloat) {
            let is_wider = self.relaxed && word.bits() > repr.bits();
            return [if is_wider { self.round_for_store(value) } else { x }.to_float(word); 2];
        }
        let via = if self.b.computes(word) { word.as_int() } else { Ty::I32 };
        let bits = match repr.element() {
            Element::Int(1) => x.select(self.b.constant(via, 1), 0),
            Element::Int(_) if value.is_pair() => {
                let whole = value.extended(Extend::Zero);
                return [whole.low(), whole.high()];
            }
            Element::Int(width) if width == word.bits() => x,
            Element::Int(_) => value.extended(Extend::Zero).low(),
            Element::Float(_) if repr.is_narrowed() => {
                let words = double::widen(x);
                return if word.bits() == 64 { [join_words(words, word); 2] } else { words };
            }
            Element::Float(_) if repr.width() == 64 => x,
            Element::Float(_) if x.bits() == via.bits() && !repr.is_emulated_float() => x.bitcast(via),
            Element::Float(kind) => self.encode_small(value, kind),
        };
        match (bits.bits(), word.bits()) {
            (64, 32) if repr.width() > 32 => split_words(bits),
            (from, to) if from == to => [bits.bitcast(word); 2],
            _ => [bits.resize(via).resize(word).bitcast(word); 2],
        }
    }

    fn round_for_store(&self, value: Num<'b>) -> Val<'b> {
        let kind = value.repr().float_kind();
        rounding::to_format(value.low(), kind, Rounding::of(None, kind), self.fastmath)
    }

    /// The bits of a float of fewer than 32, in words.
    fn encode_small(&self, value: Num<'b>, kind: FloatKind) -> Val<'b> {
        let (x, ty) = (value.low(), value.low().ty());
        let is_loose = self.relaxed && value.repr().is_emulated_float();
        if let Some(lanes) = x.constant_lanes() {
            let held = ty.float_kind();
            let bits = if held == kind { lanes } else { lanes.map(|lane| kind.narrow(lane as u32)) };
            return self.b.constant_lanes(ty.with_lane(Ty::I32), bits);
        }
        if kind == FloatKind::F16 {
            if let Some(halves) = stored_halves(x) {
                return halves;
            } else if ty.lane() == Ty::F16 || self.packs_on_device() {
                return pack_halves(x);
            }
        }
        encode_by_fields(if is_loose { self.round_for_store(value) } else { x.widened() }, kind)
    }

    fn decode_small(&self, word: Val<'b>, kind: FloatKind) -> Val<'b> {
        match kind {
            FloatKind::F16 if self.packs_on_device() => unpack_halves(word, Ty::F32),
            FloatKind::BF16 => (word << 16).bitcast(Ty::F32),
            FloatKind::F8E8M0FNU => rounding::power_of_two(word),
            _ => decode_by_fields(word, kind),
        }
    }

    /// Whether `PackHalf2x16` and `UnpackHalf2x16` will do. They may flush subnormals and mistake NaN and infinity.
    fn packs_on_device(&self) -> bool {
        self.fastmath.contains(FastMath::AFN | FastMath::NNAN | FastMath::NINF) && !self.b.target.is_opencl()
    }
}

/// Where a format's fields lie in an `f32`: the shift of the mantissa, what the exponent gains, the shift of the sign.
fn layout(kind: FloatKind) -> (u32, u32, u32) {
    (kind.spare_mantissa_bits(), ((126 + kind.lowest_exponent()) as u32) << 23, 32 - kind.bits().min(32))
}

/// The distance between a format's subnormals.
fn subnormal_step(kind: FloatKind) -> f64 {
    libm::scalbn(1.0, kind.lowest_exponent() - kind.mantissa_bits() as i32)
}

fn decode_by_fields(word: Val, kind: FloatKind) -> Val {
    let ((shift, rebias, sign_shift), specials) = (layout(kind), kind.specials());
    let sign = 1u32 << 31 >> sign_shift;
    let magnitude = word & (sign - 1);
    let subnormal = (magnitude.convert(Op::ConvertUToF, Ty::F32) * subnormal_step(kind)).bitcast(Ty::I32);
    let finite = magnitude.ult(1u32 << 23 >> shift).select(subnormal, (magnitude << shift) + rebias);
    let nan = word.literal(f32::NAN.to_bits().into());
    let unsigned = match specials {
        Specials::Ieee => {
            magnitude.ult(kind.encode(f64::INFINITY)).select(finite, magnitude << shift | f32::INFINITY.to_bits())
        }
        Specials::NanOnly => magnitude.eq(sign - 1).select(nan, finite),
        Specials::UnsignedZero => word.zero_extend_from(kind.bits()).eq(sign).select(nan, finite),
        Specials::Finite => finite,
    };
    (unsigned | (word & sign) << sign_shift).bitcast(Ty::F32)
}

/// The bits of an `f32` that is a value of the format.
fn encode_by_fields(x: Val, kind: FloatKind) -> Val {
    let ((shift, rebias, sign_shift), bits) = (layout(kind), x.bitcast(Ty::I32));
    if kind.exponent_bits() == 8 {
        return (bits >> shift).zero_extend_from(kind.bits());
    }
    let sign = 1u32 << 31 >> sign_shift;
    let magnitude = bits & (u32::MAX >> 1);
    let subnormal = (magnitude.bitcast(Ty::F32) * (1.0 / subnormal_step(kind))).convert(Op::ConvertFToU, Ty::I32);
    let finite = magnitude.ult(rebias + (1 << 23)).select(subnormal, (magnitude - rebias) >> shift);
    let signed = |unsigned| bits >> sign_shift & sign | unsigned;
    let is_finite = magnitude.ult(f32::INFINITY.to_bits());
    match kind.specials() {
        Specials::Ieee => signed(is_finite.select(finite, magnitude >> shift & (sign - 1))),
        Specials::NanOnly | Specials::Finite => signed(finite.unsigned_min(sign - 1)),
        Specials::UnsignedZero => is_finite.select(magnitude.eq(0).select(magnitude, signed(finite)), sign),
    }
}

/// The `f16` at the bottom of each word, as `lane`. Neighbours that were shifted out of one word are unpacked together.
fn unpack_halves(words: Val, lane: Ty) -> Val {
    let b = words.b;
    b.vector(words.lanes(), &mut |n| {
        let (word, half) = match source_of_half(words, n) {
            (word, 1) if lane != Ty::F16 && b.target.needs(Workaround::ConstantUnpackHalf) && !is_opaque_load(word) => {
                (word >> 16, 0)
            }
            source => source,
        };
        let both = match lane {
            Ty::F16 => b.op(Op::Bitcast, Ty::F16.with_lanes(2), &[word]),
            _ => b.glsl(Gl::UnpackHalf2x16, Ty::F32.with_lanes(2), &[word]),
        };
        both.lane(half)
    })
}

/// Whether a word is loaded from memory that the kernel has not filled, so that the driver cannot fold it.
fn is_opaque_load(word: Val) -> bool {
    let is_private = |class| matches!(class, StorageClass::Private | StorageClass::Function);
    let word = if word.is(Op::CompositeExtract) { word.operand(0) } else { word };
    if !word.is(Op::Load) && !word.is(Op::AtomicLoad) {
        return false;
    }
    let pointer = word.operand(0);
    let root = if pointer.is(Op::Variable) || pointer.is(Op::FunctionParameter) { pointer } else { pointer.operand(0) };
    !root.inst().flags.contains(Flags::WRITTEN)
        && matches!(word.b.ty_data(pointer.ty()), TyData::Pointer { class, .. } if !is_private(class))
}

/// The word that the low half of a lane was taken from, and which half of it that was.
fn source_of_half(words: Val, n: u32) -> (Val, u32) {
    let (shifted, n) = if words.is(Op::ShiftRightLogical) { (words, n) } else { (words.lane(n), 0) };
    let amounts = shifted.is(Op::ShiftRightLogical).then(|| shifted.operand(1).constant_lanes()).flatten();
    match amounts.and_then(|amounts| amounts.get(n as usize).copied()) {
        Some(by @ (0 | 16)) => (shifted.operand(0).lane(n), u32::from(by == 16)),
        _ => (shifted.lane(n), 0),
    }
}

/// The bits of emulated `f16`s that have only been moved since they were decoded.
fn stored_halves<'b>(x: Val<'b>) -> Option<Val<'b>> {
    let origin = |n: u32| {
        let lane = x.lane(n);
        let (whole, at) =
            if lane.is(Op::CompositeExtract) { (lane.operand(0), lane.operand(1).id.0) } else { (lane, 0) };
        let (word, half) = match whole.is_glsl(Gl::UnpackHalf2x16) {
            true => (whole.operand(2), at),
            false => source_of_half(decoded_words(whole)?, at),
        };
        Some(half_of(word, half))
    };
    let lanes = x.lanes();
    let is_stored = x.b.simplifies() && (0..lanes).all(|n| origin(n).is_some());
    is_stored.then(|| x.b.vector(lanes, &mut |n| origin(n).unwrap_or_else(|| x.b.internal("a lane lost its origin"))))
}

/// The words that [`decode_by_fields`] made these `f16`s of, if it did.
fn decoded_words(x: Val) -> Option<Val> {
    let sign = (x.is(Op::Bitcast) && x.operand(0).is(Op::BitwiseOr)).then(|| x.operand(0).operand(1))?;
    let (words, _) = sign.with_constant(Op::ShiftLeftLogical)?.0.with_constant(Op::BitwiseAnd)?;
    // Equal instructions are shared, so decoding the right words again gives the same value.
    (words.ty() == x.ty().with_lane(Ty::I32) && decode_by_fields(words, FloatKind::F16).id == x.id).then_some(words)
}

fn half_of(word: Val, half: u32) -> Val {
    if half == 0 { word & 0xffff } else { word >> 16 }
}

/// The bits of each lane as an `f16`. Neighbours are packed together.
fn pack_halves(x: Val) -> Val {
    let (b, lanes) = (x.b, x.lanes());
    b.vector(lanes, &mut |n| {
        let is_alone = n | 1 == lanes;
        let both = join(x.lane(n & !1), if is_alone { b.real(x.ty().lane(), 0.0) } else { x.lane(n | 1) });
        let word = match x.ty().lane() {
            Ty::F16 => b.op(Op::Bitcast, Ty::I32, &[both]),
            _ => b.glsl(Gl::PackHalf2x16, Ty::I32, &[both]),
        };
        if is_alone { word } else { half_of(word, n & 1) }
    })
}
