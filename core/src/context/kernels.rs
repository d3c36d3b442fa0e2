//! Lists a program's kernels.

use super::{Context, Program};
use crate::base::{Buffer, Error, Result, Show, Sink};
use crate::ir::{Function, Type};
use crate::reflect::{ArgumentRow, KernelList, KernelRow, add_text};

impl<'m> Context<'m> {
    /// The kernels of a program and their arguments. It needs no target, and lowers nothing.
    ///
    /// ```
    /// use spvlower_core::{Context, DYNAMIC};
    ///
    /// let mut context = Context::default();
    /// let program = context.parse(b"gpu.module @m { gpu.func @fill(%x: memref<?x8xf16>) kernel { gpu.return } }")?;
    /// let kernels = context.kernels(&program)?;
    /// let fill = kernels.get(0).unwrap();
    /// assert_eq!(fill.entry(), "m::fill");
    /// assert_eq!(fill.arguments().next().unwrap().shape, [DYNAMIC, 8]);
    /// # Ok::<(), spvlower_core::Error>(())
    /// ```
    pub fn kernels(&mut self, program: &Program) -> Result<KernelList<'m>, Error> {
        let mut list = KernelList::new(&self.lease);
        let mut kernels = program.ir.functions.iter().filter(|function| function.is_kernel);
        let done = kernels.try_for_each(|function| add_kernel(program, function, &mut list, &mut self.text));
        if list.rows.is_broken() {
            return Err(self.abandon());
        }
        self.conclude_in(done, program).map(|()| list)
    }
}

fn add_kernel(program: &Program, function: &Function, list: &mut KernelList, text: &mut Buffer) -> Result {
    let (ir, rows) = (&program.ir, &mut list.rows);
    let (first, is_faulty) = (rows.arguments.count(), function.defect.is_some());
    // The body of a faulty function may be missing.
    let body = ir.blocks.get(function.body.0 as usize).filter(|_| !is_faulty);
    let inputs = if function.has_signature { ir.type_lists.list(function.inputs) } else { &[] };
    for (position, &ty) in (0..u32::MAX).zip(inputs) {
        let mut spell = |ty: Type| {
            text.clear();
            ir.spell(ty).show(text);
            text.check().and_then(|()| add_text(&mut rows.texts, &text.bytes))
        };
        let (spelled, element) = (spell(ty)?, spell(ir.element(ty))?);
        let name = body.and_then(|body| ir.value_name(body.arguments.nth(position), program.source()));
        let layout = ir.memref(ty).and_then(|memref| memref.layout);
        rows.arguments.push(ArgumentRow {
            name: add_text(&mut rows.texts, name.unwrap_or(&[]))?,
            ty: spelled,
            element,
            is_memref: ir.memref(ty).is_some(),
            shape: rows.parts.extend(ir.shape(ty))?,
            offset: layout.map_or(0, |layout| layout.offset),
            strides: rows.parts.extend(layout.map_or(&[], |layout| ir.ints.list(layout.strides)))?,
        })?;
    }
    text.clear();
    for part in [ir.name(ir.scopes.at(function.scope).name), b"::", ir.name(function.name)] {
        text.put(part);
    }
    text.check()?;
    rows.kernels.push(KernelRow {
        name: add_text(&mut rows.texts, ir.name(function.name))?,
        entry: add_text(&mut rows.texts, &text.bytes)?,
        workgroup_size: function.workgroup_size,
        is_faulty,
        arguments: rows.arguments.since(first),
    })
}
