//! Attributes that carry a type: numbers, dense elements and resources.

use super::lexer::hex_byte;
use super::{Parser, decimal};
use crate::base::{PerDimension, Result, Span, fail};
use crate::ir::{AttrData, FloatKind, Resource, Scalar, Sign, Type, TypeData, verify};

#[derive(Clone, Copy)]
enum Magnitude {
    Bool(bool),
    Decimal(u64),
    Hex(u64),
    Real(f64),
}

/// A number that waits for its type.
#[derive(Clone, Copy)]
struct Literal {
    negative: bool,
    magnitude: Magnitude,
    span: Span,
}

impl Parser<'_> {
    fn literal(&mut self) -> Result<Literal> {
        let (start, negative) = (self.at, self.eat(b'-'));
        let digits = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        let magnitude = match self.byte(self.at + digits) {
            _ if digits == 0 && !negative && self.eat_word("true") => Magnitude::Bool(true),
            _ if digits == 0 && !negative && self.eat_word("false") => Magnitude::Bool(false),
            _ if digits == 0 => return Err(self.expected(&"a number")),
            b'.' => {
                let (value, len) = decimal::parse(self.rest()).unwrap_or_default();
                self.take(len);
                Magnitude::Real(value)
            }
            b'x' => Magnitude::Hex(self.unsigned()?),
            _ => Magnitude::Decimal(self.unsigned()?),
        };
        Ok(Literal { negative, magnitude, span: self.since(start) })
    }

    /// A literal's bits as a scalar of type `ty`. An integer wider than one bit is sign-extended.
    fn bits(&self, literal: Literal, ty: Type) -> Result<u64> {
        let (width, reporter) = (verify::bits(ty), self.reporter.on(literal.span));
        let unused = 64u32.wrapping_sub(width);
        let bits = match (ty.scalar(), literal.magnitude) {
            (Some(_), _) if unused > 63 => {
                return fail!(reporter, Unsupported, "a constant of `{}` cannot be lowered", self.ir.spell(ty));
            }
            (Some(Scalar::Int(1, _)), Magnitude::Bool(value)) => Some(value.into()),
            (Some(Scalar::Float(kind)), Magnitude::Real(value)) => {
                Some(kind.encode(if literal.negative { -value } else { value }))
            }
            (Some(Scalar::Float(_)), Magnitude::Hex(bits)) => {
                (!literal.negative && bits.leading_zeros() >= unused).then_some(bits)
            }
            (Some(Scalar::Float(_)), Magnitude::Decimal(_)) => {
                return fail!(
                    reporter,
                    Invalid,
                    "expected a float, found an integer\nwrite `{}.0`",
                    self.text(literal.span)
                );
            }
            (
                Some(scalar @ (Scalar::Int(..) | Scalar::Index)),
                Magnitude::Decimal(magnitude) | Magnitude::Hex(magnitude),
            ) => {
                let most = match (scalar, literal.negative) {
                    (Scalar::Int(_, Sign::Unsigned), true) => 0,
                    (_, true) => 1 << 63 >> unused,
                    (Scalar::Int(_, Sign::Signed), false) => i64::MAX as u64 >> unused,
                    (_, false) => u64::MAX >> unused,
                };
                let value = if literal.negative { magnitude.wrapping_neg() } else { magnitude };
                (magnitude <= most).then_some(if width == 1 {
                    value & 1
                } else {
                    ((value << unused) as i64 >> unused) as u64
                })
            }
            _ => None,
        };
        bits.map_or_else(|| fail!(reporter, Invalid, "this number is not a value of `{}`", self.ir.spell(ty)), Ok)
    }

    pub fn integer_bits(&self, value: i64, ty: Type) -> Result<u64> {
        self.bits(
            Literal { negative: value < 0, magnitude: Magnitude::Decimal(value.unsigned_abs()), span: Span::NONE },
            ty,
        )
    }

    pub fn float_bits(&self, value: f64, ty: Type) -> Result<u64> {
        self.bits(Literal { negative: false, magnitude: Magnitude::Real(value), span: Span::NONE }, ty)
    }

    pub fn splat(&mut self, bits: u64, lane: Type) -> Result<AttrData> {
        self.scratch.bytes.clear();
        self.push_scalar(bits, lane)?;
        self.ir.names.intern(&self.scratch.bytes).map(AttrData::Dense)
    }

    /// Takes a number with its type. Without one, an integer has the type `integer`.
    pub fn number(&mut self, integer: Type) -> Result<(u64, Type)> {
        let literal = self.literal()?;
        let ty = match literal.magnitude {
            Magnitude::Bool(_) => Type::I1,
            _ if self.eat(b':') => self.ty()?,
            Magnitude::Real(_) => Type::of(Scalar::Float(FloatKind::F64)),
            _ => integer,
        };
        Ok((self.bits(literal, ty)?, ty))
    }

    /// Takes `[real, imaginary]`.
    pub fn complex_number(&mut self) -> Result<(AttrData, Type)> {
        self.expect(b'[')?;
        let (start, (real, part)) = (self.at, self.number(Type::I64)?);
        self.expect(b',')?;
        let (imaginary, other) = self.number(Type::I64)?;
        if part != other || part == Type::INDEX {
            return fail!(self.reporter.on(self.since(start)), Invalid, "a complex number needs two parts of one type");
        }
        self.expect(b']')?;
        self.scratch.bytes.clear();
        [real, imaginary].into_iter().try_for_each(|bits| self.push_scalar(bits, part))?;
        Ok((AttrData::Dense(self.ir.names.intern(&self.scratch.bytes)?), self.ir.intern_type(TypeData::Complex(part))?))
    }

    /// Takes `dense<…>` or `dense_resource<…>`, and its type unless that is `given`.
    pub fn elements(&mut self, given: Option<Type>) -> Result<(AttrData, Type)> {
        let (keyword, is_resource) = (self.token(), self.eat_word("dense_resource"));
        if self.peek_word() == b"sparse" {
            return fail!(
                self.reporter.on(keyword),
                Unsupported,
                "sparse elements cannot be lowered\nwrite them as `dense<...>`"
            );
        } else if !is_resource && !self.eat_word("dense") {
            return Err(self.expected(&"a constant"));
        }
        // The type says how to read the elements, but comes after them.
        let open = self.at;
        self.skip_bracket(b'<')?;
        let ty = match given {
            Some(ty) if self.peek() != b':' => ty,
            _ => self.expect(b':').and_then(|()| self.ty())?,
        };
        let (behind, count, reporter) = (self.behind, verify::count(self.ir.shape(ty)), self.reporter.on(keyword));
        let is_shaped = matches!(self.ir.ty(ty), TypeData::Vector { .. } | TypeData::Tensor { .. });
        if !is_shaped || count < 0 || !(1..=64).contains(&verify::bits(self.ir.element(self.ir.element(ty)))) {
            return fail!(reporter, Unsupported, "dense elements of `{}` cannot be lowered", self.ir.spell(ty));
        }
        self.resume(open + 1);
        let data = if is_resource {
            let name = self.word_or_string("the name of a resource")?;
            AttrData::Resource(self.ir.names.intern(name)?)
        } else {
            self.dense(ty, count as u64)?
        };
        self.expect(b'>')?;
        self.resume(behind);
        Ok((data, ty))
    }

    /// Takes `dense<…> : type` as a list of integers.
    pub fn dense_ints(&mut self) -> Result {
        let (start, (data, ty)) = (self.at, self.elements(None)?);
        let (count, width) = (verify::count(self.ir.shape(ty)), verify::bits(self.ir.element(ty)));
        self.spend(count.try_into().unwrap_or(u32::MAX), self.since(start))?;
        let mut bytes = self.ir.dense(data).unwrap_or_default().iter().cycle();
        self.scratch.ints.clear();
        (0..count).try_for_each(|_| {
            let mut word = [0; 8];
            word.iter_mut()
                .take(AttrData::dense_bytes(width) as usize)
                .zip(&mut bytes)
                .for_each(|(to, from)| *to = *from);
            let unused = 64u32.wrapping_sub(width);
            self.scratch.ints.push(i64::from_le_bytes(word).wrapping_shl(unused).wrapping_shr(unused))
        })
    }

    fn dense(&mut self, ty: Type, count: u64) -> Result<AttrData> {
        let element = self.ir.element(ty);
        let scalar = self.ir.element(element);
        let width = verify::bits(scalar);
        let size = AttrData::dense_bytes(width) as usize * if scalar == element { 1 } else { 2 };
        self.scratch.bytes.clear();
        match self.peek() {
            b'>' if count == 0 => {}
            b'[' => self.nested_elements(ty)?,
            b'"' => self.hex_elements(width, size, count)?,
            _ => self.element(element)?,
        }
        let bytes = &*self.scratch.bytes;
        let is_splat = bytes.iter().zip(bytes.iter().skip(size)).all(|(a, b)| a == b);
        self.ir.names.intern(bytes.get(..size).filter(|_| is_splat).unwrap_or(bytes)).map(AttrData::Dense)
    }

    fn push_scalar(&mut self, bits: u64, ty: Type) -> Result {
        let width = verify::bits(ty);
        let bytes = (bits & u64::MAX.wrapping_shr(64u32.wrapping_sub(width))).to_le_bytes();
        self.scratch.bytes.extend(bytes.get(..AttrData::dense_bytes(width) as usize).unwrap_or_default()).map(drop)
    }

    fn element(&mut self, element: Type) -> Result {
        let scalar = self.ir.element(element);
        let one = |p: &mut Self| {
            p.literal().and_then(|literal| p.bits(literal, scalar)).and_then(|bits| p.push_scalar(bits, scalar))
        };
        if scalar == element {
            return one(self);
        }
        [b'(', b','].into_iter().try_for_each(|before| self.expect(before).and_then(|()| one(self)))?;
        self.expect(b')')
    }

    /// Takes lists that nest as the shape of `ty` does.
    fn nested_elements(&mut self, ty: Type) -> Result {
        let (start, rank, element) = (self.at, self.ir.shape(ty).len(), self.ir.element(ty));
        // How many items each open list has yet to give.
        let mut missing = PerDimension::<i64>::new();
        loop {
            let size = self.ir.shape(ty).get(missing.len()).copied();
            match (size, self.eat(b'[')) {
                (Some(size), true) => {
                    let _ = missing.push(size);
                    if size > 0 {
                        continue;
                    }
                    let _ = missing.last_mut().map(|missing| *missing = 1);
                }
                (None, false) => self.element(element)?,
                _ => break,
            }
            while missing.last() == Some(&1) && self.eat(b']') {
                missing.pop();
            }
            match missing.last_mut() {
                None => return Ok(()),
                Some(missing @ 2..) if self.eat(b',') => *missing -= 1,
                Some(_) if matches!(self.peek(), b',' | b']') => break,
                Some(_) => return Err(self.expected(&"`,` or `]`")),
            }
        }
        let place = if rank == 0 { self.since(start) } else { self.token() };
        fail!(self.reporter.on(place), Invalid, "the elements do not have the shape of `{}`", self.ir.spell(ty))
    }

    /// Takes a string of bytes in hexadecimal.
    fn hex(&mut self) -> Result {
        let (start, text) = (self.at, self.raw_string()?);
        let (pairs, odd) = text.strip_prefix(b"0x").unwrap_or(b"?").as_chunks();
        self.scratch.bytes.clear();
        self.scratch.bytes.reserve(pairs.len())?;
        pairs.iter().map_while(|&pair| hex_byte(pair)).try_for_each(|byte| self.scratch.bytes.push(byte))?;
        if odd.is_empty() && self.scratch.bytes.len() == pairs.len() {
            return Ok(());
        }
        fail!(self.reporter.on(self.since(start)), Syntax, "expected `0x` and pairs of hexadecimal digits")
    }

    fn hex_elements(&mut self, width: u32, size: usize, count: u64) -> Result {
        let start = self.at;
        self.hex()?;
        let bytes = &mut self.scratch.bytes;
        if width == 1 && size == 1 && bytes.len() as u64 == count.div_ceil(8) {
            bytes.resize(count as usize, 0)?;
            (0..bytes.count()).rev().for_each(|n| bytes.set(n, bytes.at(n / 8) >> (n % 8) & 1));
        } else if bytes.len() != size && bytes.len() as u64 != count * size as u64 {
            return fail!(
                self.reporter.on(self.since(start)),
                Invalid,
                "expected {} bytes, found {}",
                count * size as u64,
                self.scratch.bytes.len()
            );
        } else if width < 8 {
            bytes.iter_mut().for_each(|byte| *byte &= (1 << width) - 1);
        }
        Ok(())
    }

    /// Takes `{-# … #-}`, and keeps the builtin dialect's resources.
    pub fn metadata(&mut self) -> Result {
        self.expect_word("{-#")?;
        let key = |p: &mut Self| p.word_or_string("a key").and_then(|key| p.expect(b':').map(|()| key));
        while !self.eat_word("#-}") {
            if key(self)? != b"dialect_resources" {
                self.skip_bracket(b'{')?;
            } else {
                self.list(b'{', &mut |p| match key(p)? {
                    b"builtin" => p.list(b'{', &mut |p| {
                        let name = key(p).and_then(|name| p.ir.names.intern(name))?;
                        p.hex()?;
                        let bytes = p.ir.names.intern(p.scratch.bytes.get(size_of::<u32>()..).unwrap_or_default())?;
                        p.ir.add_resource(Resource { name, bytes })
                    }),
                    _ => p.skip_bracket(b'{'),
                })?;
            }
            self.eat(b',');
        }
        Ok(())
    }
}
