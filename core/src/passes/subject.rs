//! The function that the passes work on.

use crate::base::{Limits, Reporter, Result, pools};
use crate::ir::rewrite::{self, Pass, rewrite};
use crate::ir::{Builder, Function, FunctionId, Ir, OpKind, builder};
use crate::options::Options;

/// What a program is optimised for.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    /// Their target is the one that the program will be lowered for.
    pub options: &'a Options<'a>,
    pub limits: &'a Limits,
    pub reporter: &'a Reporter,
}

pools! {
    pub(super) struct Workspace {
        /// The program, once a pass has changed it.
        pub copy: Ir,
        builder: builder::State,
        rewriter: rewrite::Scratch,
    }
}

/// One function of a program. The caller's program never changes: the first rewrite makes a copy of it.
pub(super) struct Subject<'a> {
    pub setting: Setting<'a>,
    pub id: FunctionId,
    /// It runs only as a kernel, so the options' bound values and promises about arguments hold for it.
    pub is_entry: bool,
    /// The kernels, or what they call, allocate memory of a dynamic size.
    pub has_dynamic_allocation: bool,
    /// The caller's program, until it is copied.
    original: Option<&'a Ir>,
    workspace: &'a mut Workspace,
    /// For each kind of operation, whether the function has one.
    kinds: [bool; OpKind::ALL.len()],
}

impl<'a> Subject<'a> {
    /// It has no function until [`Subject::select`].
    pub fn new(ir: &'a Ir, setting: Setting<'a>, workspace: &'a mut Workspace) -> Self {
        let kinds = [false; OpKind::ALL.len()];
        Self {
            setting,
            id: FunctionId::NONE,
            is_entry: false,
            has_dynamic_allocation: false,
            original: Some(ir),
            workspace,
            kinds,
        }
    }

    /// Turns to a function that has a body and no defect.
    pub fn select(&mut self, id: FunctionId, is_entry: bool) {
        (self.id, self.is_entry) = (id, is_entry);
        let mut kinds = [false; OpKind::ALL.len()];
        for op in self.ir().body_of(&self.function()) {
            kinds.get_mut(op.kind as usize).into_iter().for_each(|is_there| *is_there = true);
        }
        self.kinds = kinds;
    }

    pub fn ir(&self) -> &Ir {
        self.original.unwrap_or(&self.workspace.copy)
    }

    pub fn function(&self) -> Function {
        self.ir().functions.at(self.id)
    }

    /// Whether the function has an operation of one of these kinds. It is how most passes find that they have no work.
    pub fn has_any(&self, kinds: &[OpKind]) -> bool {
        kinds.iter().any(|&kind| self.kinds.get(kind as usize) == Some(&true))
    }

    pub fn index_bits(&self) -> u32 {
        self.setting.options.index_bits.width()
    }

    pub fn is_changed(&self) -> bool {
        self.original.is_none()
    }

    /// Gives the function a new body. The handles of the old one stay valid, but are no longer the function's.
    pub fn rewrite(&mut self, pass: Pass) -> Result {
        let Workspace { copy, builder: state, rewriter } = self.workspace;
        self.original.take().map_or(Ok(()), |original| copy.copy_from(original))?;
        let mut builder = Builder::new(copy, state, self.setting.limits, self.setting.reporter);
        builder.reopen_program();
        rewrite(&mut builder, rewriter, self.id, pass)?;
        self.select(self.id, self.is_entry);
        Ok(())
    }
}
