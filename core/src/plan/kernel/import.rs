//! Brings types, attributes and symbols of the source into a kernel's program.

use crate::base::{Heap, OrInternal, Pool, Result, Show, Span, pools};
use crate::ir::builder::Parts;
use crate::ir::ops::AttrSlot;
use crate::ir::{
    AffineMap, Attr, AttrData, Builder, FunctionId, Global, GlobalId, MemRef, Name, OpKind, ScopeId, Space, Strided,
    Symbol, Type, TypeData, Value, Values,
};
use crate::plan::graph::{Literal, Setting};

pools! {
    pub(super) struct Imports {
        /// The functions and globals of the source that the kernel names.
        pub functions: Pool<FunctionId>,
        globals: Pool<GlobalId>,
        bytes: Pool<u8>,
        attrs: Pool<Attr>,
    }
}

pub(super) struct Importer<'i, 'a> {
    pub builder: Builder<'i>,
    pub setting: &'i Setting<'a>,
    pub imports: &'i mut Imports,
    /// The place of the operations that are added.
    pub span: Span,
}

impl Importer<'_, '_> {
    pub fn heap(&self) -> Heap {
        self.setting.heap
    }

    /// Drafts an operation, but for its attributes and regions.
    pub fn start(&mut self, kind: OpKind, operands: &[Value], results: &[Type]) -> Result {
        self.builder.start(kind, self.span, Parts::Flat);
        operands.iter().try_for_each(|&operand| self.builder.add_operand(operand))?;
        results.iter().try_for_each(|&ty| self.builder.add_result(ty))
    }

    pub fn finish(&mut self) -> Result<Values> {
        self.builder.finish().map(|id| self.builder.ir.op(id).results())
    }

    /// Adds an operation without attributes, and gives its first result.
    pub fn add(&mut self, kind: OpKind, operands: &[Value], results: &[Type]) -> Result<Value> {
        self.start(kind, operands, results).and_then(|()| self.finish()).map(|results| results.nth(0))
    }

    /// Adds an operation whose first attribute is a number.
    pub fn add_with(&mut self, kind: OpKind, number: u64, operands: &[Value], result: Type) -> Result<Value> {
        self.start(kind, operands, &[result])?;
        self.builder.set_attribute(AttrSlot(0), AttrData::Number(number))?;
        self.finish().map(|results| results.nth(0))
    }

    pub fn number(&mut self, value: i64) -> Result<Value> {
        self.add_with(OpKind::Constant, value as u64, &[], Type::INDEX)
    }

    /// Gives the draft an attribute by its name.
    pub fn set(&mut self, name: &str, data: AttrData) -> Result {
        let slot = self.builder.kind().record().find_attribute(name.as_bytes()).or_internal(self.setting.reporter)?;
        self.builder.set_attribute(slot, data)
    }

    pub fn memref(&mut self, shape: &[i64], element: Type) -> Result<Type> {
        let shape = self.builder.ir.ints.intern(shape)?;
        self.builder.ir.intern_type(TypeData::MemRef(MemRef { shape, element, ..MemRef::default() }))
    }

    /// A type is made of at most three others, each inside the last: a memref of vectors of complex numbers of floats.
    pub fn ty(&mut self, ty: Type) -> Result<Type> {
        let source = self.setting.ir;
        let inner = source.element(ty);
        let layers = [source.element(source.element(inner)), source.element(inner), inner, ty];
        let (mut last, mut imported) = (None, Type::NONE);
        for &layer in &layers {
            if last.replace(layer) != Some(layer) {
                imported = self.layer(layer, imported)?;
            }
        }
        Ok(imported)
    }

    fn layer(&mut self, ty: Type, element: Type) -> Result<Type> {
        let (source, ir) = (self.setting.ir, &mut *self.builder.ir);
        let shape = ir.ints.intern(source.shape(ty))?;
        let data = match source.ty(ty) {
            TypeData::Scalar(_) => return Ok(ty),
            TypeData::Complex(_) => TypeData::Complex(element),
            TypeData::Vector { .. } => TypeData::Vector { shape, element },
            TypeData::Tensor { .. } => TypeData::Tensor { shape, element },
            TypeData::Matrix { rows, columns, role, .. } => TypeData::Matrix { rows, columns, role, element },
            TypeData::MemRef(MemRef { layout, space, .. }) => {
                let layout = layout
                    .map(|old| ir.ints.intern(source.ints.list(old.strides)).map(|strides| Strided { strides, ..old }));
                let space = if let Space::Other(name) = space {
                    Space::Other(ir.names.intern(source.name(name))?)
                } else {
                    space
                };
                TypeData::MemRef(MemRef { shape, element, layout: layout.transpose()?, space })
            }
            TypeData::Opaque(name) => TypeData::Opaque(ir.names.intern(source.name(name))?),
            TypeData::Function { .. } => TypeData::Opaque(ir.names.intern(b"!function")?),
        };
        ir.intern_type(data)
    }

