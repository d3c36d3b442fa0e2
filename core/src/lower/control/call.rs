//! Calls. In a kernel they are inlined, as drivers would do: a memref cannot be passed any other way.

use super::State;
use crate::base::{OrInternal, Result, fail};
use crate::ir::{BlockId, Op, OpId};
use crate::lower::state::Lowering;
use crate::lower::walk::Next;

impl Lowering<'_> {
    pub(super) fn call(&mut self, id: OpId, op: &Op) -> Result<Next> {
        #[cfg(feature = "printer")]
        if self.standalone {
            return self.call_by_name(op).map(|()| Next::Op(op.end));
        }
        let (symbol, caller) = (self.ir.symbol(op), self.function);
        let callee = self.ir.find_function(self.ir.functions.at(caller).scope, symbol).or_internal(self.reporter)?;
        let (function, name) = (self.ir.functions.at(callee), self.ir.name(symbol.name));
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
            return fail!(
                self.reporter,
                Unsupported,
                "this call of @{} is recursive, and SPIR-V has no recursion\nuse a loop",
                name
            );
        }
        let arguments = self.flatten(self.ir.operands(op))?;
        self.function = callee;
        self.descend(id, State::Call { caller }, function.body, arguments)
    }
}
