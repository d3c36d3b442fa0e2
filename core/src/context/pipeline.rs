//! From a program to a module: the optimiser, then the lowering.

use crate::base::{Heap, Limits, Reporter, Result};
use crate::ir::Ir;
use crate::lower::{self, Kernels};
use crate::passes::{self, Setting};
use crate::{Module, Options};

/// The working memory of both.
pub(super) struct Pipeline {
    passes: passes::Scratch,
    pub lowering: lower::Scratch,
}

impl Pipeline {
    pub fn new(heap: Heap) -> Self {
        Self { passes: passes::Scratch::new(heap), lowering: lower::Scratch::new(heap) }
    }

    pub fn is_broken(&self) -> bool {
        self.passes.is_broken() || self.lowering.is_broken()
    }

    /// Takes the arguments of [`lower::lower`].
    pub fn run(
        &mut self,
        ir: &Ir,
        origin: (&Ir, &[u8]),
        options: &Options,
        limits: &Limits,
        reporter: &Reporter,
        module: &mut Module,
    ) -> Result {
        module.clear();
        let ir = optimize(ir, Setting { options, limits, reporter }, &mut self.passes)?;
        lower::lower(ir, origin, options, limits, reporter, &mut self.lowering, module)
    }
}

/// Optimises the kernels that the options ask for, for the target that they will be lowered for.
pub(super) fn optimize<'a>(ir: &'a Ir, setting: Setting, scratch: &'a mut passes::Scratch) -> Result<&'a Ir> {
    let kernels = Kernels::new(ir, setting.options.entry, None, setting.reporter)?;
    let target = kernels.target(setting.options)?;
    let options = &Options { target: Some(&target), ..*setting.options };
    passes::optimize(ir, &mut kernels.iter().map(|(id, _)| id), Setting { options, ..setting }, scratch)
}
