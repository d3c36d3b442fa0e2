//! Types. One that nothing lowers is stepped over and kept as its spelling, so none nests deeply.

use super::affine::{self, AffineParser};
use super::aliases::Aliases;
use super::lexer::Lexer;
use crate::base::{List, Pool, Result, fail, pools, same_text, utf8};
use crate::ir::affine::Linear;
use crate::ir::ops::attributes::{EnumDef, EnumStorage};
use crate::ir::{DYNAMIC, FloatKind, Ir, MemRef, Scalar, Sign, Space, Strided, Type, TypeData, check_rank};
use spirv::{CooperativeMatrixUse, StorageClass};

/// A function type may hold a memref, which may hold a vector, which holds a scalar.
const DEEPEST: u32 = 3;

const ADDRESS_SPACES: EnumDef = EnumDef {
    cases: &[("global", 1), ("workgroup", 2), ("private", 3)],
    storage: EnumStorage::Dialect("#gpu.address_space<"),
};

/// A type that has an element type between angle brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    MemRef,
    Vector,
    Tensor,
    Complex,
}

impl Container {
    fn named(word: &[u8]) -> Option<Self> {
        const ALL: &[(&str, Container)] = &[
            ("memref", Container::MemRef),
            ("vector", Container::Vector),
            ("tensor", Container::Tensor),
            ("complex", Container::Complex),
        ];
        ALL.iter().find(|(name, _)| same_text(name.as_bytes(), word)).map(|&(_, container)| container)
    }
}

pools! {
    pub(super) struct Scratch {
        pub affine: affine::Scratch,
        /// A shape or strides.
        sizes: Pool<i64>,
        /// The inputs or results of a function type.
        types: Pool<Type>,
        linear: Pool<Linear>,
    }
}

pub(super) struct TypeParser<'a, 's> {
    pub lexer: &'a mut Lexer<'s>,
    pub aliases: &'a Aliases,
    pub ir: &'a mut Ir,
    pub scratch: &'a mut Scratch,
}

