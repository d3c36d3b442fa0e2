//! The operations that use each value.

use crate::base::{Pool, Result, pools};
use crate::ir::{Function, Ir, OpId, Value};

#[derive(Clone, Copy, Default)]
struct Use {
    user: OpId,
    /// The use of the same value that follows this one.
    next: Option<u32>,
}

pools! {
    struct Lists {
        /// The first use of each value, by the distance from the function's first value.
        firsts: Pool<Option<u32>>,
        uses: Pool<Use>,
    }
}

/// The uses of the values of one function.
pub(crate) struct Uses {
    lists: Lists,
    first_value: Value,
}

impl Uses {
    pub fn new(heap: crate::base::Heap) -> Self {
        Self { lists: Lists::new(heap), first_value: Value(0) }
    }

    pub fn is_broken(&self) -> bool {
        self.lists.is_broken()
    }

    pub fn clear(&mut self) {
        self.lists.clear();
    }

    /// Replaces the lists with those of a function that has a body.
    pub fn compute(&mut self, ir: &Ir, function: &Function) -> Result {
        self.clear();
        self.first_value = ir.blocks.at(function.body).arguments.first;
        let Lists { firsts, uses } = &mut self.lists;
        for user in ir.ops_of(function).rev() {
            for operand in ir.operands(ir.op(user)) {
                let index = operand.0.wrapping_sub(self.first_value.0);
                firsts.resize(firsts.len().max(index as usize + 1), None)?;
                uses.push(Use { user, next: firsts.at(index) })?;
                firsts.set(index, Some(uses.count() - 1));
            }
        }
        Ok(())
    }

    /// The users of a value in preorder, each as often as it has the value as an operand.
    pub fn users(&self, value: Value) -> impl Iterator<Item = OpId> {
        let Lists { firsts, uses } = &self.lists;
        let first = firsts.get(value.0.wrapping_sub(self.first_value.0) as usize).copied().flatten();
        core::iter::successors(first, |&index| uses.at(index).next).map(|index| uses.at(index).user)
    }
}
