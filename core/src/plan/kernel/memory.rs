//! Writes the terms that reach memory.

use super::write::Writer;
use crate::base::{OrInternal, Pool, Result};
use crate::ir::{AttrData, DYNAMIC, MemRef, OpKind, Space, Strided, Type, TypeData, Value};
use crate::plan::term::Term;

impl Writer<'_, '_> {
    /// The vector that holds a run of scalars, and its alignment.
    fn run_type(&mut self, element: Type, length: u32) -> Result<(Type, AttrData)> {
        let (bytes, ir) = (self.out.setting.element(element)?.bytes_for(length.into()), &mut *self.out.builder.ir);
        let shape = ir.ints.intern(&[length.into()])?;
        Ok((ir.intern_type(TypeData::Vector { shape, element })?, AttrData::Number(bytes)))
    }

    pub fn load_run(&mut self, term: Term, length: u32) -> Result {
        let (element, operands) = (self.terms.ty(term), self.values_of(self.terms.node(term).operands)?);
        let (ty, alignment) = self.run_type(element, length)?;
        self.out.start(OpKind::VectorLoad, &operands, &[ty])?;
        self.out.set("alignment", alignment)?;
        let run = self.out.finish()?.first;
        self.out.start(OpKind::ToElements, &[run], &[])?;
        (0..length).try_for_each(|_| self.out.builder.add_result(element))?;
        self.finish_term(term)
    }

    /// Each exchange has memory of its own and happens once, so one barrier is enough.
    pub fn shared(&mut self, element: Type, count: i64, value: Value, slot: Value) -> Result<Value> {
        let (shape, space) = (self.out.builder.ir.ints.intern(&[count])?, Space::GpuWorkgroup);
        let ty = self.out.builder.ir.intern_type(TypeData::MemRef(MemRef { shape, element, layout: None, space }))?;
        let memory = self.out.add(OpKind::Alloca, &[], &[ty])?;
        self.out.add(OpKind::Store, &[value, memory, slot], &[])?;
        self.out.add(OpKind::Barrier, &[], &[]).map(|_| memory)
    }

    pub fn store(&mut self, term: Term) -> Result {
        let (terms, operands) = (self.terms, self.values_of(self.terms.node(term).operands)?);
        let (&[memory, address, condition], values) = operands.split_first_chunk().or_internal(terms.reporter)?;
        let is_guarded = terms.integer(terms.operand(term, 2)) != Some(1);
        if is_guarded {
            self.begin_branch(condition)?;
        }
        if let &[value] = values {
            self.out.add(OpKind::Store, &[value, memory, address], &[])?;
        } else {
            let (ty, alignment) = self.run_type(terms.ty(terms.operand(term, 0)), values.len() as u32)?;
            let run = self.out.add(OpKind::FromElements, values, &[ty])?;
            self.out.start(OpKind::VectorStore, &[run, memory, address], &[])?;
            self.out.set("alignment", alignment)?;
            self.out.finish()?;
        }
        if is_guarded { self.end_region(&[]).map(drop) } else { Ok(()) }
    }

    /// A memref of the type that an excerpt expects. For a tensor, any memref of its shape will do.
    pub fn view(
        &mut self,
        expected: Type,
        [memory, offset]: [Value; 2],
        shape: &[i64],
        strides: &[i64],
    ) -> Result<Value> {
        let (expected, ir) = (self.out.ty(expected)?, &mut *self.out.builder.ir);
        let layout = Some(Strided { strides: ir.ints.intern(strides)?, offset: DYNAMIC });
        let memref = ir.memref(expected).copied().unwrap_or(MemRef {
            shape: ir.ints.intern(shape)?,
            element: ir.element(expected),
            layout,
            space: Space::Default,
        });
        let (ty, (stated_strides, stated_offset)) =
            (ir.intern_type(TypeData::MemRef(MemRef { space: Space::Default, ..memref }))?, ir.strides(&memref));
        let (offsets, sizes, steps) =
            (ir.ints.intern(&[stated_offset])?, memref.shape, ir.ints.intern(&stated_strides)?);
        let mut operands = Pool::new(self.out.heap());
        operands.push(memory)?;
        if stated_offset == DYNAMIC {
            operands.push(offset)?;
        }
        for &(entries, actual) in &[(sizes, shape), (steps, strides)] {
            for (n, &actual) in actual.iter().enumerate() {
                if self.out.builder.ir.ints.list(entries).get(n) == Some(&DYNAMIC) {
                    operands.push(self.out.number(actual)?)?;
                }
            }
        }
        self.out.start(OpKind::ReinterpretCast, &operands, &[ty])?;
        for &(name, list) in &[("static_offsets", offsets), ("static_sizes", sizes), ("static_strides", steps)] {
            self.out.set(name, AttrData::Ints(list))?;
        }
        let view = self.out.finish()?.first;
        if memref.space == Space::Default {
            Ok(view)
        } else {
            self.out.add(OpKind::MemorySpaceCast, &[view], &[expected])
        }
    }
}
