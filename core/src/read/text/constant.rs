//! Attributes that carry a type: numbers, dense elements and resources.

use super::decimal;
use super::types::TypeParser;
use crate::base::{OrInternal, PerDimension, Pool, Result, Span, fail};
use crate::ir::{
    AttrData, Blob, Elements, Encoding, FloatKind, Literal, Magnitude, Resource, Scalar, Type, TypeData, element_count,
};

pub(super) struct ConstantParser<'a, 's> {
    pub types: TypeParser<'a, 's>,
    /// The scalars of the constant that is being read.
    pub bytes: &'a mut Pool<u8>,
}

impl ConstantParser<'_, '_> {
    /// Takes a number or elements, with the type. Without one, an integer has the type `integer`.
    pub fn constant(&mut self, integer: Type) -> Result<(AttrData, Type)> {
        if matches!(self.types.lexer.peek(), b'd' | b's') {
            return self.elements(None);
        }
        self.number(integer).map(|(bits, ty)| (AttrData::Number(bits), ty))
    }

    /// Takes `[real, imaginary]`.
    pub fn complex_number(&mut self) -> Result<(AttrData, Type)> {
        self.types.lexer.expect(b'[')?;
        let (start, (real, part)) = (self.types.lexer.offset(), self.number(Type::I64)?);
        self.types.lexer.expect(b',')?;
        let (imaginary, other) = self.number(Type::I64)?;
        let TypeParser { lexer, ir, .. } = &mut self.types;
        if part != other || part == Type::INDEX {
            return fail!(lexer.report_since(start), Invalid, "a complex number needs two parts of one type");
        }
        lexer.expect(b']')?;
        self.bytes.clear();
        [real, imaginary]
            .into_iter()
            .try_for_each(|bits| AttrData::push_scalar(self.bytes, bits, part, lexer.reporter))?;
        Ok((AttrData::Dense(ir.names.intern(self.bytes)?), ir.intern_type(TypeData::Complex(part))?))
    }

    /// Takes `dense<…>` or `dense_resource<…>`, and its type unless that is `given`.
    pub fn elements(&mut self, given: Option<Type>) -> Result<(AttrData, Type)> {
        let lexer = &mut *self.types.lexer;
        let (keyword, is_resource) = (lexer.token(), lexer.eat_word("dense_resource"));
        if lexer.is_at(b"sparse") {
            let reporter = lexer.reporter.on(keyword);
            return fail!(reporter, Unsupported, "sparse elements cannot be lowered\nwrite them as `dense<...>`");
        } else if !is_resource && !lexer.eat_word("dense") {
            return Err(lexer.expected(&"a constant"));
        }

        // The type says how to read the elements, but comes after them.
        let open = lexer.offset();
        lexer.expect(b'<')?;
        let (inside, is_hex) = (lexer.offset(), !is_resource && lexer.peek() == b'"');
        // A string may be very long, so it is searched for its end only once.
        let hex = if is_hex { Some(self.hex()?) } else { None };
        let (place, lexer) = (self.types.lexer.since(inside), &mut *self.types.lexer);
        if is_hex {
            lexer.expect(b'>')?;
        } else {
            lexer.seek(open);
            lexer.skip()?;
        }
        let ty = match given {
            Some(ty) if lexer.peek() != b':' => ty,
            _ => lexer.expect(b':').and_then(|()| self.types.ty())?,
        };
        let TypeParser { lexer, ir, .. } = &mut self.types;
        ir.check_dense_type(ty, lexer.reporter.on(keyword))?;
        if let Some(blob) = hex {
            let data =
                ir.add_elements((lexer.source(), lexer.is_file), blob, ty, self.bytes, lexer.reporter.on(place))?;
            return Ok((data, ty));
        }

        let (after, count) = (lexer.position(), element_count(ir.shape(ty)));
        lexer.seek(inside);
        let data = if is_resource {
            AttrData::Resource(ir.names.intern(lexer.word_or_string("the name of a resource")?)?)
        } else {
            self.dense(ty, count as u64)?
        };
        self.types.lexer.expect(b'>')?;
        self.types.lexer.restore(after);
        Ok((data, ty))
    }

    /// Takes `dense<…> : type`, and appends its elements as integers.
    pub fn dense_integers(&mut self, out: &mut Pool<i64>) -> Result {
        let (start, (data, ty)) = (self.types.lexer.offset(), self.elements(None)?);
        let TypeParser { lexer, ir, .. } = &mut self.types;
        let (count, element) = (element_count(ir.shape(ty)), ir.element(ty));
        lexer.spend(count.try_into().unwrap_or(u32::MAX), lexer.since(start))?;
        let reporter = lexer.report_since(start);
        if matches!(data, AttrData::Resource(_)) || !matches!(element.scalar(), Some(Scalar::Int(..) | Scalar::Index)) {
            return fail!(reporter, Invalid, "expected a list of integers");
        }
        let elements = Elements::new(ir, lexer.source(), data, ty, reporter)?;
        (0..count as u64)
            .try_for_each(|n| out.push(AttrData::read_scalar(&elements.scalar(n, reporter)?.to_le_bytes(), element)))
    }

    /// Takes `{-# … #-}`, and keeps the builtin dialect's resources.
    pub fn file_metadata(&mut self) -> Result {
        self.types.lexer.expect_word("{-#")?;
        while !self.types.lexer.eat_word("#-}") {
            if self.is_key("dialect_resources")? {
                self.dialect_resources()
            } else {
                self.types.lexer.skip_bracket(b'{')
            }?;
            self.types.lexer.eat(b',');
        }
        Ok(())
    }

