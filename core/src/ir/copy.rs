//! Copies a program, so that passes can change it while others keep the original.

use super::{Ir, Locs};
use crate::base::Result;

/// Copies each field. It does not compile while one is missing.
macro_rules! copy_fields {
    ($to:expr, $from:expr, $ty:ident { $($field:ident)* } except $($other:ident)*) => {
        let $ty { $($field,)* $($other: _,)* } = $from;
        $($to.$field.copy_from($field)?;)*
    };
}

impl Ir {
    /// Makes it equal to `other`, whose handles then mean the same in both.
    pub fn copy_from(&mut self, other: &Self) -> Result {
        copy_fields!(self.locs, &other.locs, Locs { entries by_start } except);
        copy_fields!(self, other, Self {
            ops operands values blocks spans value_spans named_attrs names ints types type_lists attrs attr_lists
            affine_steps scopes functions globals defects argument_abis noalias blobs resources targets foreign scope_index
            function_index global_index resource_index
        } except locs broken);
        Ok(())
    }
}
