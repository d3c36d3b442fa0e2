//! Turns the file's types, attributes and locations into the IR's, each once.

use super::cursor::Cursor;
use super::properties::Property;
use super::spell::{self, Budget, Piece, Speller, type_code};
use super::tables::{Encoded, File, code};
use crate::base::{Interner, Limits, List, PerDimension, Pool, Reporter, Result, Span, fail, handle, pools};
use crate::ir::ops::attributes::{AttrKind, AttributeDef};
use crate::ir::{AttrData, Blob, DYNAMIC, Encoding, Ir, Loc, MOST_COPIED, MemRef, Name, Resource, Type, TypeData};
use crate::read::text::{Fragment, Snippets};

/// An attribute's value, with its type if it is a constant.
pub(super) type Decoded = (AttrData, Option<Type>);

handle!(UseId);

pools! {
    pub(super) struct Scratch {
        speller: spell::Scratch,
        snippets: Snippets,
        /// What each of the file's types, strings, string attributes and locations has become so far.
        types: Pool<Type>,
        names: Pool<Name>,
        strings: Pool<Name>,
        spans: Pool<Span>,
        /// What an attribute is depends on its use: a position in the file's table, and the address of a definition.
        uses: Interner<UseId, (u32, usize)>,
        decoded: Pool<Option<Decoded>>,
        /// The locations that are yet to be searched, the first last.
        locs: Pool<u32>,
        type_list: Pool<Type>,
        bytes: Pool<u8>,
    }
}

pub(super) struct Decoder<'a, 's> {
    pub file: &'a File<'s>,
    budget: Budget<'s>,
    scratch: &'a mut Scratch,
}

impl<'a, 's> Decoder<'a, 's> {
    pub fn new(file: &'a File<'s>, limits: &'s Limits, scratch: &'a mut Scratch) -> Result<Self> {
        scratch.clear();
        scratch.types.resize(file.type_count() as usize, Type::NONE)?;
        scratch.names.resize(file.string_count() as usize, Name::default())?;
        scratch.strings.resize(file.attribute_count() as usize, Name::default())?;
        scratch.spans.resize(file.attribute_count() as usize, Span::NONE)?;
        Ok(Self { file, budget: Budget::new(file, limits), scratch })
    }

    pub fn spend(&mut self, steps: usize) -> Result {
        self.budget.spend(steps)
    }

    pub fn add_resources(&mut self, ir: &mut Ir) -> Result {
        for resource in self.file.tables.resources.iter() {
            if let Some(blob) = resource.blob {
                let name = self.name(ir, resource.key)?;
                ir.add_resource(Resource { name, blob })?;
            }
        }
        Ok(())
    }

    /// The value of an attribute that must be a string.
    pub fn string(&mut self, ir: &mut Ir, attribute: u32) -> Result<Name> {
        let mut name = self.scratch.strings.at(attribute);
        if name.len == 0 {
            name = self.name(ir, self.file.string_of(attribute)?)?;
            self.scratch.strings.set(attribute, name);
        }
        Ok(name)
    }

    fn name(&mut self, ir: &mut Ir, string: u32) -> Result<Name> {
        if self.scratch.names.at(string) == Name::default() {
            self.scratch.names.set(string, ir.names.intern(self.file.string(string))?);
        }
        Ok(self.scratch.names.at(string))
    }

    pub fn ty(&mut self, ir: &mut Ir, index: u32) -> Result<Type> {
        if self.scratch.types.at(index) == Type::NONE {
            let ty = match self.file.scalar(index)? {
                Some(scalar) => Type::of(scalar),
                None => match self.plain_shaped(ir, index)? {
                    Some(data) => ir.checked_type(data, self.budget.limits, self.file.reporter)?,
                    None => self.spell(Piece::Type(index)).and_then(|()| self.read(ir, |text| text.ty()))?,
                },
            };
            self.scratch.types.set(index, ty);
        }
        Ok(self.scratch.types.at(index))
    }

    /// A type, if it is a vector, a tensor or a memref of scalars that has nothing but a shape. Nearly all are.
    fn plain_shaped(&mut self, ir: &mut Ir, index: u32) -> Result<Option<TypeData>> {
        use type_code::{MEMREF, TENSOR, VECTOR};
        let Encoded::Builtin(code @ (MEMREF | TENSOR | VECTOR), mut fields) = self.file.ty(index)? else {
            return Ok(None);
        };
        let mut sizes = PerDimension::new();
        for _ in 0..fields.count()? {
            let size = fields.signed()?;
            if size < 0 && size != DYNAMIC || sizes.push(size).is_err() {
                return Ok(None);
            }
        }
        let Some(element) = self.file.scalar(self.file.type_at(&mut fields)?)?.map(Type::of) else { return Ok(None) };
        let shape = ir.ints.intern(&sizes)?;
        Ok(match code {
            VECTOR => Some(TypeData::Vector { shape, element }),
            TENSOR => Some(TypeData::Tensor { shape, element }),
            _ if self.speller(0).layout(&mut fields)?.is_some() => None,
            _ => Some(TypeData::MemRef(MemRef { shape, element, ..MemRef::default() })),
        })
    }

