//! What can be done with a parsed program besides lowering it.

use super::{Context, Program};
use crate::base::Error;
use crate::{ir, passes};

impl Context<'_> {
    /// Removes the operations that have no effect and whose results are unused.
    ///
    /// Lowering leaves them out of the module anyway, but refuses one that the target cannot run.
    pub fn remove_dead_code(&mut self, program: &mut Program) -> Result<(), Error> {
        program.record_change("remove_dead_code");
        let mut builder = ir::Builder::new(&mut program.ir, &mut self.parser.builder, &self.limits, &self.reporter);
        builder.reopen_program();
        let scratch = &mut passes::DeadCodePools::new(self.lease.heap());
        let done = passes::remove_dead_code(&mut builder, scratch);
        if scratch.is_broken() || program.ir.is_broken() {
            return Err(self.abandon());
        }
        self.conclude_in(done, program)
    }

    /// The program as MLIR text, which `mlir-opt` reads and which lowers to the same bytes.
    ///
    /// Values and blocks get new names. Locations, attributes that spvlower ignores, and functions that it could not
    /// read are left out. The text is the context's until its next call, and is followed by a NUL in memory.
    ///
    /// ```
    /// let mut context = spvlower_core::Context::default();
    /// let program = context.parse(b"func @twice(%x: i32) -> i32 { %y = addi %x, %x : i32  return %y : i32 }")?;
    /// assert!(context.print(&program)?.contains("%1 = arith.addi %0, %0 : i32"));
    /// # Ok::<(), spvlower_core::Error>(())
    /// ```
    #[cfg(feature = "printer")]
    pub fn print(&mut self, program: &Program) -> Result<&str, Error> {
        self.text.clear();
        let scratch = &mut ir::print::Scratch::new(self.lease.heap());
        let done = ir::print::program(&program.ir, program.source(), scratch, &self.reporter, &mut self.text);
        let done = done.and_then(|()| self.text.finish());
        if scratch.is_broken() || program.ir.is_broken() {
            return Err(self.abandon());
        }
        self.conclude_in(done, program)?;
        Ok(self.text.as_str())
    }
}
