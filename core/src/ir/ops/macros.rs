//! Turns the definitions in a dialect's file into [`Record`](super::Record)s, typed accessors and `OpKind`s.

/// Defines the operations of a dialect. A file has one such block.
///
/// Each definition names one or more operations, then gives those of these fields that it needs, in this order:
///
/// | Field | Entries |
/// | --- | --- |
/// | `operands`, `results` | `name: Constraint`, `name: Optional(Constraint)`, `name: Variadic(Constraint)` or `name: Variadic(Constraint, Count)` |
/// | `attributes` | `name: AttrType`, or `name as "mlirName": AttrType` |
/// | `regions` | `name: Region::new(…)` |
/// | `successors` | `name`, and lastly `name: Variadic` |
/// | `effects`, `traits` | Cases of `Effect` and of `Trait` |
/// | `format` | The custom form, in ODS's notation |
/// | `infer`, `normalize` | A `fn(&mut Completion) -> Result` |
/// | `verify`, `verify_references` | A `fn(&Checker, Accessors) -> Result` |
///
/// Operands, results and attributes are in MLIR's order. Any entry may refer to them by name.
///
/// Each operation gets a type of accessors under its own name, with a method for each operand, result, attribute and
/// region. The block also defines the macro `kinds`, through which `operation_kinds!` collects the names.
macro_rules! operations {
    ($(
        $(#[$doc:meta])*
        $first:ident = $first_name:literal $(, $other:ident = $other_name:literal)* { $($fields:tt)* }
    )*) => {
        $(
            $crate::ir::ops::macros::operation! { $(#[$doc])* $first [$($other)*] $($fields)* }
        )*

        macro_rules! kinds {
            ($dialects:tt $collected:tt) => {
                $crate::ir::ops::macros::operation_kinds! {
                    $dialects $collected $($first = $first_name $($other = $other_name)*)*
                }
            };
        }
        pub(super) use kinds;
    };
}
pub(super) use operations;

macro_rules! operation {
    (
        $(#[$doc:meta])* $view:ident [$($alias:ident)*]
        $(operands: [$($operand:ident: $operand_head:ident $(($($operand_rest:tt)*))?),* $(,)?],)?
        $(results: [$($result:ident: $result_head:ident $(($($result_rest:tt)*))?),* $(,)?],)?
        $(attributes: [$($attribute:ident $(as $mlir_name:literal)?: $attribute_type:ty),* $(,)?],)?
        $(regions: [$($region:ident: $region_def:expr),* $(,)?],)?
        $(successors: [$($successor:ident $(: $successor_arity:ident)?),* $(,)?],)?
        $(effects: [$($effect:expr),*],)?
        $(traits: [$($trait:ident),*],)?
        format: $format:literal,
        $(infer: $infer:ident,)?
        $(normalize: $normalize:ident,)?
        $(verify: $verify:ident,)?
        $(verify_references: $verify_references:ident,)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = "some operations have no part to read")]
        pub(crate) struct $view<'ir> {
            pub ir: &'ir $crate::ir::Ir,
            pub op: &'ir $crate::ir::Op,
        }

        $(pub(crate) type $alias<'ir> = $view<'ir>;)*

        #[allow(dead_code, unused_imports, reason = "each part gets an accessor, whether it is read or not")]
        #[allow(non_camel_case_types, non_upper_case_globals, reason = "the parts keep their names")]
        const _: () = {
            use $crate::ir::ops::attributes::{AttrType, AttributeDef};
            use $crate::ir::ops::format::{Names, compile_format};
            use $crate::ir::ops::macros::{accessor, first, value_def};
            use $crate::ir::ops::record::{self, Arity, AttrSlot, Extras, Record, Slot, SuccessorSlot, Trait, ValueDef};
            use $crate::ir::{Ir, Op, OpKind};

            // These number the names.
            enum Operands { $($($operand),*)? }
            enum Results { $($($result),*)? }
            enum Attributes { $($($attribute),*)? }
            enum Regions { $($($region),*)? }
            enum Successors { $($($successor),*)? }

            impl<'ir> $crate::ir::ops::OpView<'ir> for $view<'ir> {
                fn of(ir: &'ir Ir, op: &'ir Op) -> Self {
                    $view::of(ir, op)
                }

                fn operation(self) -> &'ir Op {
                    self.op
                }
            }

            impl<'ir> $view<'ir> {
                pub const NAMES: Names = [
                    &[$($(stringify!($operand)),*)?],
                    &[$($(stringify!($result)),*)?],
                    &[$($(stringify!($attribute)),*)?],
                    &[$($(stringify!($region)),*)?],
                    &[$($(stringify!($successor)),*)?],
                ];

                pub const RECORD: &'static Record = {
                    use record::vocabulary::*;
                    $($(const $operand: Slot = Slot::Operand(Operands::$operand as u8);)*)?
                    $($(const $result: Slot = Slot::Result(Results::$result as u8);)*)?
                    $($(const $attribute: AttrSlot = AttrSlot(Attributes::$attribute as u8);)*)?
                    $($(const $successor: SuccessorSlot = SuccessorSlot(Successors::$successor as u8);)*)?
                    const OPERANDS: &[ValueDef] = &[$($(value_def!($operand_head $(($($operand_rest)*))?)),*)?];
                    const RESULTS: &[ValueDef] = &[$($(value_def!($result_head $(($($result_rest)*))?)),*)?];
                    const ATTRIBUTES: &[AttributeDef] = &[$($(AttributeDef {
                        name: first!($($mlir_name,)? stringify!($attribute)),
                        rules: &(<$attribute_type>::KIND, <$attribute_type>::PRESENCE),
                    }),*)?];
                    const SUCCESSORS: &[Arity] = &[$($(first!($(Arity::$successor_arity(AnyNumber),)? Arity::One)),*)?];
                    assert!(RESULTS.len() <= record::MOST_RESULTS);
                    &Record {
                        operands: OPERANDS,
                        results: RESULTS,
                        attributes: ATTRIBUTES,
                        extras: &Extras {
                            regions: &[$($($region_def),*)?],
                            successors: &SUCCESSORS,
                            effects: &[$($($effect),*)?],
                            infer: first!($(Some($infer),)? None),
                            normalize: first!($(Some($normalize),)? None),
                            verify_references: first!(
                                $(Some(|check| $verify_references(check, $view::of(check.ir, check.op))),)? None
                            ),
                        },
                        traits: 0 $($(| 1 << Trait::$trait as u8)*)?,
                        variable_operands: record::variable_groups(OPERANDS),
                        variable_results: record::variable_groups(RESULTS),
                        required_attributes: record::required_attributes(ATTRIBUTES),
                        format: compile_format!($format, $view::NAMES),
                    }
                };

                /// The rules that the record does not state. They run once those hold.
                pub fn verify(self, _check: &$crate::ir::verify::Checker) -> $crate::base::Result {
                    first!($($verify(_check, self),)? Ok(()))
                }

                /// The accessors of an operation that has this record.
                pub fn of(ir: &'ir Ir, op: &'ir Op) -> Self {
                    debug_assert!(matches!(op.kind, OpKind::$view $(| OpKind::$alias)*), "{}", op.kind.name());
                    Self { ir, op }
                }

                $($(accessor!(operand $operand, Operands::$operand as u8, $operand_head);)*)?
                $($(accessor!(result $result, Results::$result as u8, $result_head);)*)?

                $($(pub fn $attribute(self) -> <$attribute_type as AttrType>::Value<'ir> {
                    <$attribute_type>::read(self.ir, self.op, AttrSlot(Attributes::$attribute as u8))
                })*)?

                $($(pub fn $region(self) -> Option<$crate::ir::BlockId> {
                    self.ir.region(self.op, Regions::$region as u32)
                })*)?
            }
        };
    };
}
pub(super) use operation;