impl<'s> TypeParser<'_, 's> {
    pub fn affine(&mut self) -> AffineParser<'_, 's> {
        AffineParser { lexer: self.lexer, ir: self.ir, scratch: &mut self.scratch.affine }
    }

    pub fn ty(&mut self) -> Result<Type> {
        self.type_at(0)
    }

    fn type_at(&mut self, depth: u32) -> Result<Type> {
        let word = self.lexer.peek_word();
        let Some(scalar) = scalar(word) else { return self.compound(word, depth) };
        self.lexer.advance(word.len());
        Ok(Type::of(scalar))
    }

    /// Takes a type that is no scalar. It starts with `word`, which may be empty.
    fn compound(&mut self, word: &[u8], depth: u32) -> Result<Type> {
        if let Some(ty) = self.aliases.ty(self.lexer)? {
            return Ok(ty);
        }
        let (start, position) = (self.lexer.offset(), self.lexer.position());
        let data = match (Container::named(word), self.lexer.peek()) {
            (Some(container), _) if depth < DEEPEST => {
                self.lexer.advance(word.len());
                self.shaped(container, depth)?
            }
            (_, b'!') if depth < DEEPEST && self.lexer.eat_word("!gpu.mma_matrix") => Some(self.matrix()?),
            (_, b'(') if depth == 0 => Some(self.function_type()?),
            (Some(_), _) | (_, b'!' | b'(') => None,
            _ if matches!(utf8(word), "tuple" | "none") => None,
            _ => return Err(self.lexer.expected(&"a type")),
        };
        if let Some(data) = data {
            return self.ir.checked_type(data, self.lexer.limits, self.lexer.report_since(start));
        }
        self.lexer.restore(position);
        self.lexer.skip_type()?;
        let spelling = self.ir.names.intern(self.lexer.text(self.lexer.since(start)))?;
        self.ir.intern_type(TypeData::Opaque(spelling))
    }

    /// Takes sizes, each with the `x` after it, unless the shape is unranked or scalable.
    fn shape(&mut self) -> Result<Option<List<i64>>> {
        let start = self.lexer.offset();
        self.scratch.sizes.clear();
        loop {
            let size = match self.lexer.peek() {
                b'*' | b'[' => return Ok(None),
                b'0'..=b'9' => i64::try_from(self.lexer.digits(false)?).or_else(|_| self.lexer.out_of_range(start))?,
                _ if self.lexer.eat(b'?') => DYNAMIC,
                _ => return self.ir.ints.intern(&self.scratch.sizes).map(Some),
            };
            self.lexer.expect(b'x')?;
            self.push_size(size, start)?;
        }
    }

    fn push_size(&mut self, size: i64, start: u32) -> Result {
        check_rank(self.scratch.sizes.len() + 1, self.lexer.limits, self.lexer.report_since(start))?;
        self.scratch.sizes.push(size)
    }

    /// Takes the rest of a memref, vector, tensor or complex type, unless it is one that nothing lowers.
    fn shaped(&mut self, container: Container, depth: u32) -> Result<Option<TypeData>> {
        self.lexer.expect(b'<')?;
        let shape = if container == Container::Complex { Some(List::default()) } else { self.shape()? };
        let Some(shape) = shape else { return Ok(None) };
        let element = self.type_at(depth + 1)?;
        let data = match (container, self.ir.ty(element)) {
            (Container::Complex, TypeData::Scalar(Scalar::Int(..) | Scalar::Float(_))) => {
                Some(TypeData::Complex(element))
            }
            (Container::Vector, TypeData::Scalar(_)) => Some(TypeData::Vector { shape, element }),
            (Container::Tensor, TypeData::Scalar(_) | TypeData::Complex(_)) if self.lexer.peek() != b',' => {
                Some(TypeData::Tensor { shape, element })
            }
            (Container::MemRef, TypeData::Scalar(_) | TypeData::Complex(_) | TypeData::Vector { .. }) => {
                self.layout_and_space(MemRef { shape, element, ..MemRef::default() })?.map(TypeData::MemRef)
            }
            _ => None,
        };
        if data.is_some() { self.lexer.expect(b'>').map(|()| data) } else { Ok(None) }
    }

    /// Takes what follows a memref's element, unless its layout is not strided.
    fn layout_and_space(&mut self, mut memref: MemRef) -> Result<Option<MemRef>> {
        let mut is_strided = true;
        while self.lexer.eat(b',') {
            let after = self.aliases.enter(self.lexer)?;
            let start = self.lexer.offset();
            match utf8(self.lexer.peek_word()) {
                "strided" | "offset" => {
                    let layout = self.strided()?;
                    self.check_layout_rank(&memref, layout.strides.len, start)?;
                    memref.layout = Some(layout);
                }
                "affine_map" => {
                    let map = self.affine().map()?;
                    self.check_layout_rank(&memref, map.dimensions, start)?;
                    if !self.ir.is_identity(map) {
                        memref.layout = self.ir.strides_of(map, &mut self.scratch.linear, self.lexer.reporter)?;
                        is_strided &= memref.layout.is_some();
                    }
                }
                _ => memref.space = self.space()?,
            }
            self.aliases.leave(self.lexer, after);
        }
        Ok(is_strided.then_some(memref))
    }

    fn check_layout_rank(&self, memref: &MemRef, rank: u32, start: u32) -> Result {
        if memref.shape.len == rank {
            return Ok(());
        }
        fail!(
            self.lexer.report_since(start),
            Invalid,
            "expected a layout of rank {}, found rank {}",
            memref.shape.len,
            rank
        )
    }

    /// Takes `strided<[…], offset: …>`, or the older `offset: …, strides: […]`.
    fn strided(&mut self) -> Result<Strided> {
        if !self.lexer.eat_word("strided") {
            let offset = self.offset()?;
            self.lexer.expect_words(&[",", "strides", ":"])?;
            return Ok(Strided { strides: self.strides()?, offset });
        }
        self.lexer.expect(b'<')?;
        let strides = self.strides()?;
        let offset = if self.lexer.eat(b',') { self.offset()? } else { 0 };
        self.lexer.expect(b'>').map(|()| Strided { strides, offset })
    }

    fn offset(&mut self) -> Result<i64> {
        self.lexer.expect_words(&["offset", ":"])?;
        self.size()
    }

    fn size(&mut self) -> Result<i64> {
        if self.lexer.eat(b'?') { Ok(DYNAMIC) } else { self.lexer.integer() }
    }

    fn strides(&mut self) -> Result<List<i64>> {
        let (start, mut items) = (self.lexer.offset(), self.lexer.list(b'[')?);
        self.scratch.sizes.clear();
        while self.lexer.next_item(&mut items)? {
            self.size().and_then(|stride| self.push_size(stride, start))?;
        }
        self.ir.ints.intern(&self.scratch.sizes)
    }

    fn space(&mut self) -> Result<Space> {
        let start = self.lexer.offset();
        match memory_space(self.lexer)? {
            Some(space) => Ok(space),
            None => self.ir.names.intern(self.lexer.text(self.lexer.since(start))).map(Space::Other),
        }
    }

    /// Takes what follows `!gpu.mma_matrix`.
    fn matrix(&mut self) -> Result<TypeData> {
        self.lexer.expect(b'<')?;
        let (start, shape, element) = (self.lexer.offset(), self.shape()?, self.type_at(DEEPEST)?);
        let sizes = shape.map(|shape| self.ir.ints.list(shape));
        let (Some(&[rows @ 1..=0xffff, columns @ 1..=0xffff]), Some(_)) = (sizes, element.scalar()) else {
            return fail!(
                self.lexer.report_since(start),
                Invalid,
                "a matrix has two small static sizes, and scalar elements"
            );
        };
        self.lexer.expect(b',')?;
        let position = self.lexer.position();
        let role = match utf8(self.lexer.word_or_string("a matrix's role")?) {
            "AOp" => CooperativeMatrixUse::MatrixAKHR,
            "BOp" => CooperativeMatrixUse::MatrixBKHR,
            "COp" => CooperativeMatrixUse::MatrixAccumulatorKHR,
            _ => {
                self.lexer.restore(position);
                return Err(self.lexer.expected(&"one of `AOp BOp COp`"));
            }
        };
        self.lexer.expect(b'>').map(|()| TypeData::Matrix { rows: rows as u32, columns: columns as u32, element, role })
    }

    fn function_type(&mut self) -> Result<TypeData> {
        let inputs = self.type_list()?;
        self.lexer.expect_word("->")?;
        Ok(TypeData::Function { inputs, results: self.type_list()? })
    }

    /// Takes one type, or any number in parentheses.
    fn type_list(&mut self) -> Result<List<Type>> {
        self.scratch.types.clear();
        if self.lexer.peek() == b'(' {
            let mut items = self.lexer.list(b'(')?;
            while self.lexer.next_item(&mut items)? {
                self.type_at(1).and_then(|ty| self.scratch.types.push(ty))?;
            }
        } else {
            self.type_at(1).and_then(|ty| self.scratch.types.push(ty))?;
        }
        self.ir.type_lists.intern(&self.scratch.types)
    }
}

