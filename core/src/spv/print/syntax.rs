//! The pieces that an instruction's text is made of.

/// A part of an instruction's text. A number is the position of an operand.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Text(&'static str),
    NewLine,
    /// `%result = spirv.Name`, or only the name if there is no result.
    Head,
    ResultName,
    ResultType,
    /// Bools, as many as the result has lanes.
    BoolType,
    /// A struct of two members of the result's type.
    PairType,
    /// A value that is named after this letter and the result, where one instruction is printed as several.
    Temporary(u8),
    /// `{no_contraction}`, where it applies.
    Attributes,
    Value(u8),
    Type(u8),
    ValuesFrom(u8),
    TypesFrom(u8),
    LiteralsFrom(u8),
    /// The storage class of a pointer.
    Class(u8),
    /// This and the next six are a literal, or a constant that the dialect writes as an attribute.
    Number(u8),
    Scope(u8),
    Semantics(u8),
    Group(u8),
    Layout(u8),
    Access(u8),
    MatrixOperands(u8),
    /// More pieces, if the instruction has this operand.
    IfOperand(u8, &'static [Piece]),
}

/// A list of [`Piece`]s without commas, in which a string stands for `Text`.
macro_rules! syntax {
    ($($first:literal)? $($piece:ident $(($($argument:expr),*))? $($text:literal)?)*) => {
        &[$(Text($first),)? $($piece $(($($argument),*))?, $(Text($text),)?)*]
    };
}
pub(super) use syntax;