/// The first of some expressions: one that a definition may give, then what stands in for it.
macro_rules! first {
    ($first:expr $(, $other:expr)?) => {
        $first
    };
}
pub(super) use first;

macro_rules! value_def {
    (Optional($constraint:expr)) => {
        ValueDef { constraint: $constraint, arity: Arity::Optional }
    };
    (Variadic($constraint:expr $(, $count:expr)?)) => {
        ValueDef { constraint: $constraint, arity: Arity::Variadic(first!($($count,)? AnyNumber)) }
    };
    ($constraint:expr) => {
        ValueDef { constraint: $constraint, arity: Arity::One }
    };
}
pub(super) use value_def;

macro_rules! accessor {
    (operand $name:ident, $group:expr, Variadic) => {
        pub fn $name(self) -> &'ir [$crate::ir::Value] {
            self.ir.operand_group(self.op, $group)
        }
    };
    (operand $name:ident, $group:expr, Optional) => {
        pub fn $name(self) -> Option<$crate::ir::Value> {
            self.ir.operand_group(self.op, $group).first().copied()
        }
    };
    (operand $name:ident, $group:expr, $constraint:ident) => {
        pub fn $name(self) -> $crate::ir::Value {
            self.ir.single(self.op, Slot::Operand($group))
        }
    };
    (result $name:ident, $group:expr, Variadic) => {
        pub fn $name(self) -> $crate::ir::Values {
            self.op.result_group($group)
        }
    };
    (result $name:ident, $group:expr, Optional) => {
        pub fn $name(self) -> Option<$crate::ir::Value> {
            self.op.result_group($group).iter().next()
        }
    };
    (result $name:ident, $group:expr, $constraint:ident) => {
        pub fn $name(self) -> $crate::ir::Value {
            debug_assert!(self.op.result_count > 0, "{} lacks its result", self.op.kind.name());
            if $group == 0 { self.op.first_result } else { self.ir.single(self.op, Slot::Result($group)) }
        }
    };
}
pub(super) use accessor;

