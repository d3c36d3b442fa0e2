//! Dead code elimination.

use crate::analysis::Uses;
use crate::base::{Pool, Result, pools};
use crate::ir::ops::{Effect, Trait};
use crate::ir::rewrite::{self, Action, rewrite};
use crate::ir::{BlockId, Builder, FunctionId, OpId, OpKind};

pools! {
    pub(crate) struct DeadCodePools {
        rewriter: rewrite::Scratch,
        uses: Uses,
        /// For each operation of a function, by the distance from its first.
        is_dead: Pool<bool>,
    }
}

/// Removes the operations that have no effect, and whose results nothing needs.
pub(crate) fn remove_dead_code(builder: &mut Builder, scratch: &mut DeadCodePools) -> Result {
    scratch.clear();
    let DeadCodePools { rewriter, uses, is_dead } = scratch;
    for id in (0..builder.ir.functions.next().0).map(FunctionId) {
        let (ir, function) = (&*builder.ir, builder.ir.functions.at(id));
        if function.defect.is_some() || function.body == BlockId::NONE {
            continue;
        }
        let first = ir.blocks.at(function.body).first_op;
        let index = |op: OpId| op.0 - first.0;
        uses.compute(ir, &function)?;
        is_dead.clear();
        is_dead.resize(ir.ops_of(&function).count(), false)?;
        // Going backwards, an operation's users are decided before it is. One that is not yet decided counts as live.
        for op in ir.ops_of(&function).rev() {
            let mut users = ir.op(op).results().iter().flat_map(|result| uses.users(result));
            let is_unused = users.all(|user| is_dead.at(index(user)));
            is_dead.set(index(op), is_unused && is_removable(ir.op(op).kind));
        }
        if is_dead.contains(&true) {
            let action = |op| if is_dead.at(index(op)) { Action::Skip } else { Action::Copy };
            rewrite(builder, rewriter, id, &mut |_, op| Ok(action(op)))?;
        }
    }
    Ok(())
}

fn is_removable(kind: OpKind) -> bool {
    let is_harmless = |effect: &Effect| matches!(effect, Effect::Reads(_) | Effect::Allocates(_));
    !kind.has(Trait::Terminator) && !kind.has_regions() && kind.effects().iter().all(is_harmless)
}
