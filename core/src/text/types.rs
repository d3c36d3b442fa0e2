//! Types. One that nothing lowers is stepped over and kept as its spelling, so none nests deeply.

use super::Parser;
use super::lexer::Word;
use super::names::is_alias;
use crate::base::{Limits, List, MAX_RANK, PerDimension, Result, fail, same_bytes, utf8};
use crate::ir::{DYNAMIC, FloatKind, MemRef, Scalar, Sign, Space, Strided, Type, TypeData, times, verify};
use spirv::CooperativeMatrixUse;

/// Shaped types that were read lately, by the hash of their first bytes: a kernel spells the same few again and again.
#[derive(Default)]
pub(super) struct Recent([(crate::base::Span, Type); 32]);

impl Recent {
    #[inline]
    fn slot(text: &[u8]) -> usize {
        let key = text.get(7..).and_then(<[u8]>::first_chunk).map_or(0, |bytes| u64::from_le_bytes(*bytes));
        (crate::base::mix(0, key) >> 59) as usize
    }
}

/// A function type may hold a memref, which may hold a vector, which holds a scalar.
const DEEPEST: u32 = 3;

/// With elements of up to 128 bits, sizes in bits then fit in 63.
const MOST_ELEMENTS: i64 = 1 << 55;

impl Parser<'_> {
    pub fn ty(&mut self) -> Result<Type> {
        let (start, text) = (self.at, self.rest());
        if let Some((ty, len)) = self.familiar_type(text) {
            self.take(len as usize);
            return Ok(ty);
        }
        let (ty, span) = (self.type_at(0)?, self.since(start));
        if let ([b'm' | b'v', ..], Some(recent)) = (text, self.recent_types.0.get_mut(Recent::slot(text))) {
            *recent = (span, ty);
        }
        Ok(ty)
    }

    /// The type that `text` starts with and its length, if it is a common scalar or was read lately.
    #[cfg_attr(not(small), inline(always))]
    pub fn familiar_type(&self, text: &[u8]) -> Option<(Type, u32)> {
        let int = |width: u8| Type::of(Scalar::Int(width.into(), Sign::Signless));
        let (ty, len) = match text.first_chunk::<6>()? {
            [b'f', b'3', b'2', ..] => (Type::of(Scalar::Float(FloatKind::F32)), 3),
            [b'i', b'n', b'd', b'e', b'x', _] => (Type::INDEX, 5),
            [b'i', tens @ b'1'..=b'9', ones @ b'0'..=b'9', ..] => (int((tens - b'0') * 10 + (ones - b'0')), 3),
            [b'i', ones @ b'1'..=b'9', ..] => (int(ones - b'0'), 2),
            _ => return Some(self.known_type(text)).filter(|&(ty, _)| ty != Type::NONE),
        };
        matches!(text.get(len as usize), Some(b'\n' | b' ' | b',' | b')' | b'>')).then_some((ty, len))
    }

    /// As [`Parser::familiar_type`], for a type that was read lately or has an alias. Any other is `NONE`.
    #[inline(never)]
    fn known_type(&self, text: &[u8]) -> (Type, u32) {
        if let [b'!', ..] = text {
            let (name, len) = Word::name(text, 0);
            let alias =
                (name.is_short() && is_alias(text, len)).then(|| self.scratch.aliases.find(&[], name, 0)).flatten();
            return (alias.map_or(Type::NONE, |alias| Type(alias.first)), len as u32);
        }
        let (span, ty) = self.recent_types.0.get(Recent::slot(text)).copied().unwrap_or_default();
        let is_same = text.get(..span.len() as usize).is_some_and(|start| same_bytes(start, self.text(span)));
        (if is_same { ty } else { Type::NONE }, span.len())
    }

    fn type_at(&mut self, depth: u32) -> Result<Type> {
        let (start, word) = (self.at, self.peek_word());
        if let Some(scalar) = scalar(word) {
            self.take(word.len());
            return Ok(Type::of(scalar));
        } else if let Some(alias) = self.alias(b'!')? {
            return Ok(Type(alias.first));
        }
        let data = match (utf8(word), self.peek()) {
            ("memref" | "vector" | "tensor" | "complex", _) if depth < DEEPEST => self.shaped(depth)?,
            (_, b'!') if depth < DEEPEST && self.eat_word("!gpu.mma_matrix") => Some(self.matrix()?),
            (_, b'(') if depth == 0 => Some(self.function_type()?),
            ("memref" | "vector" | "tensor" | "complex" | "tuple" | "none", _) | (_, b'!' | b'(') => None,
            _ => return Err(self.expected(&"a type")),
        };
        let data = match data {
            Some(data) => data,
            None => {
                self.seek(start);
                self.skip_type()?;
                TypeData::Opaque(self.ir.names.intern(self.text(self.since(start)))?)
            }
        };
        self.ir.intern_type(data)
    }

    pub fn skip_type(&mut self) -> Result {
        if self.peek() == b'(' {
            self.skip()?;
            self.expect_word("->")?;
        }
        let is_list = self.peek() == b'(';
        self.skip()?;
        if is_list { Ok(()) } else { self.skip_any(b'<') }
    }

    /// Takes sizes, each with the `x` after it, unless the shape is unranked or scalable.
    fn shape(&mut self) -> Result<Option<List<i64>>> {
        let (start, mut shape) = (self.at, PerDimension::new());
        loop {
            let size = match self.peek() {
                b'*' | b'[' => return Ok(None),
                b'0'..=b'9' => i64::try_from(self.digits(false)?).or_else(|_| self.out_of_range(start))?,
                _ if self.eat(b'?') => DYNAMIC,
                _ => return self.ir.ints.intern(&shape).map(Some),
            };
            self.take(0);
            self.expect(b'x')?;
            self.rank(shape.len() + 1, start)?;
            let _ = shape.push(size);
        }
    }

    /// Checks the shape of a vector.
    pub fn within_limits(&self, shape: List<i64>, start: usize) -> Result {
        self.rank(shape.len as usize, start)?;
        let lanes = verify::count(self.ir.ints.list(shape)) as u64;
        Limits::enforce(self.reporter, "lanes in a vector", lanes, "lanes", self.limits.lanes)
    }

    fn rank(&self, rank: usize, start: usize) -> Result {
        let most = self.limits.rank.min(MAX_RANK as u32);
        Limits::enforce(self.reporter.on(self.since(start)), "dimensions", rank as u64, "rank", most)
    }

    /// Takes a memref, vector, tensor or complex type, unless it is one that nothing lowers.
    fn shaped(&mut self, depth: u32) -> Result<Option<TypeData>> {
        let (start, keyword) = (self.at, utf8(self.word()));
        self.expect(b'<')?;
        let shape = if keyword == "complex" { Some(List::default()) } else { self.shape()? };
        let Some(shape) = shape else { return Ok(None) };
        let element = self.type_at(depth + 1)?;
        let data = match (keyword, self.ir.ty(element)) {
            ("complex", TypeData::Scalar(Scalar::Int(..) | Scalar::Float(_))) => TypeData::Complex(element),
            ("vector", TypeData::Scalar(_)) => TypeData::Vector { shape, element },
            ("tensor", TypeData::Scalar(_) | TypeData::Complex(_)) if self.peek() != b',' => {
                TypeData::Tensor { shape, element }
            }
            ("memref", TypeData::Scalar(_) | TypeData::Complex(_) | TypeData::Vector { .. }) => {
                let Some(memref) = self.layout_and_space(MemRef { shape, element, ..MemRef::default() })? else {
                    return Ok(None);
                };
                TypeData::MemRef(memref)
            }
            _ => return Ok(None),
        };
        self.expect(b'>')?;

        let (sizes, reporter) = (self.ir.ints.list(shape), self.reporter.on(self.since(start)));
        if keyword == "vector" {
            if sizes.iter().any(|&size| size <= 0) {
                return fail!(reporter, Invalid, "a vector's sizes must be static and positive");
            }
            self.within_limits(shape, start)?;
        }
        let scalars = sizes.iter().chain(self.ir.shape(element)).fold(1, |count, &size| times(count, size.max(1)));
        if !(0..=MOST_ELEMENTS).contains(&scalars) {
            return fail!(reporter, Limit, "the size of this type overflows: the limit is {} elements", MOST_ELEMENTS);
        }
        Ok(Some(data))
    }

    /// Takes what follows a memref's element, unless its layout is not strided.
    fn layout_and_space(&mut self, mut memref: MemRef) -> Result<Option<MemRef>> {
        let mut is_strided = true;
        while self.eat(b',') {
            self.attribute(&mut |p| {
                let start = p.at;
                memref.layout = match utf8(p.peek_word()) {
                    "strided" | "offset" => Some(p.strided()?),
                    "affine_map" => {
                        let map = p.affine_map()?;
                        p.has_rank(memref, map.dimensions, start)?;
                        if p.is_identity(map) {
                            None
                        } else {
                            p.strides_of(map)?.or_else(|| {
                                is_strided = false;
                                None
                            })
                        }
                    }
                    _ => return p.space().map(|space| memref.space = space),
                };
                memref.layout.map_or(Ok(()), |layout| p.has_rank(memref, layout.strides.len, start))
            })?;
        }
        Ok(is_strided.then_some(memref))
    }

    fn has_rank(&self, memref: MemRef, rank: u32, start: usize) -> Result {
        if memref.shape.len == rank {
            return Ok(());
        }
        fail!(
            self.reporter.on(self.since(start)),
            Invalid,
            "expected a layout of rank {}, found rank {}",
            memref.shape.len,
            rank
        )
    }

    /// Takes `strided<[…], offset: …>`, or the older `offset: …, strides: […]`.
    fn strided(&mut self) -> Result<Strided> {
        let size = |p: &mut Self| if p.eat(b'?') { Ok(DYNAMIC) } else { p.integer() };
        let offset = |p: &mut Self| p.expect_word("offset").and_then(|()| p.expect(b':')).and_then(|()| size(p));
        let (start, is_current, mut layout) =
            (self.at, self.eat_word("strided"), Strided { strides: List::default(), offset: 0 });
        if is_current {
            self.expect(b'<')?;
        } else {
            layout.offset = offset(self)?;
            self.follow(", strides :")?;
        }
        let mut strides = PerDimension::new();
        self.list(b'[', &mut |p| {
            let _ = strides.push(size(p)?);
            p.rank(strides.len() + usize::from(strides.is_full() && p.peek() == b','), start)
        })?;
        layout.strides = self.ir.ints.intern(&strides)?;
        if is_current {
            layout.offset = if self.eat(b',') { offset(self)? } else { 0 };
            self.expect(b'>')?;
        }
        Ok(layout)
    }

    fn space(&mut self) -> Result<Space> {
        let start = self.at;
        if self.peek().is_ascii_digit() {
            let number = self.small()?;
            self.skip_annotation()?;
            return Ok(if number == 0 { Space::Default } else { Space::Number(number) });
        }
        let space = if self.eat_word("#gpu.address_space") {
            let spaces = [Space::GpuGlobal, Space::GpuWorkgroup, Space::GpuPrivate];
            self.reporter
                .tolerate(self.enumerant("global workgroup private"))?
                .and_then(|n| spaces.get(n as usize).copied())
        } else if self.eat_spirv("storage_class") && self.eat(b'<') {
            self.storage_class().filter(|_| self.eat(b'>')).map(Space::Class)
        } else {
            None
        };
        if let Some(space) = space {
            return Ok(space);
        }
        self.seek(start);
        self.skip_attribute()?;
        self.ir.names.intern(self.text(self.since(start))).map(Space::Other)
    }

    pub fn storage_class(&mut self) -> Option<spirv::StorageClass> {
        let name = self.word();
        Space::CLASSES.iter().find(|(known, _)| known.as_bytes() == name).map(|&(_, class)| class)
    }

    fn matrix(&mut self) -> Result<TypeData> {
        use CooperativeMatrixUse::*;
        self.expect(b'<')?;
        let (start, shape, element) = (self.at, self.shape()?.unwrap_or_default(), self.type_at(DEEPEST)?);
        let (&[rows @ 1..=0xffff, columns @ 1..=0xffff], Some(_)) = (self.ir.ints.list(shape), element.scalar()) else {
            return fail!(
                self.reporter.on(self.since(start)),
                Invalid,
                "a matrix has two small static sizes, and scalar elements"
            );
        };
        self.expect(b',')?;
        let role = [MatrixAKHR, MatrixBKHR]
            .get(self.enumerant("AOp BOp COp")? as usize)
            .copied()
            .unwrap_or(MatrixAccumulatorKHR);
        self.expect(b'>')?;
        Ok(TypeData::Matrix { rows: rows as u32, columns: columns as u32, element, role })
    }

    fn function_type(&mut self) -> Result<TypeData> {
        let first = self.scratch.types.count();
        let mut push = |p: &mut Self| p.type_at(1).and_then(|ty| p.scratch.types.push(ty));
        self.list(b'(', &mut push)?;
        let inputs = self.intern_types(first)?;
        self.expect_word("->")?;
        if self.peek() == b'(' { self.list(b'(', &mut push) } else { push(self) }?;
        Ok(TypeData::Function { inputs, results: self.intern_types(first)? })
    }

    /// Moves the types from `first` on into the IR.
    pub fn intern_types(&mut self, first: u32) -> Result<List<Type>> {
        let list = self.ir.type_lists.intern(self.scratch.types.list(self.scratch.types.since(first)));
        self.scratch.types.truncate(first);
        list
    }

    pub fn push_type(&mut self) -> Result {
        let ty = self.ty()?;
        self.scratch.types.push(ty)
    }

    /// Takes the types after an arrow: one, or any number in parentheses.
    pub fn result_types(&mut self) -> Result {
        if self.peek() == b'(' { self.list(b'(', &mut Self::push_type) } else { self.push_type() }
    }

    /// Steps over the `: type` of an attribute, if it has one.
    pub fn skip_annotation(&mut self) -> Result {
        if self.eat(b':') { self.skip_type() } else { Ok(()) }
    }
}

fn scalar(word: &[u8]) -> Option<Scalar> {
    let (sign, digits) = match word {
        b"index" => return Some(Scalar::Index),
        [b'i', digits @ ..] => (Sign::Signless, digits),
        [b's', b'i', digits @ ..] => (Sign::Signed, digits),
        [b'u', b'i', digits @ ..] => (Sign::Unsigned, digits),
        [b'f' | b'b' | b't', ..] => {
            return FloatKind::ALL.iter().find(|kind| kind.name().as_bytes() == word).copied().map(Scalar::Float);
        }
        _ => return None,
    };
    let digit =
        |width: u32, byte: &u8| Some(width * 10 + char::from(*byte).to_digit(10)?).filter(|&width| width < 1 << 24);
    digits.iter().try_fold(0, digit).filter(|_| !digits.is_empty()).map(|width| Scalar::Int(width, sign))
}
