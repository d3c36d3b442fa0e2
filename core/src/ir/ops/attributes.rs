//! The kinds of attribute that operations have, under the names that MLIR's ODS gives them.

use super::slot::AttrSlot;
use crate::base::List;
use crate::ir::{AffineMap, Attr, AttrData, Ir, Op, Symbol, Type};
use core::marker::PhantomData;

/// The cases of an enumeration or of a set of flags.
pub(crate) struct EnumDef {
    /// Each name with MLIR's number for it.
    pub cases: &'static [(&'static str, u8)],
    #[cfg_attr(not(feature = "printer"), expect(dead_code, reason = "the text reader takes any wrapping"))]
    pub storage: EnumStorage,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "printer"), expect(dead_code, reason = "the text reader takes any wrapping"))]
pub(crate) enum EnumStorage {
    /// An integer attribute of this type.
    Integer(Type),
    /// An attribute of a dialect, which is spelled as this, then the case, then `>`.
    Dialect(&'static str),
}

impl EnumDef {
    pub fn number(&self, name: &[u8]) -> Option<u64> {
        self.cases.iter().find(|case| case.0.as_bytes() == name).map(|case| case.1.into())
    }

    pub fn name(&self, number: u64) -> Option<&'static str> {
        self.cases.iter().find(|case| u64::from(case.1) == number).map(|case| case.0)
    }
}

/// How MLIR stores an attribute. Each comment starts with the [`AttrData`] that holds it here.
#[derive(Clone, Copy)]
pub(crate) enum AttrKind {
    /// `Unit`.
    Unit,
    /// `Unit`: a flag that MLIR keeps as a native property, and not as an attribute.
    UnitProperty,
    /// `Number`: 0 or 1.
    Bool,
    /// `Number`: an integer of this type.
    Integer(Type),
    /// `Number`.
    Enum(&'static EnumDef),
    /// `Number`: the union of some cases.
    Flags(&'static EnumDef),
    /// `Ints`: `array<i64: …>`.
    DenseI64Array,
    /// `Ints`: `array<i32: …>`.
    DenseI32Array,
    /// `Ints`: an array of `i64` attributes.
    I64Array,
    /// `Ints`: an array of bools.
    BoolArray,
    /// `Ints`: a dense vector whose elements have the type of the first operand, sign-extended.
    IntElements,
    /// `Ints`: a dense tensor of `i32` with one dimension.
    I32Elements,
    /// `Ints`: the same of `i64`.
    #[cfg_attr(not(feature = "plan"), expect(dead_code, reason = "only `linalg` has it"))]
    I64Elements,
    /// `Ints`: an array of `#gpu.block<x>` and its kin, each as [`Mapping::encode`](super::Mapping::encode) gives it.
    DeviceMappings,
    /// `Ints`: the same for an array of `#gpu.loop_dim_map`.
    LoopMappings,
    /// `Ints`: an array of enumerants.
    EnumArray(&'static EnumDef),
    /// `Ints`: the lengths of the groups in an array of arrays of consecutive dimensions.
    Reassociation,
    /// `Map`.
    AffineMap,
    /// `Map`.
    IntegerSet,
    /// `Array` of `Map`s.
    AffineMapArray,
    /// `Symbol`.
    Symbol,
    /// `String`.
    String,
    /// `Number`, `Dense` or `Resource`: a constant with its type, which is that of the result.
    Typed,
    /// `Number`: as `Typed`, for a constant that is an `index` unless it says otherwise.
    TypedIndex,
    /// `Dense`: an array of a real and an imaginary part.
    ComplexParts,
    /// `Number`: an [`Unroll`]. It is discardable, so MLIR never stores it among the properties.
    Unroll,
    /// Nothing: it means nothing here, so readers step over it.
    Dropped,
}

impl AttrKind {
    pub fn is_list_of_integers(self) -> bool {
        use AttrKind::*;
        matches!(self, DenseI64Array | DenseI32Array | I64Array | BoolArray | IntElements | Reassociation)
            || matches!(self, I32Elements | I64Elements)
    }
}

/// How many copies of its body a loop asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unroll(pub u32);

impl Unroll {
    pub const NEVER: Self = Self(1);
    pub const FULL: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// A list of integers that is left out is empty. Any other attribute must be given.
    Required,
    Optional,
    /// It is not stored when it has this value.
    Default(u8),
    /// If it is left out, the operation's `normalize` works it out.
    Derived,
}

#[derive(Clone, Copy)]
pub(crate) struct AttributeDef {
    /// MLIR's name.
    pub name: &'static str,
    /// These lie apart, so that attributes can share them.
    pub rules: &'static (AttrKind, Presence),
}

impl AttributeDef {
    pub const fn kind(&self) -> AttrKind {
        self.rules.0
    }

    pub const fn presence(&self) -> Presence {
        self.rules.1
    }
}

/// What a record says after an attribute's name. It also gives the attribute's accessor its type.
pub(crate) trait AttrType {
    type Value<'ir>: Default;
    const KIND: AttrKind;
    const PRESENCE: Presence = Presence::Required;

    /// `None` if the operation's data does not fit this type.
    fn decode(ir: &Ir, data: Option<AttrData>) -> Option<Self::Value<'_>>;

    /// The body of each accessor of this type.
    fn read<'ir>(ir: &'ir Ir, op: &Op, slot: AttrSlot) -> Self::Value<'ir> {
        Self::decode(ir, ir.stored(op, slot)).unwrap_or_else(|| ir.broken())
    }
}

pub(crate) struct Optional<T>(PhantomData<T>);

impl<T: AttrType> AttrType for Optional<T> {
    type Value<'ir> = Option<T::Value<'ir>>;
    const KIND: AttrKind = T::KIND;
    const PRESENCE: Presence = Presence::Optional;