    /// The position among the types of an attribute that must be one.
    pub fn type_in(&self, attribute: u32) -> Result<u32> {
        self.file.type_at(&mut self.file.fields(attribute, code::TYPE)?)
    }

    /// The inputs and the results of a type, if it is a function's.
    pub fn signature(&mut self, ir: &mut Ir, index: u32) -> Result<Option<[List<Type>; 2]>> {
        let Encoded::Builtin(type_code::FUNCTION, mut fields) = self.file.ty(index)? else { return Ok(None) };
        self.spend(fields.rest().len())?;
        Ok(Some([self.type_list(ir, &mut fields)?, self.type_list(ir, &mut fields)?]))
    }

    fn type_list(&mut self, ir: &mut Ir, fields: &mut Cursor) -> Result<List<Type>> {
        self.scratch.type_list.clear();
        for _ in 0..fields.count()? {
            let ty = self.ty(ir, self.file.type_at(fields)?)?;
            self.scratch.type_list.push(ty)?;
        }
        ir.type_lists.intern(&self.scratch.type_list)
    }

    /// The value of an operation's attribute, unless it means nothing here or is a flag that is not set.
    pub fn attribute(&mut self, ir: &mut Ir, value: Property, def: &'static AttributeDef) -> Result<Option<Decoded>> {
        let index = match (value, def.kind()) {
            (_, AttrKind::Dropped) => return Ok(None),
            (Property::Flag, _) => return Ok(Some((AttrData::Unit, None))),
            (Property::Sizes(sizes), _) => return Ok(Some((AttrData::Ints(ir.ints.intern(sizes)?), None))),
            (Property::Attribute(index), _) => index,
        };
        let encoded = self.file.attribute(index)?;
        let is_constant = matches!(def.kind(), AttrKind::Typed | AttrKind::TypedIndex);
        if let (true, Encoded::Builtin(code::INTEGER | code::FLOAT, mut fields)) = (is_constant, encoded) {
            return self.number(ir, &mut fields).map(Some);
        }
        if let Some(number) = self.plain_number(encoded, def.kind())? {
            return Ok(Some((AttrData::Number(number), None)));
        }
        // Many operations have the same flags.
        let meaning = match def.kind() {
            AttrKind::Flags(cases) => core::ptr::from_ref(cases).addr(),
            _ => core::ptr::from_ref(def).addr(),
        };
        let key = (index, meaning);
        if let Some(known) = self.scratch.uses.find(&key) {
            return Ok(self.scratch.decoded.at(known.0));
        }
        let decoded = match encoded {
            Encoded::Builtin(code @ (code::DENSE | code::DENSE_RESOURCE), mut fields) if is_constant => {
                Some(self.elements(ir, code, &mut fields)?)
            }
            Encoded::Text(text) => {
                self.spend(text.len())?;
                let Self { file, budget, scratch } = self;
                read_text(&mut scratch.snippets, text, ir, budget.limits, file.reporter, |text| {
                    text.attribute(def.kind())
                })?
            }
            _ => self.spell(Piece::Attribute(index)).and_then(|()| self.read(ir, |text| text.attribute(def.kind())))?,
        };
        // A splat may stand for a long list.
        self.spend(decoded.and_then(|(data, _)| data.ints()).map_or(0, |list| list.len as usize))?;
        self.scratch.decoded.push(decoded)?;
        self.scratch.uses.intern(key).map(|_| decoded)
    }

    /// The value of an integer, a bool or an enumerant that is stored as a number.
    fn plain_number(&self, encoded: Encoded, kind: AttrKind) -> Result<Option<u64>> {
        let Encoded::Builtin(code::INTEGER, mut fields) = encoded else { return Ok(None) };
        let (_, Some((number, ty))) = self.file.number(&mut fields)? else { return Ok(None) };
        let fits = match kind {
            AttrKind::Bool => ty == Type::I1,
            AttrKind::Integer(wanted) => ty == wanted,
            AttrKind::Enum(cases) => cases.name(number).is_some(),
            _ => false,
        };
        Ok(fits.then_some(number))
    }

    fn number(&mut self, ir: &mut Ir, fields: &mut Cursor) -> Result<Decoded> {
        match self.file.number(fields)? {
            (_, Some((bits, ty))) => Ok((AttrData::Number(bits), Some(ty))),
            (index, None) => {
                let ty = self.ty(ir, index)?;
                fail!(self.file.reporter, Unsupported, "a constant of `{}` cannot be lowered", ir.spell(ty))
            }
        }
    }

