//! How an operation finds its lowering. Each file lists those that it lowers with [`lowers!`], and the library does not
//! compile while an operation has none.

use crate::base::Result;
use crate::ir::OpId;
use crate::ir::ops::{OpView, Record, Trait};

/// Where the walk goes on.
#[derive(Clone, Copy)]
pub(crate) enum Next {
    /// After the operation, whose results are bound.
    Following,
    Op(OpId),
    /// The function returns. Its results wait in the walker, which keeps this small enough for registers.
    Done,
}

impl From<()> for Next {
    fn from((): ()) -> Self {
        Self::Following
    }
}

/// Operations that are each lowered in a way of their own.
pub(super) const OWN: u8 = 0;
/// Those with the trait `Elementwise`, which share one lowering.
pub(super) const ELEMENTWISE: u8 = 1;
/// Those with the trait `Host`, which a kernel cannot run.
pub(super) const HOST: u8 = 2;

pub(super) const fn family(record: &Record) -> u8 {
    match (record.has(Trait::Host), record.has(Trait::Elementwise)) {
        (true, _) => HOST,
        (false, true) => ELEMENTWISE,
        (false, false) => OWN,
    }
}

/// The lowering of an operation of a [`family`].
pub(super) trait Lower<'a, const FAMILY: u8 = OWN>: OpView<'a> {
    /// The layer that the lowering works on. It can reach no higher one.
    type Layer;

    fn lower(self, layer: &Self::Layer) -> Result<Next>;
}

/// `lowers!(Memory: Load => Memory::load_op)` says that `Memory::load_op(memory, op)` lowers an `ops::Load`.
macro_rules! lowers {
    ($layer:ident: $($($view:ident)|+ => $function:path),+ $(,)?) => {$($(
        impl<'a> $crate::lower::dispatch::Lower<'a> for $crate::ir::ops::$view<'a> {
            type Layer = $layer<'a>;

            fn lower(self, layer: &$layer<'a>) -> $crate::base::Result<$crate::lower::dispatch::Next> {
                $function(layer, self).map(Into::into)
            }
        }
    )+)+};
}
pub(super) use lowers;
