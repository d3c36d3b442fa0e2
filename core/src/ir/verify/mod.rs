//! The verifier, which is the lowering's only guard: whatever passes here is well formed.
//!
//! The builder has seen to it that an operation has the parts that its record names. Their types are checked here,
//! then its regions, then its own rules.

#[cfg(feature = "plan")]
mod arrays;
mod checker;
mod constraints;
mod regions;
mod shared;

pub(crate) use checker::Checker;

use super::{Block, BlockId, DominatorTree, Function, FunctionId, GlobalId, Ir, OpId, Reach, ValueData};
use crate::base::{Limits, Reporter, Result, fail};

impl Checker<'_> {
    /// Checks the operation, but not what its regions hold nor where its operands are defined.
    pub fn operation(&self) -> Result {
        let record = self.op.kind.record();
        self.operands_and_results()?;
        if !record.extras.regions.is_empty() {
            self.regions()?;
        } else if !record.extras.successors.is_empty() {
            self.successor_operands()?;
        }
        macro_rules! own_rules {
            ($view:ident) => {
                super::ops::$view::of(self.ir, self.op).verify(self)
            };
        }
        super::ops::for_view!(self.op.kind, own_rules)
    }
}

/// Checks a function whose body is the last in `ir`.
pub(super) fn body(
    ir: &Ir,
    function: &Function,
    tree: &mut DominatorTree,
    limits: &Limits,
    reporter: &Reporter,
) -> Result {
    let check = Checker::of_function(ir, function, reporter);
    check.function_blocks(function)?;
    ir.ops_of(function).try_for_each(|id| check.at(id).operation())?;
    dominance(ir, function.body, tree, limits, reporter.on(function.span))
}

/// Checks that each value is defined on every path to its uses.
fn dominance(ir: &Ir, entry: BlockId, tree: &mut DominatorTree, limits: &Limits, reporter: &Reporter) -> Result {
    let mut has_tree = false;
    for block in (entry.0..ir.blocks.next().0).map(BlockId) {
        for id in ir.ops_in(block) {
            for (n, &operand) in ir.operands(ir.op(id)).iter().enumerate() {
                let ValueData { definition, block: home, .. } = ir.values.at(operand);
                if home == block && (definition < id || definition == OpId::NONE) {
                    continue;
                }
                let Block { first_op, terminator, .. } = ir.blocks.at(home);
                // Within a block and what it nests, the order decides. Only a use from outside needs the tree.
                let is_within_home = (first_op..=terminator).contains(&id);
                if is_within_home && (definition == OpId::NONE || ir.op(definition).end <= id) {
                    continue;
                } else if !core::mem::replace(&mut has_tree, true) {
                    tree.compute(ir, entry, Reach::Nested, limits, reporter)?;
                }
                if tree.is_reachable(block) && (is_within_home || !tree.dominates(home, block)) {
                    let (name, reporter) = (ir.op(id).kind.name(), reporter.on(ir.spans.at(id)));
                    let refusal =
                        fail!(reporter, Invalid, "operand {} of `{}` is not defined on every path to it", n, name);
                    if definition != OpId::NONE {
                        reporter.note(ir.spans.at(definition), "it is defined here", &[]);
                    }
                    return refusal;
                }
            }
        }
    }
    Ok(())
}

/// Checks what needs the whole program: calls, globals and the sizes of constants. A fault becomes a defect.
pub(super) fn references(ir: &mut Ir, reporter: &Reporter) -> Result {
    for id in (0..ir.globals.next().0).map(GlobalId) {
        let global = ir.globals.at(id);
        if let (None, Some(initial)) = (global.defect, global.initial) {
            let defect =
                ir.defer(ir.check_data_size(ir.attr(initial), global.ty, reporter.on(global.span)), reporter)?;
            ir.globals.edit(id, |global| global.defect = defect);
        }
    }
    for id in (0..ir.functions.next().0).map(FunctionId) {
        let function = ir.functions.at(id);
        if function.defect.is_none() {
            let check = Checker::of_function(ir, &function, reporter);
            let outcome = ir.body_of(&function).iter().try_for_each(|op| {
                op.kind.record().extras.verify_references.map_or(Ok(()), |verify| verify(&check.at(ir.id_of(op))))
            });
            let defect = ir.defer(outcome, reporter)?;
            ir.functions.edit(id, |function| function.defect = defect);
        }
    }
    Ok(())
}