    /// An attribute other than a symbol. `ty` is the source's type of its operation's first result.
    pub fn attribute(&mut self, data: AttrData, ty: Type) -> Result<AttrData> {
        let source = self.setting.ir;
        let AttrData::Array(list) = data else { return self.plain_attribute(data, ty) };
        self.imports.attrs.clear();
        for &attr in source.attr_lists.list(list) {
            let data = self.plain_attribute(source.attr(attr), ty)?;
            self.imports.attrs.push(self.builder.ir.intern_attr(data)?)?;
        }
        self.builder.ir.attr_lists.intern(&self.imports.attrs).map(AttrData::Array)
    }

    fn plain_attribute(&mut self, data: AttrData, ty: Type) -> Result<AttrData> {
        let (source, ir) = (self.setting.ir, &mut *self.builder.ir);
        Ok(match data {
            AttrData::Unit | AttrData::Number(_) => data,
            AttrData::Ints(list) => AttrData::Ints(ir.ints.intern(source.ints.list(list))?),
            AttrData::String(name) => AttrData::String(ir.names.intern(source.name(name))?),
            AttrData::Dense(bytes) => AttrData::Dense(ir.names.intern(source.name(bytes))?),
            AttrData::Map(map) => {
                AttrData::Map(AffineMap { steps: ir.affine_steps.intern(source.affine_steps.list(map.steps))?, ..map })
            }
            AttrData::Blob(_) | AttrData::Resource(_) => {
                let (elements, bytes) =
                    (self.setting.elements(Literal::new(data, ty), self.span)?, &mut self.imports.bytes);
                let size = if elements.is_splat() {
                    source.dense_element_bytes(source.element(ty)).into()
                } else {
                    elements.byte_count()
                };
                bytes.resize(size as usize, 0)?;
                elements.read(0, bytes, self.setting.reporter)?;
                AttrData::Dense(ir.names.intern(bytes)?)
            }
            AttrData::Symbol(_) | AttrData::Array(_) => {
                return Err(self.setting.reporter.internal("an attribute cannot be copied"));
            }
        })
    }

    /// The name of a function or a global in the kernel's program. Its number keeps those of different modules apart.
    pub fn name(&mut self, name: Name, number: u32) -> Result<Name> {
        self.numbered_name(self.setting.ir.name(name), number)
    }

    pub fn numbered_name(&mut self, name: &[u8], number: u32) -> Result<Name> {
        let (bytes, mut fits) = (&mut self.imports.bytes, true);
        bytes.clear();
        bytes.extend(name)?;
        bytes.push(b'_')?;
        number.show(&mut |digits: &[u8]| fits &= bytes.extend(digits).is_ok());
        if fits { self.builder.ir.names.intern(bytes) } else { Err(self.setting.reporter.out_of_memory()) }
    }

    /// The callee of a call, which is copied later, or the global of a `memref.get_global`.
    pub fn symbol(&mut self, kind: OpKind, scope: ScopeId, symbol: Symbol) -> Result<AttrData> {
        let (source, reporter) = (self.setting.ir, self.setting.reporter);
        let name = if kind == OpKind::Call {
            let id = source.find_function(scope, symbol).or_internal(reporter)?;
            if !self.imports.functions.contains(&id) {
                self.imports.functions.push(id)?;
            }
            self.name(symbol.name, id.0)?
        } else {
            let id = source.find_global(scope, symbol).or_internal(reporter)?;
            let (name, global) = (self.name(symbol.name, id.0)?, source.globals.at(id));
            source.check(global.defect, reporter)?;
            if !self.imports.globals.contains(&id) {
                self.imports.globals.push(id)?;
                let initial =
                    global.initial.map(|initial| self.attribute(source.attr(initial), global.ty)).transpose()?;
                let initial = initial.map(|data| self.builder.ir.intern_attr(data)).transpose()?;
                let global = Global { name, scope: MODULE, ty: self.ty(global.ty)?, initial, ..global };
                self.builder.ir.add_global(global, reporter)?;
            }
            name
        };
        Ok(AttrData::Symbol(Symbol { scope: None, name }))
    }
}

/// The `gpu.module` that holds all of a kernel's program.
pub(super) const MODULE: ScopeId = ScopeId(1);
