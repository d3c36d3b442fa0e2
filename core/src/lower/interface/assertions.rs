//! The binding that a kernel reports its assertions in, and their reflection.

use super::layer::Interface;
use crate::base::{List, Origin, Result, fail};
use crate::ir::ops::OpView;
use crate::reflect::{AssertionRow, Binding, TypeName};

impl Interface<'_> {
    /// Binds the word after all the kernel's other bindings in set 0, which start at the row `first_binding`.
    pub(super) fn describe_assertions(&mut self, first_binding: u32) -> Result<List<AssertionRow>> {
        let Some(root) = self.walker.assertions.report.get() else { return Ok(List::default()) };
        let others = self.reflection.bindings.iter().skip(first_binding as usize).filter(|other| other.set == 0);
        let Some(binding) = others.map(|other| other.binding).max().map_or(Some(0), |last| last.checked_add(1)) else {
            return fail!(self.reporter, Limit, "no binding is left to report assertions in");
        };
        self.b.edit_variable(self.memory.root(root).pointer, |variable| variable.binding = Some((0, binding)));
        self.reflection.bindings.push(Binding {
            binding,
            element: TypeName::new(&"i32"),
            element_bits: 32,
            bytes: Some(4),
            read: true,
            written: true,
            ..Binding::default()
        })?;

        let (first, mut origin) = (self.reflection.assertions.count(), Origin::START);
        for (count, op) in (1..).zip(self.walker.reported()) {
            let span = self.ir.spans.at(self.ir.id_of(op.operation()));
            let (file, (line, column)) = match self.ir.loc(span).filter(|loc| loc.file.len > 0) {
                Some(loc) => (self.ir.name(loc.file), (loc.line, loc.column)),
                None if span.is_text() => ([].as_slice(), origin.line_and_column(self.values.types.source, span.start)),
                None => ([].as_slice(), (0, 0)),
            };
            let (message, file) = (self.reflection.add_text(op.msg())?, self.reflection.add_text(file)?);
            let number = self.options.assertions_before.saturating_add(count);
            self.reflection.assertions.push(AssertionRow { number, message, file, line, column, span })?;
        }
        Ok(self.reflection.assertions.since(first))
    }
}
