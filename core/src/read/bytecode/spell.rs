//! Writes attributes and types as text.
//!
//! Most dialects' attributes are text in the file already. All but the simplest of the builtin dialect's binary ones are
//! spelled too, so that the text reader checks and normalises them. Each is read once, however often it is used.

use super::affine::AffineSpeller;
use super::cursor::Cursor;
use super::scalar::truncate;
use super::tables::{Encoded, File, code};
use crate::base::{Buffer, Limits, Pool, Reporter, Result, Show, Sink, fail, pools, write};
use crate::ir::{AttrData, Scalar, Sign, Size, Type};

/// Something that is yet to be written.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Text(&'static str),
    Attribute(u32),
    Type(u32),
    /// The end of an attribute or a type.
    Leave,
}

pools! {
    pub(super) struct Scratch {
        pub text: Buffer,
        /// The last is written first.
        pieces: Pool<Piece>,
        operators: Pool<&'static str>,
    }
}

/// Bounds the work of reading a file, whose entries may refer to each other many times over.
pub(super) struct Budget<'s> {
    pub limits: &'s Limits,
    reporter: &'s Reporter,
    free: u64,
    spent: u64,
}

impl<'s> Budget<'s> {
    pub fn new(file: &File<'s>, limits: &'s Limits) -> Self {
        const FREE_PER_BYTE: u64 = 64;
        Self { limits, reporter: file.reporter, free: file.code_length as u64 * FREE_PER_BYTE, spent: 0 }
    }

    pub fn spend(&mut self, steps: usize) -> Result {
        self.spent = self.spent.saturating_add(steps as u64);
        self.spent.checked_sub(self.free).map_or(Ok(()), |extra| {
            Limits::enforce(self.reporter, "steps of expansion", extra, "expansion", self.limits.expansion)
        })
    }
}

pub(super) struct Speller<'a, 's> {
    pub file: &'a File<'s>,
    pub budget: &'a mut Budget<'s>,
    pub scratch: &'a mut Scratch,
    /// Dense elements of more bytes get a stand-in.
    pub most_dense: usize,
}

impl Speller<'_, '_> {
    /// Appends an attribute or a type to the text.
    pub fn spell(&mut self, piece: Piece) -> Result {
        self.scratch.pieces.clear();
        let (mut next, mut depth) = (Some(piece), 0);
        while let Some(piece) = next {
            let (written, waiting) = (self.scratch.text.bytes.len(), self.scratch.pieces.len());
            self.budget.spend(1)?;
            match piece {
                Piece::Text(text) => self.put(text),
                Piece::Leave => depth -= 1,
                Piece::Attribute(index) => self.attribute(index)?,
                Piece::Type(index) => self.ty(index)?,
            }
            if self.scratch.pieces.len() > waiting {
                depth += 1;
                Limits::enforce(self.file.reporter, "levels of nesting", depth, "nesting", self.budget.limits.nesting)?;
                self.then(&[Piece::Leave])?;
                self.scratch.pieces.get_mut(waiting..).into_iter().for_each(<[Piece]>::reverse);
            }
            self.budget.spend(self.scratch.text.bytes.len() - written + self.scratch.pieces.len() - waiting)?;
            next = self.scratch.pieces.pop();
        }
        self.scratch.text.check()
    }

    /// Appends a string in quotes.
    pub fn quoted(&mut self, text: &[u8]) {
        let out = &mut self.scratch.text;
        out.put(b"\"");
        let (mut rest, is_special) = (text, |byte: &u8| matches!(byte, b'"' | b'\\' | b'\n'));
        while let Some((plain, &[special, ref after @ ..])) =
            rest.iter().position(is_special).and_then(|at| rest.split_at_checked(at))
        {
            out.put(plain);
            out.put(&[b'\\', if special == b'\n' { b'n' } else { special }]);
            rest = after;
        }
        out.put(rest);
        out.put(b"\"");
    }

