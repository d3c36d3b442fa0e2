//! What is known about the bits of an integer, so that masks, extensions and alignment tests that change nothing vanish.

use super::{Code, Flags, Id, Library, Module, Ty};
use spirv::{GlslStd450Op as Gl, Op};

/// Lower bounds that hold for every lane.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(crate) struct Known {
    pub leading_zeros: u8,
    /// Bits below the sign bit that are copies of it.
    pub sign_copies: u8,
    pub trailing_zeros: u8,
    /// Some lane may be a word whose sign was extended to 64 bits, and which has only been moved since.
    pub has_extended_word: bool,
}

impl Known {
    fn new(width: i32, leading_zeros: i32, sign_copies: i32, trailing_zeros: i32) -> Self {
        let bound = |count: i32, most: i32| count.min(most).max(0) as u8;
        Self {
            leading_zeros: bound(leading_zeros, width),
            sign_copies: bound(sign_copies.max(leading_zeros - 1), width - 1),
            trailing_zeros: bound(trailing_zeros, width),
            has_extended_word: false,
        }
    }

    fn counts(self) -> (i32, i32, i32) {
        (self.leading_zeros.into(), self.sign_copies.into(), self.trailing_zeros.into())
    }

    /// What holds for a value that is one or the other.
    fn either(self, other: Self) -> Self {
        Self {
            leading_zeros: self.leading_zeros.min(other.leading_zeros),
            sign_copies: self.sign_copies.min(other.sign_copies),
            trailing_zeros: self.trailing_zeros.min(other.trailing_zeros),
            has_extended_word: self.has_extended_word || other.has_extended_word,
        }
    }

    /// The bits that may be set.
    pub fn possible(self, ty: Ty) -> u64 {
        ty.mask().unbounded_shr(self.leading_zeros.into()) & u64::MAX.unbounded_shl(self.trailing_zeros.into())
    }

    pub(super) fn infer(module: &Module, code: Code, ty: Ty, operands: &[u32]) -> Self {
        let width = ty.bits() as i32;
        let id = |n: usize| operands.get(n).map_or(Id::NONE, |&word| Id(word));
        let of = |n: usize| module.known(id(n));
        let any_of = |first: usize, end: usize| (first..end).map(of).reduce(Self::either).unwrap_or_default();
        let op = match code {
            Code::Op(Op::Load) => return Self::default(),
            Code::Op(op) => op,
            Code::Merge => return any_of(1, 3),
            Code::Exit => return of(1),
            _ => return Self::default(),
        };
        if op == Op::Constant {
            let bits = (u64::from(id(1).0) << 32 | u64::from(id(0).0)) << (64 - width);
            let (zeros, ones) = (bits.leading_zeros() as i32, bits.leading_ones() as i32);
            return Self::new(width, zeros, ones - 1, bits.trailing_zeros() as i32 - (64 - width));
        }
        let ((zeros, signs, trailing), (other_zeros, other_signs, other_trailing)) = (of(0).counts(), of(1).counts());
        let (least_signs, least_trailing) = (signs.min(other_signs), trailing.min(other_trailing));
        let last = || module.small_constant(id(operands.len().wrapping_sub(1)));
        let (zeros, signs, trailing) = match op {
            Op::ConstantComposite | Op::CompositeConstruct => return any_of(0, operands.len()),
            Op::CompositeExtract | Op::VectorExtractDynamic => return of(0),
            Op::BitwiseOr | Op::BitwiseXor | Op::VectorShuffle | Op::CompositeInsert => return any_of(0, 2),
            Op::Select => return any_of(1, 3),
            Op::ExtInst if is_min_or_max(id(0).0, id(1).0) => return any_of(2, 4),
            Op::BitwiseAnd => (zeros.max(other_zeros), least_signs, trailing.max(other_trailing)),
            Op::IAdd => (zeros.min(other_zeros) - 1, least_signs - 1, least_trailing),
            Op::ISub => (0, least_signs - 1, least_trailing),
            Op::IMul => (zeros + other_zeros - width, signs + other_signs - width, trailing + other_trailing),
            Op::UDiv => (zeros, 0, 0),
            Op::UMod => (zeros.max(other_zeros), 0, 0),
            Op::Not => (0, signs, 0),
            Op::BitCount => (width - 7, 0, 0),
            Op::ShiftLeftLogical => last().map_or((0, 0, trailing), |by| (zeros - by, signs - by, trailing + by)),
            Op::ShiftRightLogical => last().map_or((zeros, 0, 0), |by| (zeros + by, 0, trailing - by)),
            Op::ShiftRightArithmetic => last().map_or((zeros, signs, 0), |by| (zeros, signs + by, trailing - by)),
            Op::BitFieldUExtract => (last().map_or(0, |count| width - count), 0, 0),
            Op::BitFieldSExtract => (0, last().map_or(0, |count| width - count), 0),
            Op::UConvert | Op::SConvert => match width - module.insts.at(id(0)).ty.bits() as i32 {
                grown @ 1.. if op == Op::UConvert => (zeros + grown, 0, trailing),
                grown @ 1.. if zeros == 0 => (0, signs + grown, trailing),
                grown => (zeros + grown, signs + grown, trailing),
            },
            _ => return Self::default(),
        };
        let has_extended_word = op == Op::SConvert && width == 64 && module.insts.at(id(0)).ty.bits() == 32;
        Self { has_extended_word, ..Self::new(width, zeros, signs, trailing) }
    }
}

fn is_min_or_max(library: u32, number: u32) -> bool {
    library == Library::Glsl as u32 && [Gl::UMin, Gl::UMax, Gl::SMin, Gl::SMax].map(|op| op as u32).contains(&number)
}

impl Module {
    pub fn known(&self, id: Id) -> Known {
        self.insts.get(id.0 as usize).map_or(Known::default(), |inst| inst.known)
    }

    /// A constant shift or count of bits.
    fn small_constant(&self, id: Id) -> Option<i32> {
        self.splat(id).map(|bits| bits.min(64) as i32)
    }

    /// The bits of a constant whose lanes are all the same.
    pub fn splat(&self, id: Id) -> Option<u64> {
        let inst = self.insts.get(id.0 as usize).filter(|inst| inst.flags.has(Flags::CONSTANT))?;
        let [low, high, _] = inst.inline;
        if inst.is(Op::Constant) {
            Some(u64::from(high) << 32 | u64::from(low))
        } else {
            self.uniform_lanes(id, inst.ty)
        }
    }

    fn uniform_lanes(&self, id: Id, ty: Ty) -> Option<u64> {
        let [first, rest @ ..] = self.constant_lanes(id)?;
        rest.iter().take(ty.lanes() as usize - 1).all(|&lane| lane == first).then_some(first)
    }
}
