//! The file's header and its tables. Each entry is located here, and decoded only when something refers to it.

use super::cursor::{Cursor, Extent};
use crate::base::{Limits, Pool, Reporter, Result, fail, pools};
use crate::ir::{Blob, Encoding, MOST_COPIED};

pub(super) const MAGIC: &[u8] = b"ML\xefR";

/// The version of the format that introduced each change.
pub(super) mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    pub const NESTED_SECTIONS: u64 = 2;
    pub const USE_LIST_ORDERS: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCS: u64 = 4;
    pub const COUNTED_OPERATION_NAMES: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const NATIVE_SEGMENT_SIZES: u64 = 6;
    pub const LATEST: u64 = 6;
}

/// The first integer of each of the builtin dialect's binary attributes.
pub(super) mod code {
    pub const ARRAY: u64 = 0;
    pub const DICTIONARY: u64 = 1;
    pub const STRING: u64 = 2;
    pub const TYPED_STRING: u64 = 3;
    pub const FLAT_SYMBOL: u64 = 4;
    pub const SYMBOL: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const UNIT: u64 = 7;
    pub const INTEGER: u64 = 8;
    pub const FLOAT: u64 = 9;
    pub const CALL_SITE_LOC: u64 = 10;
    pub const FILE_LOC: u64 = 11;
    pub const FUSED_LOC: u64 = 12;
    pub const FUSED_LOC_WITH_METADATA: u64 = 13;
    pub const NAME_LOC: u64 = 14;
    pub const UNKNOWN_LOC: u64 = 15;
    pub const DENSE_RESOURCE: u64 = 16;
    pub const DENSE_ARRAY: u64 = 17;
    pub const DENSE: u64 = 18;
    pub const DENSE_STRINGS: u64 = 19;
    pub const SPARSE: u64 = 20;
    pub const DISTINCT: u64 = 21;
    pub const FILE_RANGE_LOC: u64 = 22;
    // MLIR 22 writes these three as text.
    pub const AFFINE_MAP: u64 = 23;
    pub const INTEGER_SET: u64 = 24;
    pub const STRIDED_LAYOUT: u64 = 25;
}

/// An attribute or a type.
#[derive(Clone, Copy, Default)]
struct Entry {
    bytes: Extent,
    dialect: u32,
    is_binary: bool,
    is_builtin: bool,
}