    pub fn put(&mut self, text: &str) {
        self.scratch.text.put(text.as_bytes());
    }

    fn write(&mut self, template: &str, arguments: &[&dyn Show]) {
        write(&mut self.scratch.text, template, arguments);
    }

    /// Adds pieces, in their order, to follow what the current entry writes directly.
    fn then(&mut self, pieces: &[Piece]) -> Result {
        self.scratch.pieces.extend(pieces).map(drop)
    }

    /// Takes a list whose items are to be written with `separator` between them, and then `close`.
    fn list(
        &mut self,
        fields: &mut Cursor,
        (separator, close): (&'static str, &'static str),
        item: fn(&mut Self, &mut Cursor) -> Result,
    ) -> Result {
        for n in 0..fields.count()? {
            self.then(&[Piece::Text(if n == 0 { "" } else { separator })])?;
            item(self, fields)?;
        }
        self.then(&[Piece::Text(close)])
    }

    fn next_attribute(&mut self, fields: &mut Cursor) -> Result {
        self.then(&[Piece::Attribute(self.file.attribute_at(fields)?)])
    }

    fn next_type(&mut self, fields: &mut Cursor) -> Result {
        self.then(&[Piece::Type(self.file.type_at(fields)?)])
    }

    /// Writes what can be stepped over and is refused where a value is needed, for something that is never read.
    fn stand_in(&mut self, sigil: &str, dialect: &[u8], index: u32) {
        let is_plain = dialect.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.write("{}{}.encoded<{}>", &[&sigil, &if is_plain { dialect } else { b"dialect" }, &index]);
    }

    #[cold]
    fn unknown(&self, what: &str, code: u64) -> Result {
        let template = "the bytecode has a builtin {} whose encoding, {}, is not known\nwrite the file as text";
        fail!(self.file.reporter, Unsupported, template, what, code)
    }

    fn attribute(&mut self, index: u32) -> Result {
        match self.file.attribute(index)? {
            Encoded::Text(text) => self.scratch.text.put(text),
            Encoded::Private(dialect) => self.stand_in("#", dialect, index),
            Encoded::Builtin(code, mut fields) => self.builtin_attribute(index, code, &mut fields)?,
        }
        Ok(())
    }

    fn builtin_attribute(&mut self, index: u32, code: u64, fields: &mut Cursor) -> Result {
        match code {
            code::ARRAY => {
                self.put("[");
                self.list(fields, (", ", "]"), Self::next_attribute)?;
            }
            code::DICTIONARY => {
                self.put("{");
                self.list(fields, (", ", "}"), |this, fields| {
                    this.next_attribute(fields)?;
                    this.then(&[Piece::Text(" = ")])?;
                    this.next_attribute(fields)
                })?;
            }
            code::STRING | code::TYPED_STRING => self.quoted(self.file.string(fields.index(self.file.string_count())?)),
            code::FLAT_SYMBOL | code::SYMBOL => {
                self.put("@");
                self.next_attribute(fields)?;
                for _ in 0..if code == code::SYMBOL { fields.count()? } else { 0 } {
                    self.then(&[Piece::Text("::")])?;
                    self.next_attribute(fields)?;
                }
            }
            code::TYPE => self.next_type(fields)?,
            code::UNIT => self.put("unit"),
            code::INTEGER | code::FLOAT => self.number(index, fields)?,
            code::DENSE_ARRAY => self.dense_array(index, fields)?,
            code::DENSE => self.dense(index, fields)?,
            code::SPARSE => self.put("sparse<>"),
            code::AFFINE_MAP | code::INTEGER_SET => {
                let (Scratch { text: out, operators: pending, .. }, limits) = (&mut *self.scratch, self.budget.limits);
                let mut speller = AffineSpeller { fields: *fields, out, pending, limits, reporter: self.file.reporter };
                if code == code::AFFINE_MAP { speller.map() } else { speller.set() }?;
            }
            code::STRIDED_LAYOUT => {
                let offset = fields.signed()?;
                self.put("strided<[");
                for n in 0..fields.count()? {
                    self.write(if n == 0 { "{}" } else { ", {}" }, &[&Size(fields.signed()?)]);
                }
                self.write("], offset: {}>", &[&Size(offset)]);
            }
            code::CALL_SITE_LOC..=code::UNKNOWN_LOC | code::FILE_RANGE_LOC => self.put("loc(unknown)"),
            code::DENSE_RESOURCE | code::DENSE_STRINGS | code::DISTINCT => self.stand_in("#", b"builtin", index),
            _ => return self.unknown("attribute", code),
        }
        Ok(())
    }

