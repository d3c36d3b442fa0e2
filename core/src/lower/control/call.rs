//! Calls. They are inlined, as drivers would do: a memref cannot be passed any other way.

use super::frame::State;
use super::walker::Walker;
use crate::base::{OrInternal, Result, fail};
use crate::ir::BlockId;
use crate::ir::ops::{self, OpView};
use crate::lower::dispatch::{Next, lowers};

lowers!(Walker: Call => Walker::inline_call);

impl Walker<'_> {
    fn inline_call(&self, op: ops::Call) -> Result<Next> {
        let caller = self.function.get();
        let callee = self.ir.find_function(self.values.scope.get(), op.callee()).or_internal(self.reporter)?;
        let (function, name) = (self.ir.functions.at(callee), self.ir.name(op.callee().name));
        self.ir.check(function.defect, self.reporter)?;
        if function.body == BlockId::NONE {
            return fail!(
                self.reporter,
                Unsupported,
                "@{} has no body in this file, and a SPIR-V module cannot call out",
                name
            );
        }
        let is_active = |state| matches!(state, State::Call { caller } if caller == callee);
        if callee == caller || self.pools.frames.iter().any(|frame| is_active(frame.state)) {
            let cause = "this call of @{} is recursive, and SPIR-V has no recursion\nuse a loop";
            return fail!(self.reporter, Unsupported, cause, name);
        }
        let arguments = self.values.flatten(op.operands())?;
        self.switch_to(callee);
        self.descend(op.operation(), State::Call { caller }, Some(function.body), arguments)
    }
}
