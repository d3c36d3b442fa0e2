//! Arithmetic on `i1`, where true is 1 or -1 and the only divisor.

use super::Num;
use crate::convert::Repr;
use crate::ir::OpKind;
use crate::spv::Val;

pub(super) fn apply<'b>(kind: OpKind, x: Val<'b>, y: Val<'b>) -> Option<[Num<'b>; 2]> {
    use OpKind::*;
    let first = match kind {
        AddI | SubI | XOrI | AddUIExtended => x ^ y,
        MulI | AndI | MinUI | MaxSI | MulUIExtended | MulSIExtended => x & y,
        OrI | MaxUI | MinSI => x | y,
        DivUI | DivSI | CeilDivUI | CeilDivSI | FloorDivSI | ShLI | ShRUI | ShRSI | AbsI | CtPop => x,
        RemUI | RemSI => x.literal(0),
        Ctlz | Cttz => !x,
        IPowI => x | !y,
        _ => return None,
    };
    let second = match kind {
        AddUIExtended => x & y,
        MulUIExtended | MulSIExtended => x.literal(0),
        _ => first,
    };
    Some([first, second].map(|value| Num::new(Repr::BOOL, value)))
}

/// `predicate` is in the order eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge.
pub(super) fn compare<'b>(predicate: u8, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    match predicate {
        0 => x.eq(y),
        1 => x.ne(y),
        2 | 8 => x & !y,
        3 | 9 => x | !y,
        4 | 6 => !x & y,
        5 | 7 => !x | y,
        _ => x.b.internal("an unknown predicate"),
    }
}