    fn number(&mut self, index: u32, fields: &mut Cursor) -> Result {
        match self.file.number(fields)? {
            (_, Some((bits, Type::I1))) => self.put(if bits == 0 { "false" } else { "true" }),
            (type_index, Some((bits, ty))) => {
                self.scalar(bits, ty);
                self.then(&[Piece::Text(" : "), Piece::Type(type_index)])?;
            }
            (_, None) => self.stand_in("#", b"builtin", index),
        }
        Ok(())
    }

    fn scalar(&mut self, bits: u64, ty: Type) {
        match ty.scalar() {
            Some(Scalar::Float(_)) => self.hex(&truncate(bits, ty).to_be_bytes()),
            Some(Scalar::Int(1, _) | Scalar::Int(_, Sign::Unsigned)) => self.write("{}", &[&truncate(bits, ty)]),
            _ => self.write("{}", &[&(bits as i64)]),
        }
    }

    fn hex(&mut self, bytes: &[u8]) {
        let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'A' - 10 };
        self.put("0x");
        bytes.iter().for_each(|byte| self.scratch.text.put(&[digit(byte >> 4), digit(byte & 15)]));
    }

    fn dense_array(&mut self, index: u32, fields: &mut Cursor) -> Result {
        let (element, count, data) = (self.file.type_at(fields)?, fields.varint()?, fields.blob()?);
        let scalar = self.file.scalar(element)?.map(Type::of);
        let Some((ty, size @ 1..=8)) = scalar.map(|ty| (ty, AttrData::dense_bytes(ty.storage_bits()))) else {
            self.stand_in("#", b"builtin", index);
            return Ok(());
        };
        fields.require(count.checked_mul(size.into()) == Some(data.len() as u64), "an array is miscounted")?;
        self.put("array<");
        self.ty(element)?;
        let mut data = self.file.cursor(data);
        for n in 0..count {
            self.put(if n == 0 { ": " } else { ", " });
            self.scalar(AttrData::read_scalar(data.bytes(size.into())?, ty) as u64, ty);
        }
        self.put(">");
        Ok(())
    }

    fn dense(&mut self, index: u32, fields: &mut Cursor) -> Result {
        let (ty, data) = (self.file.type_at(fields)?, fields.blob()?);
        if data.len() > self.most_dense {
            self.stand_in("#", b"builtin", index);
            return Ok(());
        }
        self.budget.spend(data.len())?;
        self.put("dense<\"");
        self.hex(self.file.cursor(data).rest());
        self.then(&[Piece::Text("\"> : "), Piece::Type(ty)])
    }

    fn ty(&mut self, index: u32) -> Result {
        match (self.file.scalar(index)?, self.file.ty(index)?) {
            (Some(Scalar::Int(width, sign)), _) => self.write("{}{}", &[&sign.prefix(), &width]),
            (Some(Scalar::Index), _) => self.put("index"),
            (Some(Scalar::Float(kind)), _) => self.put(kind.name()),
            (None, Encoded::Text(text)) => self.scratch.text.put(text),
            (None, Encoded::Private(dialect)) => self.stand_in("!", dialect, index),
            (None, Encoded::Builtin(code, mut fields)) => self.builtin_type(code, &mut fields)?,
        }
        Ok(())
    }

    fn builtin_type(&mut self, code: u64, fields: &mut Cursor) -> Result {
        use type_code::*;
        // A memory space or an encoding is stored first, and is written last.
        let has_attribute = matches!(code, MEMREF_IN_SPACE | ENCODED_TENSOR | UNRANKED_MEMREF_IN_SPACE);
        let last = has_attribute.then(|| self.file.attribute_at(fields)).transpose()?;
        match code {
            FUNCTION => {
                self.put("(");
                self.list(fields, (", ", ") -> ("), Self::next_type)?;
                return self.list(fields, (", ", ")"), Self::next_type);
            }
            TUPLE => {
                self.put("tuple<");
                return self.list(fields, (", ", ">"), Self::next_type);
            }
            NONE => {
                self.put("none");
                return Ok(());
            }
            COMPLEX => self.put("complex<"),
            UNRANKED_MEMREF | UNRANKED_MEMREF_IN_SPACE => self.put("memref<*x"),
            UNRANKED_TENSOR => self.put("tensor<*x"),
            MEMREF | MEMREF_IN_SPACE => self.shape("memref<", fields, &[])?,
            TENSOR | ENCODED_TENSOR => self.shape("tensor<", fields, &[])?,
            VECTOR => self.shape("vector<", fields, &[])?,
            SCALABLE_VECTOR => {
                let is_scalable = self.file.cursor(fields.blob()?).rest();
                self.shape("vector<", fields, is_scalable)?;
            }
            _ => return self.unknown("type", code),
        }
        self.next_type(fields)?;
        let layout = matches!(code, MEMREF | MEMREF_IN_SPACE).then(|| self.layout(fields)).transpose()?.flatten();
        for attribute in [layout, last].iter().filter_map(|&attribute| attribute) {
            self.then(&[Piece::Text(", "), Piece::Attribute(attribute)])?;
        }
        self.then(&[Piece::Text(">")])
    }

    fn shape(&mut self, keyword: &str, fields: &mut Cursor, is_scalable: &[u8]) -> Result {
        self.put(keyword);
        for n in 0..fields.count()? as usize {
            let template = if matches!(is_scalable.get(n), Some(1..)) { "[{}]x" } else { "{}x" };
            self.write(template, &[&Size(fields.signed()?)]);
        }
        Ok(())
    }

    /// Takes a memref's layout, and gives it unless it is the identity, which text leaves out.
    pub fn layout(&mut self, fields: &mut Cursor) -> Result<Option<u32>> {
        let layout = self.file.attribute_at(fields)?;
        let is_identity = match self.file.attribute(layout)? {
            Encoded::Builtin(code::AFFINE_MAP, mut map) => map.varint()? & 3 == 0,
            Encoded::Text(text) => {
                self.budget.spend(text.len())?;
                let map = text.strip_prefix(b"affine_map<").and_then(|map| map.strip_suffix(b">")).unwrap_or(&[]);
                let halves = map.split_at_checked(map.len().saturating_sub(" -> ".len()) / 2);
                halves.is_some_and(|(inputs, rest)| rest.strip_prefix(b" -> ") == Some(inputs))
            }
            _ => false,
        };
        Ok(Some(layout).filter(|_| !is_identity))
    }
}

/// The first integer of each of the builtin dialect's types that is not a scalar.
pub(super) mod type_code {
    pub const FUNCTION: u64 = 2;
    pub const COMPLEX: u64 = 9;
    pub const MEMREF: u64 = 10;
    pub const MEMREF_IN_SPACE: u64 = 11;
    pub const NONE: u64 = 12;
    pub const TENSOR: u64 = 13;
    pub const ENCODED_TENSOR: u64 = 14;
    pub const TUPLE: u64 = 15;
    pub const UNRANKED_MEMREF: u64 = 16;
    pub const UNRANKED_MEMREF_IN_SPACE: u64 = 17;
    pub const UNRANKED_TENSOR: u64 = 18;
    pub const VECTOR: u64 = 19;
    pub const SCALABLE_VECTOR: u64 = 20;
}
