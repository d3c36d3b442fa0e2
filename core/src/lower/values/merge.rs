//! Phis and selects of values of any type.

use super::map::ValueMap;
use crate::base::{List, Result, fail};
use crate::spv::{Branch, Id, Val};

impl ValueMap<'_> {
    /// The results of a selection that has just ended. An empty run stands for values that do not matter.
    pub fn merge(&self, branch: Branch, yes: List<Id>, no: List<Id>) -> Result<List<Id>> {
        self.map_ids(if yes.len > 0 { yes } else { no }, &|n, model| {
            let [yes, no] = [yes, no].map(|arm| if arm.len > 0 { self.val(arm, n) } else { self.b.undef(model.ty()) });
            self.check_same_root(yes, no)?;
            Ok(self.b.merge(branch, yes.id, no.id))
        })
    }

    /// `yes` if the condition holds, else `no`.
    pub fn choose(&self, condition: Val, yes: List<Id>, no: List<Id>) -> Result<List<Id>> {
        if let Some(truth) = condition.constant() {
            return Ok(if truth != 0 { yes } else { no });
        }
        let branch = self.b.begin_if(condition);
        self.b.end_if_without_else(branch);
        self.merge(branch, yes, no)
    }

    /// Refuses a choice between two pointers.
    pub fn check_same_root(&self, one: Val, other: Val) -> Result {
        if one.id != other.id && [one, other].iter().all(|root| root.is_pointer() && !root.is(spirv::Op::Undef)) {
            let cause = "this chooses between different buffers at run time, which takes variable pointers\n\
                         choose between views of one buffer";
            return fail!(self.reporter, Unsupported, cause);
        }
        Ok(())
    }
}