    fn decode(ir: &Ir, data: Option<AttrData>) -> Option<Self::Value<'_>> {
        if data.is_some() { T::decode(ir, data).map(Some) } else { Some(None) }
    }
}

pub(crate) struct DefaultValued<T, const DEFAULT: u8>(PhantomData<T>);

impl<T: AttrType, const DEFAULT: u8> AttrType for DefaultValued<T, DEFAULT> {
    type Value<'ir> = T::Value<'ir>;
    const KIND: AttrKind = T::KIND;
    const PRESENCE: Presence = Presence::Default(DEFAULT);

    fn decode(ir: &Ir, data: Option<AttrData>) -> Option<Self::Value<'_>> {
        T::decode(ir, data.or(Some(AttrData::Number(DEFAULT.into()))))
    }
}

pub(crate) struct Derived<T>(PhantomData<T>);

impl<T: AttrType> AttrType for Derived<T> {
    type Value<'ir> = T::Value<'ir>;
    const KIND: AttrKind = T::KIND;
    const PRESENCE: Presence = Presence::Derived;

    fn decode(ir: &Ir, data: Option<AttrData>) -> Option<Self::Value<'_>> {
        T::decode(ir, data)
    }
}

/// Declares attribute types: each with its kind, its accessor's type, and how that is made of the stored data.
macro_rules! attribute_types {
    ($($($name:ident = $kind:expr),+ => $presence:ident($value:ty), $decode:expr;)*) => {$($(
        #[cfg_attr(not(feature = "plan"), allow(dead_code))]
        pub(crate) struct $name;

        impl AttrType for $name {
            type Value<'ir> = $value;
            const KIND: AttrKind = $kind;
            const PRESENCE: Presence = Presence::$presence;

            fn decode<'ir>(ir: &'ir Ir, data: Option<AttrData>) -> Option<$value> {
                let decode: fn(&'ir Ir, Option<AttrData>) -> Option<$value> = $decode;
                decode(ir, data)
            }
        }
    )+)*};
}