/// Asks each dialect in turn for the names of its operations, and then declares `OpKind`.
macro_rules! operation_kinds {
    ([$dialect:ident $($later:ident)*] [$($collected:tt)*] $($added:tt)*) => {
        $dialect::kinds! { [$($later)*] [$($collected)* $($added)*] }
    };
    ([] [$($kind:ident = $name:literal)*]) => {
        /// An operation that can be read.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum OpKind {
            $($kind,)*
        }

        /// `for_view!(kind, then)` is `then!(View)` for the type of accessors that an `OpKind` has.
        macro_rules! for_view {
            ($of:expr, $then:ident) => {
                match $of {
                    $($crate::ir::OpKind::$kind => $then!($kind),)*
                }
            };
        }
        pub(crate) use for_view;

        impl OpKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];
            const NAMES: &[&str] = &[$($name),*];
            const JOINED_NAMES: &str = concat!($($name),*);
            const RECORDS: &[&Record] = &[$($kind::RECORD),*];

            pub fn record(self) -> &'static Record {
                // The tables have an entry for each kind, but indexing them would link a panic.
                Self::RECORDS.get(self as usize).copied().unwrap_or(Unreachable::RECORD)
            }
        }
    };
    ([] [$($collected:tt)*] $($added:tt)+) => {
        $crate::ir::ops::macros::operation_kinds! { [] [$($collected)* $($added)*] }
    };
}
pub(super) use operation_kinds;

/// Declares an enumeration that can be the type of an attribute. Its cases are in the order of MLIR's numbers.
macro_rules! enumeration {
    ($(#[$doc:meta])* $name:ident: $storage:expr => { $first:ident = $first_text:literal, $($case:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq)]
        pub(crate) enum $name {
            #[default]
            $first,
            $($case,)*
        }

        impl $name {
            pub const DEF: EnumDef =
                EnumDef { cases: &[($first_text, 0), $(($text, Self::$case as u8)),*], storage: $storage };
        }

        impl AttrType for $name {
            type Value<'ir> = Self;
            const KIND: AttrKind = AttrKind::Enum(&Self::DEF);

            fn decode(_: &$crate::ir::Ir, data: Option<$crate::ir::AttrData>) -> Option<Self> {
                [Self::$first, $(Self::$case),*].get(usize::try_from(data?.number()?).ok()?).copied()
            }
        }
    };
}
pub(super) use enumeration;
