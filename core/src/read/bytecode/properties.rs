//! An operation's attributes by name, whether they are among its properties or in its dictionary.

use super::cursor::Cursor;
use super::layouts::{self, Field, Form, Release};
use super::tables::{File, code, since};
use super::walk::Operation;
use crate::base::{List, Pool, Result, fail, pools};
use crate::ir::OpKind;

#[derive(Clone, Copy)]
pub(super) enum Property<'p> {
    /// A position in the file's table.
    Attribute(u32),
    /// A native flag that is set.
    Flag,
    /// The sizes of the operand groups.
    Sizes(&'p [i64]),
}

/// Takes an attribute's name and its value.
pub(super) type Visitor<'v> = &'v mut dyn FnMut(&[u8], Property) -> Result;

/// What one of the file's names of operations stands for.
#[derive(Clone, Copy, Default)]
struct Meaning {
    kind: Option<OpKind>,
    /// The layout that its first properties had.
    layout: Option<List<Field>>,
}

pools! {
    pub(super) struct Operations {
        meanings: Pool<Meaning>,
        fields: Pool<Field>,
    }
}

impl Operations {
    pub fn start(&mut self, file: &File) -> Result {
        self.clear();
        self.meanings.reserve(file.tables.operation_names.len())?;
        (0..file.tables.operation_names.count()).try_for_each(|name| {
            self.meanings.push(Meaning { kind: OpKind::from_name(&file.operation_name(name)), layout: None })
        })
    }

    /// The kind of an operation that has a record under its name.
    pub fn kind(&self, op: &Operation) -> Option<OpKind> {
        self.meanings.at(op.name).kind
    }

    /// Gives `visit` each attribute of an operation, whose record is that of `kind`.
    pub fn attributes(&mut self, file: &File, op: &Operation, kind: Option<OpKind>, visit: Visitor) -> Result {
        if let Some(mut cursor) = op.properties.map(|bytes| file.cursor(bytes)) {
            if file.tables.operation_names.at(op.name).is_registered {
                let reader = Reader { file, op, groups: kind.map_or(0, |kind| kind.record().operands.len()), cursor };
                let layout = self.layout(reader, kind)?;
                reader.read(self.fields.list(layout), visit)?;
            } else {
                dictionary(file, file.attribute_at(&mut cursor)?, visit)?;
            }
        }
        op.dictionary.map_or(Ok(()), |index| dictionary(file, index, visit))
    }

    /// The layout of the first release that the properties fit exactly.
    fn layout(&mut self, reader: Reader, kind: Option<OpKind>) -> Result<List<Field>> {
        let Reader { file, op, .. } = reader;
        if let Some(layout) = self.meanings.at(op.name).layout {
            return Ok(layout);
        }
        let (name, start) = (file.operation_name(op.name), self.fields.count());
        for release in [Release::Mlir22, Release::Newer] {
            layouts::append(&name, kind.map(OpKind::record), release, &mut self.fields)?;
            let layout = self.fields.since(start);
            if file.reporter.tolerate(reader.read(self.fields.list(layout), &mut |_, _| Ok(())))?.is_some() {
                self.meanings.edit(op.name, |meaning| meaning.layout = Some(layout));
                return Ok(layout);
            }
            self.fields.truncate(start);
        }
        let template = "the properties of `{}` are not those of a version of MLIR that is known\n\
                        write the file with `--emit-bytecode-version=4`, which names them, or as text";
        fail!(file.reporter, Unsupported, template, name.as_slice())
    }
}

fn dictionary(file: &File, index: u32, visit: Visitor) -> Result {
    let mut fields = file.fields(index, code::DICTIONARY)?;
    (0..fields.count()?).try_for_each(|_| {
        let (name, value) = (file.attribute_at(&mut fields)?, file.attribute_at(&mut fields)?);
        visit(file.string(file.string_of(name)?), Property::Attribute(value))
    })
}

/// Reads one operation's properties.
#[derive(Clone, Copy)]
struct Reader<'r, 's> {
    file: &'r File<'s>,
    op: &'r Operation,
    /// How many groups of operands its record has.
    groups: usize,
    cursor: Cursor<'s>,
}

impl Reader<'_, '_> {
    fn read(mut self, layout: &[Field], visit: Visitor) -> Result {
        let mut native_sizes = None;
        for &Field { name, form } in layout {
            let value = match form {
                Form::SegmentSizes if self.file.version >= since::NATIVE_SEGMENT_SIZES => {
                    native_sizes = Some(name);
                    None
                }
                Form::Required | Form::SegmentSizes => {
                    Some(Property::Attribute(self.file.attribute_at(&mut self.cursor)?))
                }
                Form::Optional => match self.cursor.flagged()? {
                    (index, true) => {
                        Some(Property::Attribute(self.cursor.as_index(index, self.file.attribute_count())?))
                    }
                    (index, false) => self.cursor.require(index == 0, "a property is malformed").map(|()| None)?,
                },
                Form::Byte => (self.cursor.byte()? != 0).then_some(Property::Flag),
            };
            value.map_or(Ok(()), |value| visit(name.as_bytes(), value))?;
        }
        native_sizes.map_or(Ok(()), |name| self.segment_sizes(name, visit))?;
        self.cursor.require(self.cursor.is_at_end(), "an operation has too many properties")
    }

    /// Takes all the sizes in order, or those that are not zero with their positions in their low bits.
    fn segment_sizes(&mut self, name: &str, visit: Visitor) -> Result {
        let (cursor, mut sizes, mut length, mut sum) = (&mut self.cursor, [0; 16], self.groups, 0u64);
        let (count, is_sparse) = cursor.flagged()?;
        let position_bits = if is_sparse && count > 0 { cursor.index(9)? } else { 0 };
        for n in 0..count {
            let both = cursor.varint()?;
            let position = if is_sparse { both & !(u64::MAX << position_bits) } else { n };
            let (position, size) = (cursor.as_index(position, sizes.len() as u32)? as usize, both >> position_bits);
            sizes.get_mut(position).into_iter().for_each(|slot| *slot = size as i64);
            length = if size > 0 { length.max(position + 1) } else { length };
            sum = sum.saturating_add(size);
        }
        cursor.require(sum == self.op.operand_count.into(), "an operation's operands are miscounted")?;
        visit(name.as_bytes(), Property::Sizes(sizes.get(..length).unwrap_or(&sizes)))
    }
}
