//! What the accessors of all operations have in common.

use crate::ir::{Ir, Op};

/// The accessors of one kind of operation, such as `ops::Load`.
pub(crate) trait OpView<'ir>: Copy {
    fn of(ir: &'ir Ir, op: &'ir Op) -> Self;

    fn operation(self) -> &'ir Op;
}
