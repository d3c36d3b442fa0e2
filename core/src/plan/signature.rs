//! The inputs and outputs of a program.

use crate::base::{Lease, List, Pool, pools};
use crate::ir::{Ir, Scalar, Sign, Type};
use crate::reflect::TypeName;

/// What kind of number a scalar is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScalarKind {
    /// A signless or signed integer, other than `i1`.
    #[default]
    Integer,
    /// An unsigned integer, such as `ui8`.
    Unsigned,
    /// `i1`.
    Bool,
    /// `index`.
    Index,
    /// A float of any format.
    Float,
}

/// The type of a buffer's elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element {
    /// The type of its scalars, such as `f16`.
    pub scalar: TypeName,
    /// What kind of number they are.
    pub kind: ScalarKind,
    /// The width of a scalar: 24 for `i24`.
    pub bits: u32,
    /// The bits that a scalar takes in a buffer: 32 for `i24`. Those narrower than a byte fill it from its low end.
    pub stored_bits: u32,
    /// The scalars in one element: the lanes of a vector, 2 for a complex number, else 1.
    pub lanes: u32,
    /// Whether it is a complex number.
    pub is_complex: bool,
}

impl Element {
    pub(super) fn new(ir: &Ir, ty: Type, index_bits: u32, stored_bits: u32, lanes: u32) -> Self {
        let scalar = ir.element(ir.element(ty));
        let kind = match scalar.scalar() {
            Some(Scalar::Int(1, _)) => ScalarKind::Bool,
            Some(Scalar::Int(_, Sign::Unsigned)) => ScalarKind::Unsigned,
            Some(Scalar::Index) => ScalarKind::Index,
            Some(Scalar::Float(_)) => ScalarKind::Float,
            _ => ScalarKind::Integer,
        };
        let (bits, is_complex) = (scalar.bits(index_bits), ir.is_complex(ty));
        Self { scalar: TypeName::new(&ir.spell(scalar)), kind, bits, stored_bits, lanes, is_complex }
    }

    /// How many elements fit in so many bytes.
    pub(super) fn count_in(&self, bytes: u64) -> u64 {
        bytes * 8 / (u64::from(self.stored_bits) * u64::from(self.lanes)).max(1)
    }

    /// How many elements share a word, if they are scalars that do. Else 1.
    pub(super) fn per_word(&self) -> u32 {
        if self.lanes == 1 { self.count_in(4).max(1) as u32 } else { 1 }
    }

    /// How many elements one access takes, where they lie side by side: four, unless a word holds more.
    pub(super) fn run_length(&self) -> i64 {
        let is_plain = self.lanes == 1 && self.stored_bits <= 32 && self.kind != ScalarKind::Index;
        if is_plain { self.per_word().max(4).into() } else { 1 }
    }

    /// The bits of a scalar in a buffer, as a constant has them in its low bits.
    pub(super) fn read(&self, buffer: &[u8], position: u64) -> Option<u64> {
        let (first, unused) = (position.checked_mul(self.stored_bits.into())?, 64u32.checked_sub(self.stored_bits)?);
        let bytes = buffer.get(usize::try_from(first / 8).ok()?..)?.get(..self.stored_bits.div_ceil(8) as usize)?;
        let bits =
            (bytes.iter().rfold(0u64, |high, &byte| high << 8 | u64::from(byte)) >> (first % 8)).checked_shl(unused)?;
        Some(if self.kind == ScalarKind::Bool { (bits != 0).into() } else { (bits as i64 >> unused) as u64 })
    }

    /// The bytes of so many elements, padded to four.
    pub fn bytes_for(&self, elements: u64) -> u64 {
        elements.saturating_mul(u64::from(self.stored_bits) * u64::from(self.lanes)).div_ceil(32) * 4
    }
}

/// An input or an output. Its buffer is dense and row-major.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Port<'a> {
    /// The type of its elements.
    pub element: &'a Element,
    /// Its sizes. A scalar has none. Before planning, a size that is not known yet is -1.
    pub shape: &'a [i64],
    /// The argument that it is. A result is none, and a memref argument is both an input and an output.
    pub argument: Option<u32>,
    /// Its position in [`Plan::buffers`](crate::Plan::buffers). Before planning there is none.
    pub buffer: Option<u32>,
    /// Whether the plan holds only for the values that this input had, or was bound to, when it was made.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct PortRow {
    pub element: Element,
    pub shape: List<i64>,
    pub argument: Option<u32>,
    pub buffer: Option<u32>,
    pub is_fixed: bool,
}

pools! {
    pub(super) struct Ports {
        pub name: Pool<u8>,
        pub inputs: Pool<PortRow>,
        pub outputs: Pool<PortRow>,
        pub sizes: Pool<i64>,
    }
}

/// The inputs and outputs of a program.
pub struct Signature<'m> {
    pub(super) ports: Ports,
    pub(super) _lease: Lease<'m>,
}

impl<'m> Signature<'m> {
    pub(crate) fn new(lease: &Lease<'m>) -> Self {
        Self { ports: Ports::new(lease.heap()), _lease: lease.clone() }
    }

    /// The name of the function. A NUL follows it in memory.
    pub fn name(&self) -> &str {
        crate::base::utf8(&self.ports.name)
    }

    /// One for each argument, in order. A scalar is a buffer of one element.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = Port<'_>> {
        self.ports.inputs.iter().map(|row| self.port(row))
    }

    /// The results, then each memref argument.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = Port<'_>> {
        self.ports.outputs.iter().map(|row| self.port(row))
    }

    /// The input at a position in [`Signature::inputs`].
    pub fn input(&self, position: u32) -> Option<Port<'_>> {
        self.ports.inputs.get(position as usize).map(|row| self.port(row))
    }

    /// The output at a position in [`Signature::outputs`].
    pub fn output(&self, position: u32) -> Option<Port<'_>> {
        self.ports.outputs.get(position as usize).map(|row| self.port(row))
    }

    fn port<'a>(&'a self, &PortRow { ref element, shape, argument, buffer, is_fixed }: &'a PortRow) -> Port<'a> {
        Port { element, shape: self.ports.sizes.list(shape), argument, buffer, is_fixed }
    }
}
