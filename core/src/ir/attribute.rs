//! The values of attributes, in one form however they were spelled.

use super::ops::AttrSlot;
use super::{AffineMap, BlobId, Ir, Name};
use crate::base::{List, Result, handle};

handle! {
    /// Two attributes are the same exactly when their handles are.
    Attr
}

impl Attr {
    /// Set in a handle whose other bits are a `Number` itself, so that most constants need no interning.
    const INLINE: u32 = 1 << 31;
}

/// `@name`, or `@scope::@name`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol {
    pub scope: Option<Name>,
    pub name: Name,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum AttrData {
    #[default]
    Unit,
    /// An integer (sign-extended to 64 bits), an `i1` or bool (0 or 1), an enumerant, or a float's bits in its own format.
    Number(u64),
    /// Any array of integers, bools or enumerants.
    Ints(List<i64>),
    /// With its escapes resolved.
    String(Name),
    Symbol(Symbol),
    /// Little-endian scalars of [`AttrData::dense_bytes`] each: one element for a splat, else all of them.
    /// A complex element is two scalars, and an `i1` is a byte that is 0 or 1.
    Dense(Name),
    /// Dense elements that are too many to copy, and stay in the source. [`Elements`](super::Elements) reads them.
    Blob(BlobId),
    /// `dense_resource<name>`.
    Resource(Name),
    Map(AffineMap),
    Array(List<Attr>),
}

impl AttrData {
    /// The bytes of one scalar in a dense attribute, where an `index` has 64 bits.
    pub fn dense_bytes(bits: u32) -> u32 {
        bits.div_ceil(8)
    }

    #[cfg(feature = "printer")]
    pub fn is_elements(self) -> bool {
        matches!(self, Self::Dense(_) | Self::Blob(_) | Self::Resource(_))
    }

    pub fn number(self) -> Option<u64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn ints(self) -> Option<List<i64>> {
        if let Self::Ints(list) = self { Some(list) } else { None }
    }

    pub fn map(self) -> Option<AffineMap> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }
}

/// An attribute of an operation, whose record has its name.
#[derive(Clone, Copy, Default)]
pub(crate) struct NamedAttr {
    pub slot: AttrSlot,
    pub value: Attr,
}

impl Ir {
    pub fn intern_attr(&mut self, data: AttrData) -> Result<Attr> {
        match data {
            AttrData::Number(number) if number < u64::from(Attr::INLINE - 1) => Ok(Attr(Attr::INLINE | number as u32)),
            _ => self.attrs.intern(data),
        }
    }

    pub fn attr(&self, attr: Attr) -> AttrData {
        attr.0.checked_sub(Attr::INLINE).map_or_else(|| self.attrs.at(attr), |number| AttrData::Number(number.into()))
    }
}