/// An attribute or a type, as it is encoded.
#[derive(Clone, Copy)]
pub(super) enum Encoded<'s> {
    Text(&'s [u8]),
    /// The builtin dialect's code for its kind, and its fields.
    Builtin(u64, Cursor<'s>),
    /// In the private encoding of the dialect with this name.
    Private(&'s [u8]),
}

#[derive(Clone, Copy, Default)]
pub(super) struct OperationName {
    dialect: u32,
    name: u32,
    /// Whether the writer knew the operation. If not, its properties are one attribute.
    pub is_registered: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FileResource {
    pub key: u32,
    /// Only the builtin dialect's blobs are kept, and one that was elided has none.
    pub blob: Option<Blob>,
}

pools! {
    pub(super) struct Tables {
        strings: Pool<Extent>,
        /// The name of each, among the strings.
        dialects: Pool<u32>,
        pub operation_names: Pool<OperationName>,
        attributes: Pool<Entry>,
        types: Pool<Entry>,
        properties: Pool<Extent>,
        pub resources: Pool<FileResource>,
    }
}

/// A file whose tables have been read.
#[derive(Clone, Copy)]
pub(super) struct File<'s> {
    pub source: &'s [u8],
    pub version: u64,
    pub operations: Extent,
    /// Its length without its large constants.
    pub code_length: usize,
    pub tables: &'s Tables,
    pub reporter: &'s Reporter,
}

impl<'s> File<'s> {
    pub fn open(source: &'s [u8], tables: &'s mut Tables, limits: &Limits, reporter: &'s Reporter) -> Result<Self> {
        let mut cursor = Cursor::new(source, Extent { start: MAGIC.len(), end: source.len() }, reporter);
        let version = cursor.varint()?;
        if version > since::LATEST {
            let template =
                "version {} of MLIR's bytecode is not known\nwrite it with `--emit-bytecode-version={}`, or as text";
            return fail!(reporter, Unsupported, template, version, since::LATEST);
        }
        // The name of the program that wrote it.
        while cursor.byte()? != 0 {}
        let [strings, dialects, entries, entry_sizes, operations, blobs, blob_sizes, _, properties] = sections(cursor)?;

        let check = |length: usize| {
            Limits::enforce(reporter, "bytes of input", length as u64, "input_bytes", limits.input_bytes)
                .map(|()| length)
        };
        let other_sections = check(source.len() - entries.len() - blobs.len())?;
        let at = |section| Cursor::new(source, section, reporter);
        tables.clear();
        tables.read_strings(at(strings))?;
        tables.read_dialects(at(dialects), version)?;
        let constants = tables.read_entries(at(entry_sizes), at(entries), source)?;
        let code_length = check(other_sections + entries.len() - constants)?;
        tables.read_properties(at(properties))?;
        tables.read_resources(at(blob_sizes), at(blobs), source)?;
        Ok(Self { source, version, operations, code_length, tables, reporter })
    }

    pub fn cursor(&self, part: Extent) -> Cursor<'s> {
        Cursor::new(self.source, part, self.reporter)
    }

    pub fn string_count(&self) -> u32 {
        self.tables.strings.count()
    }

    pub fn attribute_count(&self) -> u32 {
        self.tables.attributes.count()
    }

    pub fn type_count(&self) -> u32 {
        self.tables.types.count()
    }

    pub fn string(&self, index: u32) -> &'s [u8] {
        self.tables.string(index, self.source)
    }

    /// Takes a reference to an attribute.
    pub fn attribute_at(&self, cursor: &mut Cursor) -> Result<u32> {
        cursor.index(self.attribute_count())
    }

    /// Takes a reference to a type.
    pub fn type_at(&self, cursor: &mut Cursor) -> Result<u32> {
        cursor.index(self.type_count())
    }

    /// Takes a reference to an operation's properties.
    pub fn properties_at(&self, cursor: &mut Cursor) -> Result<Extent> {
        cursor.index(self.tables.properties.count()).map(|index| self.tables.properties.at(index))
    }

    pub fn attribute(&self, index: u32) -> Result<Encoded<'s>> {
        self.encoded(self.tables.attributes.at(index))
    }

    pub fn ty(&self, index: u32) -> Result<Encoded<'s>> {
        self.encoded(self.tables.types.at(index))
    }

    /// The fields of an attribute that must be of one of the builtin dialect's kinds.
    pub fn fields(&self, index: u32, wanted: u64) -> Result<Cursor<'s>> {
        match self.attribute(index)? {
            Encoded::Builtin(code, fields) if code == wanted => Ok(fields),
            _ => {
                Err(self.cursor(self.tables.attributes.at(index).bytes).malformed("an attribute is of the wrong kind"))
            }
        }
    }

    /// The position among the strings of an attribute that must be one.
    pub fn string_of(&self, attribute: u32) -> Result<u32> {
        self.fields(attribute, code::STRING)?.index(self.string_count())
    }

    /// An operation's name with its dialect. One that is far longer than any real name is left out.
    pub fn operation_name(&self, index: u32) -> heapless::Vec<u8, 128> {
        let (OperationName { dialect, name, .. }, mut whole) =
            (self.tables.operation_names.at(index), heapless::Vec::new());
        let parts = [self.string(self.tables.dialects.at(dialect)), b".", self.string(name)];
        let _ = parts.iter().try_for_each(|part| whole.extend_from_slice(part));
        whole
    }

    fn encoded(&self, entry: Entry) -> Result<Encoded<'s>> {
        let mut cursor = self.cursor(entry.bytes);
        Ok(match (entry.is_binary, entry.is_builtin) {
            (false, _) => Encoded::Text(without_nul(cursor.rest())),
            (true, true) => Encoded::Builtin(cursor.varint()?, cursor),
            (true, false) => Encoded::Private(self.string(self.tables.dialects.at(entry.dialect))),
        })
    }
}

fn without_nul(text: &[u8]) -> &[u8] {
    text.strip_suffix(b"\0").unwrap_or(text)
}

/// The sections by their numbers. One that is left out is empty.
fn sections(mut cursor: Cursor) -> Result<[Extent; 9]> {
    /// The strings, the dialects, the two sections of attributes and types, and the operations.
    const REQUIRED: u32 = 5;
    let end = cursor.offset() + cursor.rest().len();
    let (mut sections, mut found) = ([Extent { start: end, end }; 9], 0u32);
    while !cursor.is_at_end() {
        let (number, length) = cursor.section()?;
        let Some(section) = sections.get_mut(usize::from(number)).filter(|_| found >> number & 1 == 0) else {
            return Err(cursor.malformed("a section is unknown, or comes twice"));
        };
        (*section, found) = (cursor.extent(length)?, found | 1 << number);
    }
    cursor.require(found.trailing_ones() >= REQUIRED, "a section is missing").map(|()| sections)
}