    fn elements(&mut self, ir: &mut Ir, code: u64, fields: &mut Cursor) -> Result<Decoded> {
        let (&File { source, tables, reporter, .. }, ty) = (self.file, self.ty(ir, self.file.type_at(fields)?)?);
        ir.check_dense_type(ty, reporter)?;
        if code == code::DENSE_RESOURCE {
            let key = tables.resources.at(fields.index(tables.resources.count())?).key;
            return Ok((AttrData::Resource(self.name(ir, key)?), Some(ty)));
        }
        let blob = fields.blob().map(|data| Blob::new(data.start, data.len(), Encoding::Binary))?;
        ir.add_elements((source, true), blob, ty, &mut self.scratch.bytes, reporter).map(|data| (data, Some(ty)))
    }

    fn speller(&mut self, most_dense: usize) -> Speller<'_, 's> {
        Speller { file: self.file, budget: &mut self.budget, scratch: &mut self.scratch.speller, most_dense }
    }

    /// Replaces the text with the spelling of an attribute or a type.
    fn spell(&mut self, piece: Piece) -> Result {
        self.scratch.speller.text.clear();
        self.speller(usize::MAX).spell(piece)
    }

    /// Reads a dictionary of one attribute of a function or a module, with `read`.
    pub fn entry(
        &mut self,
        ir: &mut Ir,
        name: &[u8],
        value: u32,
        read: impl FnOnce(&mut Fragment) -> Result,
    ) -> Result {
        self.spend(name.len())?;
        self.scratch.speller.text.clear();
        let mut speller = self.speller(MOST_COPIED as usize);
        speller.put("{");
        speller.quoted(name);
        speller.put(" = ");
        speller.spell(Piece::Attribute(value))?;
        speller.put("}");
        self.read(ir, read)
    }

    /// Reads the text that was spelled.
    fn read<T>(&mut self, ir: &mut Ir, read: impl FnOnce(&mut Fragment) -> Result<T>) -> Result<T> {
        let Scratch { speller, snippets, .. } = &mut *self.scratch;
        speller.text.check()?;
        read_text(snippets, &speller.text.bytes, ir, self.budget.limits, self.file.reporter, read)
    }

    /// The span of a value's location, if that is a name.
    pub fn name_span(&mut self, ir: &mut Ir, index: u32) -> Result<Span> {
        let is_name = matches!(self.file.attribute(index)?, Encoded::Builtin(code::NAME_LOC, _));
        if is_name { self.span(ir, index) } else { Ok(Span::NONE) }
    }

    /// The span that stands for a location.
    pub fn span(&mut self, ir: &mut Ir, index: u32) -> Result<Span> {
        let mut span = self.scratch.spans.at(index);
        if span == Span::NONE {
            span = self.loc(ir, index).and_then(|loc| ir.add_loc(loc))?;
            self.scratch.spans.set(index, span);
        }
        Ok(span)
    }

    /// Searches a location for its first position in a file and its outermost name.
    fn loc(&mut self, ir: &mut Ir, index: u32) -> Result<Loc> {
        /// Locations may share their parts or form a cycle, so a search ends after this many steps.
        const MOST_VISITED: u32 = 64;
        let (mut loc, mut next, mut room) = (Loc::default(), Some(index), MOST_VISITED);
        self.scratch.locs.clear();
        while let Some(index) = next.take().or_else(|| self.scratch.locs.pop()) {
            let Encoded::Builtin(code, mut fields) = self.file.attribute(index)? else { continue };
            let children = match code {
                code::FILE_LOC | code::FILE_RANGE_LOC => {
                    loc.file = self.string(ir, self.file.attribute_at(&mut fields)?)?;
                    let numbers = if code == code::FILE_LOC { 2 } else { fields.count()? };
                    for number in [&mut loc.line, &mut loc.column].iter_mut().take(numbers as usize) {
                        **number = fields.varint()?.try_into().unwrap_or(u32::MAX);
                    }
                    break;
                }
                code::NAME_LOC => {
                    let name = self.file.attribute_at(&mut fields)?;
                    loc.name = if loc.name == Name::default() { self.string(ir, name)? } else { loc.name };
                    1
                }
                code::CALL_SITE_LOC => 2,
                code::FUSED_LOC | code::FUSED_LOC_WITH_METADATA => fields.count()?,
                _ => 0,
            };
            let (children, waiting) = (children.min(room), self.scratch.locs.len());
            room -= children;
            (0..children).try_for_each(|_| self.scratch.locs.push(self.file.attribute_at(&mut fields)?))?;
            self.scratch.locs.get_mut(waiting..).into_iter().for_each(<[u32]>::reverse);
        }
        Ok(loc)
    }
}

/// Reads an attribute or a type. A fault in its text is placed at the operation that is being read.
fn read_text<T>(
    snippets: &mut Snippets,
    text: &[u8],
    ir: &mut Ir,
    limits: &Limits,
    reporter: &Reporter,
    read: impl FnOnce(&mut Fragment) -> Result<T>,
) -> Result<T> {
    let span = reporter.at.get();
    let outcome = snippets.fragment(text, ir, limits, reporter, read);
    reporter.at.set(span);
    outcome.inspect_err(|_| reporter.move_to(span))
}
