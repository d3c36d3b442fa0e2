//! The pieces that an instruction's text is made of.

/// An instruction's text. Each `$` of the template stands for the next piece.
pub(super) struct Syntax {
    pub template: &'static str,
    pub pieces: &'static [Piece],
}

/// A part of an instruction's text. A number is the position of an operand.
#[derive(Clone, Copy)]
pub(super) enum Piece {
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
    /// What follows, up to the next `IfOperand` or `Always`, is left out unless the instruction has this operand.
    IfOperand(u8),
    Always,
}

/// A [`Syntax`] from [`Piece`]s and the texts between them, without commas.
macro_rules! syntax {
    (@ $piece:ident) => { "$" };
    ($($piece:ident $(($argument:expr))? $($text:literal)?)*) => {
        Syntax { template: concat!($(syntax!(@ $piece), $($text,)?)*), pieces: &[$($piece $(($argument))?),*] }
    };
}
pub(super) use syntax;