attribute_types! {
    UnitAttr = AttrKind::Unit, UnitProp = AttrKind::UnitProperty
        => Optional(bool), |_, data| Some(data.is_some());
    DroppedAttr = AttrKind::Dropped
        => Optional(()), |_, _| Some(());
    UnrollAttr = AttrKind::Unroll
        => Optional(Option<Unroll>), |_, data| Some(data.and_then(AttrData::number).map(|count| Unroll(count as u32)));
    BoolAttr = AttrKind::Bool
        => Required(bool), |_, data| Some(data?.number()? != 0);
    I32Attr = AttrKind::Integer(Type::I32), I64Attr = AttrKind::Integer(Type::I64),
    IndexAttr = AttrKind::Integer(Type::INDEX)
        => Required(i64), |_, data| Some(data?.number()? as i64);
    FastMathFlags = AttrKind::Flags(&FAST_MATH), OverflowFlags = AttrKind::Flags(&OVERFLOW)
        => Required(u32), |_, data| Some(data?.number()? as u32);
    DenseI64ArrayAttr = AttrKind::DenseI64Array, DenseI32ArrayAttr = AttrKind::DenseI32Array,
    I64ArrayAttr = AttrKind::I64Array, BoolArrayAttr = AttrKind::BoolArray, IntElementsAttr = AttrKind::IntElements,
    I32ElementsAttr = AttrKind::I32Elements, I64ElementsAttr = AttrKind::I64Elements,
    ReassociationAttr = AttrKind::Reassociation
        => Required(&'ir [i64]), |ir, data| Some(ir.ints.list(data?.ints()?));
    AffineMapAttr = AttrKind::AffineMap, IntegerSetAttr = AttrKind::IntegerSet
        => Required(AffineMap), |_, data| data?.map();
    AffineMapArrayAttr = AttrKind::AffineMapArray
        => Required(&'ir [Attr]), |ir, data| if let AttrData::Array(maps) = data? { Some(ir.attr_lists.list(maps)) } else { None };
    SymbolRefAttr = AttrKind::Symbol
        => Required(Symbol), |_, data| if let AttrData::Symbol(symbol) = data? { Some(symbol) } else { None };
    StrAttr = AttrKind::String
        => Required(&'ir [u8]), |ir, data| if let AttrData::String(text) = data? { Some(ir.name(text)) } else { None };
    TypedAttr = AttrKind::Typed, TypedIndexAttr = AttrKind::TypedIndex, ComplexPartsAttr = AttrKind::ComplexParts
        => Required(AttrData), |_, data| data;
}

/// An array of the enumerants of `T`, which the accessor gives as their numbers.
pub(crate) struct EnumArrayAttr<T>(PhantomData<T>);

impl<T: AttrType> AttrType for EnumArrayAttr<T> {
    type Value<'ir> = &'ir [i64];
    const KIND: AttrKind = match T::KIND {
        AttrKind::Enum(cases) => AttrKind::EnumArray(cases),
        _ => AttrKind::I64Array,
    };

    fn decode(ir: &Ir, data: Option<AttrData>) -> Option<&[i64]> {
        data?.ints().map(|list: List<i64>| ir.ints.list(list))
    }
}

static FAST_MATH: EnumDef = EnumDef {
    cases: &[
        ("none", 0),
        ("reassoc", 1),
        ("nnan", 2),
        ("ninf", 4),
        ("nsz", 8),
        ("arcp", 16),
        ("contract", 32),
        ("afn", 64),
        ("fast", 127),
    ],
    storage: EnumStorage::Dialect("#arith.fastmath<"),
};

static OVERFLOW: EnumDef =
    EnumDef { cases: &[("none", 0), ("nsw", 1), ("nuw", 2)], storage: EnumStorage::Dialect("#arith.overflow<") };

/// The accessor gives the bits of the public `FastMath`.
pub(crate) type FastMathAttr = DefaultValued<FastMathFlags, 0>;

/// The accessor gives 1 for `nsw` and 2 for `nuw`.
pub(crate) type OverflowAttr = DefaultValued<OverflowFlags, 0>;