    /// Takes `key:`, and says whether it is this one.
    fn is_key(&mut self, wanted: &str) -> Result<bool> {
        let key = self.types.lexer.word_or_string("a key")?;
        self.types.lexer.expect(b':').map(|()| key == wanted.as_bytes())
    }

    fn dialect_resources(&mut self) -> Result {
        let mut dialects = self.types.lexer.list(b'{')?;
        while self.types.lexer.next_item(&mut dialects)? {
            if self.is_key("builtin")? { self.blobs() } else { self.types.lexer.skip_bracket(b'{') }?;
        }
        Ok(())
    }

    fn blobs(&mut self) -> Result {
        let mut blobs = self.types.lexer.list(b'{')?;
        while self.types.lexer.next_item(&mut blobs)? {
            let name = self.types.ir.names.intern(self.types.lexer.word_or_string("a key")?)?;
            self.types.lexer.expect(b':')?;
            // A blob starts with its alignment.
            let blob = self.hex()?.without_first(size_of::<u32>() as u64);
            self.types.ir.add_resource(Resource { name, blob })?;
        }
        Ok(())
    }

    fn literal(&mut self) -> Result<(Literal, Span)> {
        let lexer = &mut *self.types.lexer;
        let (start, negative) = (lexer.offset(), lexer.eat(b'-'));
        let digits = lexer.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        let magnitude = match lexer.rest().get(digits) {
            _ if digits == 0 && !negative && lexer.eat_word("true") => Magnitude::Bool(true),
            _ if digits == 0 && !negative && lexer.eat_word("false") => Magnitude::Bool(false),
            _ if digits == 0 => return Err(lexer.expected(&"a number")),
            Some(b'.') => {
                let (value, length) = decimal::parse(lexer.rest()).or_internal(lexer.reporter)?;
                lexer.advance(length);
                Magnitude::Real(value)
            }
            Some(b'x') => Magnitude::Hex(lexer.digits(true)?),
            _ => Magnitude::Decimal(lexer.digits(true)?),
        };
        Ok((Literal { negative, magnitude }, lexer.since(start)))
    }

    fn number(&mut self, integer: Type) -> Result<(u64, Type)> {
        let (literal, span) = self.literal()?;
        let ty = match literal.magnitude {
            Magnitude::Bool(_) => Type::I1,
            _ if self.types.lexer.eat(b':') => self.types.ty()?,
            Magnitude::Real(_) => Type::of(Scalar::Float(FloatKind::F64)),
            Magnitude::Decimal(_) | Magnitude::Hex(_) => integer,
        };
        Ok((literal.bits(ty, self.types.ir, self.types.lexer.reporter.on(span))?, ty))
    }

    fn dense(&mut self, ty: Type, count: u64) -> Result<AttrData> {
        let element = self.types.ir.element(ty);
        self.bytes.clear();
        match self.types.lexer.peek() {
            b'>' if count == 0 => {}
            b'[' => self.nested_elements(ty)?,
            _ => self.element(element)?,
        }
        self.types.ir.intern_dense(self.bytes, element)
    }

    fn scalar(&mut self, ty: Type) -> Result {
        let (literal, span) = self.literal()?;
        let reporter = self.types.lexer.reporter.on(span);
        AttrData::push_scalar(self.bytes, literal.bits(ty, self.types.ir, reporter)?, ty, reporter)
    }

    /// Takes a scalar, or `(real, imaginary)`.
    fn element(&mut self, element: Type) -> Result {
        let TypeData::Complex(part) = self.types.ir.ty(element) else { return self.scalar(element) };
        for before in [b'(', b','] {
            self.types.lexer.expect(before)?;
            self.scalar(part)?;
        }
        self.types.lexer.expect(b')')
    }

    /// Takes lists that nest as the shape of `ty` does.
    fn nested_elements(&mut self, ty: Type) -> Result {
        let (start, element) = (self.types.lexer.offset(), self.types.ir.element(ty));
        // How many items each open list has yet to give, counting the one that is being read.
        let mut missing = PerDimension::<i64>::new();
        loop {
            let size = self.types.ir.shape(ty).get(missing.len()).copied();
            match (size, self.types.lexer.eat(b'[')) {
                (Some(size), true) => {
                    missing.push(size.max(1)).ok().or_internal(self.types.lexer.reporter)?;
                    if size > 0 {
                        continue;
                    }
                }
                (None, false) => self.element(element)?,
                _ => break,
            }
            let lexer = &mut *self.types.lexer;
            while missing.last() == Some(&1) && lexer.eat(b']') {
                missing.pop();
            }
            match missing.last_mut() {
                None => return Ok(()),
                Some(missing @ 2..) if lexer.eat(b',') => *missing -= 1,
                Some(_) if matches!(lexer.peek(), b',' | b']') => break,
                Some(_) => return Err(lexer.expected(&"`,` or `]`")),
            }
        }
        let TypeParser { lexer, ir, .. } = &self.types;
        let place = if ir.shape(ty).is_empty() { lexer.since(start) } else { lexer.token() };
        fail!(lexer.reporter.on(place), Invalid, "the elements do not have the shape of `{}`", ir.spell(ty))
    }

    /// Takes a string of bytes in hexadecimal. Its digits are checked when they are read.
    fn hex(&mut self) -> Result<Blob> {
        let (start, text) = (self.types.lexer.offset(), self.types.lexer.raw_string()?);
        match text.strip_prefix(b"0x").map(<[u8]>::as_chunks::<2>) {
            Some((pairs, [])) => Ok(Blob::new(start as usize + "\"0x".len(), pairs.len(), Encoding::Hex)),
            _ => fail!(self.types.lexer.report_since(start), Syntax, "expected `0x` and pairs of hexadecimal digits"),
        }
    }
}