/// Takes an attribute as a memref's memory space, and gives that unless it is one that means nothing here.
pub(crate) fn memory_space(lexer: &mut Lexer) -> Result<Option<Space>> {
    let start = lexer.position();
    let space = if lexer.peek().is_ascii_digit() {
        let number = lexer.integer_u32()?;
        lexer.skip_annotation()?;
        Some(if number == 0 { Space::Default } else { Space::Number(number) })
    } else if lexer.eat_word("#gpu.address_space") {
        lexer.reporter.tolerate(lexer.enumerant(&ADDRESS_SPACES))?.map(|space| match space.number {
            1 => Space::GpuGlobal,
            2 => Space::GpuWorkgroup,
            _ => Space::GpuPrivate,
        })
    } else if lexer.eat_spirv("storage_class") && lexer.eat(b'<') {
        storage_class(lexer.word()).filter(|_| lexer.eat(b'>')).map(Space::Class)
    } else {
        None
    };
    if space.is_none() {
        lexer.restore(start);
        lexer.skip_attribute()?;
    }
    Ok(space)
}

pub(super) fn storage_class(name: &[u8]) -> Option<StorageClass> {
    Space::CLASSES.iter().find(|(known, _)| known.as_bytes() == name).map(|&(_, class)| class)
}

fn scalar(word: &[u8]) -> Option<Scalar> {
    let (sign, digits) = match word {
        b"index" => return Some(Scalar::Index),
        [b'i', digits @ ..] => (Sign::Signless, digits),
        [b's', b'i', digits @ ..] => (Sign::Signed, digits),
        [b'u', b'i', digits @ ..] => (Sign::Unsigned, digits),
        [b'f' | b'b' | b't', ..] => return FloatKind::from_name(word).map(Scalar::Float),
        _ => return None,
    };
    let digit =
        |width: u32, byte: &u8| Some(width * 10 + char::from(*byte).to_digit(10)?).filter(|&width| width < 1 << 24);
    digits.iter().try_fold(0, digit).filter(|_| !digits.is_empty()).map(|width| Scalar::Int(width, sign))
}