impl Tables {
    fn string<'s>(&self, index: u32, source: &'s [u8]) -> &'s [u8] {
        let Extent { start, end } = self.strings.at(index);
        without_nul(source.get(start..end).unwrap_or(&[]))
    }

    fn is_builtin(&self, dialect: u32, source: &[u8]) -> bool {
        self.string(self.dialects.at(dialect), source) == b"builtin"
    }

    /// The lengths come first, in reverse order.
    fn read_strings(&mut self, mut cursor: Cursor) -> Result {
        let (count, mut end) = (cursor.count()?, cursor.offset() + cursor.rest().len());
        self.strings.resize(count as usize, Extent::default())?;
        for string in self.strings.iter_mut().rev() {
            let length = cursor.varint()?;
            cursor.require(length <= end.saturating_sub(cursor.offset()) as u64, "a string is too long")?;
            *string = Extent { start: end - length as usize, end };
            end = string.start;
        }
        Ok(())
    }

    fn read_dialects(&mut self, mut cursor: Cursor, version: u64) -> Result {
        // A reference to a string, with the flag that later versions add.
        let name = |cursor: &mut Cursor, has_flag: bool| {
            let (name, flag) = if has_flag { cursor.flagged()? } else { (cursor.varint()?, false) };
            cursor.as_index(name, self.strings.count()).map(|name| (name, flag))
        };
        for _ in 0..cursor.count()? {
            let (name, has_version) = name(&mut cursor, version >= since::DIALECT_VERSIONS)?;
            if has_version {
                let (_, length) = cursor.section()?;
                cursor.bytes(length)?;
            }
            self.dialects.push(name)?;
        }
        if version >= since::COUNTED_OPERATION_NAMES {
            self.operation_names.reserve(cursor.count()? as usize)?;
        }
        while !cursor.is_at_end() {
            let dialect = cursor.index(self.dialects.count())?;
            for _ in 0..cursor.count()? {
                let (name, is_registered) = name(&mut cursor, version >= since::PROPERTIES)?;
                self.operation_names.push(OperationName { dialect, name, is_registered })?;
            }
        }
        Ok(())
    }

    /// Locates the attributes and the types, and gives the bytes of those that are large constants.
    fn read_entries(&mut self, mut sizes: Cursor, mut entries: Cursor, source: &[u8]) -> Result<usize> {
        let (attributes, types, mut constants) = (sizes.count()?, sizes.count()?, 0);
        self.attributes.reserve(attributes as usize)?;
        self.types.reserve(types as usize)?;
        while !sizes.is_at_end() {
            let dialect = sizes.index(self.dialects.count())?;
            let is_builtin = self.is_builtin(dialect, source);
            for _ in 0..sizes.count()? {
                let ((length, is_binary), mut fields) = (sizes.flagged()?, entries);
                let entry = Entry { bytes: entries.extent(length)?, dialect, is_binary, is_builtin };
                let is_attribute = self.attributes.count() < attributes;
                if length > MOST_COPIED && is_attribute && is_binary && is_builtin && fields.varint()? == code::DENSE {
                    constants += entry.bytes.len();
                }
                if is_attribute { self.attributes.push(entry) } else { self.types.push(entry) }?;
            }
        }
        let is_complete = (self.attributes.count(), self.types.count()) == (attributes, types);
        sizes.require(is_complete, "the attributes and types are miscounted").map(|()| constants)
    }

    fn read_properties(&mut self, mut cursor: Cursor) -> Result {
        let count = if cursor.is_at_end() { 0 } else { cursor.count()? };
        self.properties.reserve(count as usize)?;
        (0..count).try_for_each(|_| self.properties.push(cursor.blob()?))
    }

    /// The resources of tools come first. Attributes refer to those of dialects, which follow.
    fn read_resources(&mut self, mut sizes: Cursor, mut data: Cursor, source: &[u8]) -> Result {
        const BLOB: u8 = 0;
        let mut tools = if sizes.is_at_end() { 0 } else { sizes.count()? };
        while !sizes.is_at_end() {
            let owner = sizes.index(if tools > 0 { self.strings.count() } else { self.dialects.count() })?;
            let is_builtin = tools == 0 && self.is_builtin(owner, source);
            for _ in 0..sizes.count()? {
                let (key, length, kind) = (sizes.index(self.strings.count())?, sizes.varint()?, sizes.byte()?);
                let (mut fields, whole) = (data, data.extent(length)?);
                let mut blob = None;
                if is_builtin && kind == BLOB && length > 0 {
                    // Its alignment and its size are followed by padding, and then by its bytes.
                    let (_, size) = (fields.varint()?, fields.varint()?);
                    fields
                        .require(size <= whole.end.saturating_sub(fields.offset()) as u64, "a resource is too long")?;
                    blob = Some(Blob::new(whole.end - size as usize, size as usize, Encoding::Binary));
                }
                if tools == 0 {
                    self.resources.push(FileResource { key, blob })?;
                }
            }
            tools = tools.saturating_sub(1);
        }
        Ok(())
    }
}
