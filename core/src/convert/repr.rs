//! How scalars and runs of them are held while they are computed with.

use crate::ir::FloatKind;
use crate::spv::Ty;
use core::num::NonZeroU32;

/// What a scalar means, once `index` has a width and signedness is left to the operations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    Int(u32),
    Float(FloatKind),
}

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(kind) => kind.bits(),
        }
    }
}

/// How a scalar is held while it is computed with.
///
/// An `i1` is a bool. Another integer lies in the low bits of its container, and the rest are unspecified. A float that
/// the target lacks is an `f32` of the same value, or for a narrowed `f64` the nearest one.
///
/// It is one word, so that it is passed and compared as one. From the lowest, its bytes are the number of containers,
/// the element's width, the number of the container's [`Ty`], and the [`FloatKind`] if the element has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Repr(NonZeroU32);

impl Repr {
    pub const BOOL: Self = Self::new(Element::Int(1), Ty::BOOL);
    pub const I32: Self = Self::new(Element::Int(32), Ty::I32);
    pub const F32: Self = Self::new(Element::Float(FloatKind::F32), Ty::F32);
    /// A 64-bit integer in two words.
    pub const PAIR: Self = Self::new(Element::Int(64), Ty::I32);

    /// `element` has at most 64 bits, and `container` is a scalar type.
    pub const fn new(element: Element, container: Ty) -> Self {
        let (bits, float) = match element {
            Element::Int(width) => (width, u8::MAX),
            Element::Float(kind) => (kind.bits(), kind as u8),
        };
        let is_pair = bits > 32 && container.number() == Ty::I32.number();
        let bytes = [is_pair as u8, bits as u8, container.number() as u8, float];
        Self(NonZeroU32::MIN.saturating_add(u32::from_le_bytes(bytes)))
    }

    fn byte(self, n: u32) -> u32 {
        self.0.get() >> (8 * n) & 0xff
    }

    pub fn element(self) -> Element {
        FloatKind::ALL.get(self.byte(3) as usize).map_or(Element::Int(self.bits()), |&kind| Element::Float(kind))
    }

    /// The width of the element.
    pub fn bits(self) -> u32 {
        self.byte(1)
    }

    pub fn container(self) -> Ty {
        Ty::from_number(self.byte(2))
    }

    /// Whether it is an integer in two 32-bit containers, the low one first.
    pub fn is_pair(self) -> bool {
        self.words() == 2
    }

    /// Whether it is an `f64` that is computed in `f32`.
    pub fn is_narrowed(self) -> bool {
        self == Self::new(Element::Float(FloatKind::F64), Ty::F32)
    }

    /// The containers that one scalar takes.
    pub fn words(self) -> u32 {
        self.byte(0)
    }
}

/// A value as a flat, row-major run of lanes. A scalar has one lane, and a complex number two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub repr: Repr,
    pub lanes: u32,
}

impl Shape {
    /// How many ids hold a value: one for each word of each chunk of up to four lanes.
    pub fn width(self) -> u32 {
        self.lanes.div_ceil(4).saturating_mul(self.repr.words())
    }
}
