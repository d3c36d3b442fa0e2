//! A short cut for the commonest operations, spaced as MLIR prints them and without optional attributes.
//!
//! It refuses nothing. At the first surprise it leaves the operation to [`Parser::operation`], which reads them all.

use super::lexer::{Word, rough_word};
use super::{Parser, spelling};
use crate::base::{Result, Span};
use crate::ir::{Attr, Form, Key, NamedAttr, OpKind, Scalar, Sign, Type, Value};

/// How far a [`Line`] looks ahead.
const AHEAD: usize = 32;

/// A cursor in the next few hundred bytes. Its offset is a byte, so that no access needs checking.
#[derive(Clone, Copy)]
struct Line<'p> {
    bytes: &'p [u8; 256 + AHEAD],
    offset: u8,
}

impl<'p> Line<'p> {
    #[inline]
    fn ahead(self) -> &'p [u8; AHEAD] {
        self.bytes.get(self.offset.into()..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; AHEAD])
    }

    #[inline]
    fn skip(&mut self, len: usize) -> Option<()> {
        u8::try_from(usize::from(self.offset) + len).ok().map(|offset| self.offset = offset)
    }

    #[inline]
    fn eat(&mut self, text: &str) -> Option<()> {
        if self.ahead().starts_with(text.as_bytes()) { self.skip(text.len()) } else { None }
    }

    /// Takes up to 18 decimal digits.
    #[cfg_attr(not(small), inline(always))]
    fn natural(&mut self) -> Option<u64> {
        let (mut value, mut len) = (0, 0);
        for digit in self.ahead().iter().take(18).map(|byte| byte.wrapping_sub(b'0')).take_while(|&digit| digit < 10) {
            (value, len) = (value * 10 + u64::from(digit), len + 1);
        }
        self.skip(len).filter(|()| len > 0).map(|()| value)
    }
}

/// What follows an operation's name, but for its operands, which go straight to the IR.
#[derive(Clone, Copy, Default)]
struct Tail {
    /// `NONE` if there is no result.
    result: Type,
    attribute: Option<NamedAttr>,
}

impl Parser<'_> {
    /// Takes an operation if it is plain, and says whether it was.
    #[inline(never)]
    pub fn plain_operation(&mut self) -> Result<bool> {
        let (start, behind, first_operand) = (self.at, self.behind, self.ir.operands.count());
        let Some((name, kind, span, tail)) = self.plain() else {
            self.ir.operands.truncate(first_operand);
            self.move_to(start);
            self.behind = behind;
            return Ok(false);
        };
        self.last_op = self.ir.ops.next();
        let result = Some(tail.result).filter(|_| name.is_some());
        let results = self.ir.add_leaf(kind, span, first_operand, result.as_slice(), tail.attribute.as_slice())?;
        if let Some(name) = name {
            self.define(name, results.first.0, 1, self.floor)?;
        }
        if self.peek() == b'l' { self.skip_location().map(|()| true) } else { Ok(true) }
    }

    /// Takes a whole plain operation, and gives its result's name, its kind and the place of its name.
    #[inline]
    fn plain(&mut self) -> Option<(Option<Word>, OpKind, Span, Tail)> {
        let line = &mut Line { bytes: self.rest().first_chunk()?, offset: 0 };
        let name = self.plain_name(line);
        if name.is_some() {
            line.eat(" = ")?;
        }
        let (start, word) = (self.at as u32 + u32::from(line.offset), rough_word(line.ahead()));
        let kind = spelling::current(word)?;
        line.skip(word.len())?;
        let tail = self.plain_tail(kind, line)?;
        if name.is_none() != (tail.result == Type::NONE) || !matches!(line.ahead(), [b'\n' | b' ', ..]) {
            return None;
        }
        self.advance(line.offset.into());
        self.has_ended(kind).then_some((name, kind, Span { start, end: start + word.len() as u32 }, tail))
    }

    #[inline]
    fn plain_tail(&mut self, kind: OpKind, line: &mut Line) -> Option<Tail> {
        let number = |key, number| Some(NamedAttr { key, value: Attr::small(number)? });
        let mut tail = Tail::default();
        if matches!(kind, OpKind::Barrier | OpKind::GpuReturn) {
            return Some(tail);
        }
        line.eat(" ")?;
        match (kind, kind.row().form) {
            (_, Form::Axis) => {
                let &[axis @ b'x'..=b'z', ..] = line.ahead() else { return None };
                line.skip(1)?;
                return Some(Tail {
                    result: Type::INDEX,
                    attribute: Some(number(Key::Dimension, (axis - b'x').into())?),
                });
            }
            (OpKind::Constant, _) => {
                let (value, ty) = (line.natural()?, self.plain_type(line, " : ")?);
                // A literal that reaches the sign bit is for the long way to accept or refuse.
                let is_integer = matches!(ty.scalar(), Some(Scalar::Index | Scalar::Int(..=64, Sign::Signless)));
                (is_integer && u64::BITS - value.leading_zeros() < ty.bits(64)).then_some(())?;
                return Some(Tail { result: ty, attribute: Some(number(Key::Value, value)?) });
            }
            (OpKind::Store, _) => self.plain_operand(line).and_then(|_| line.eat(", "))?,
            (OpKind::Load | OpKind::Yield, _) | (_, Form::Same(_) | Form::Cast(_)) => {}
            _ => return None,
        }
        let ty = self.plain_operand(line)?;
        match (kind, kind.row().form) {
            (_, Form::Same(_)) => {
                while line.eat(", ").is_some() {
                    self.plain_operand(line).filter(|&other| other == ty)?;
                }
                tail.result = ty;
            }
            (OpKind::Load | OpKind::Store, _) => {
                line.eat("[")?;
                while self.plain_operand(line).map(|_| line.eat(", "))?.is_some() {}
                line.eat("]")?;
                if kind == OpKind::Load {
                    tail.result = self.ir.element(ty);
                }
            }
            _ => {}
        }
        self.plain_type(line, " : ").filter(|&written| written == ty)?;
        if let Form::Cast(_) = kind.row().form {
            tail.result = self.plain_type(line, " to ")?;
        }
        Some(tail)
    }

    /// Takes a value's name, if it ends within sight.
    #[cfg_attr(not(small), inline(always))]
    fn plain_name(&self, line: &mut Line) -> Option<Word> {
        let [b'%', ..] = line.ahead() else { return None };
        let (name, len) = Word::name(line.ahead(), self.at + usize::from(line.offset));
        (2..AHEAD).contains(&len).then(|| line.skip(len))?.map(|()| name)
    }

    /// Takes an operand, and gives its type.
    #[cfg_attr(not(small), inline(always))]
    fn plain_operand(&mut self, line: &mut Line) -> Option<Type> {
        let name = self.plain_name(line)?;
        let value =
            Value(self.scratch.locals.find(self.source, name, self.floor).filter(|found| found.count > 0)?.first);
        self.ir.operands.push(value).ok().map(|()| self.ir.type_of(value))
    }

    #[cfg_attr(not(small), inline(always))]
    fn plain_type(&self, line: &mut Line, separator: &str) -> Option<Type> {
        line.eat(separator)?;
        let (ty, len) = self.familiar_type(line.bytes.get(line.offset.into()..)?)?;
        line.skip(len as usize).map(|()| ty)
    }

    /// Whether the next token, which may be on another line, is sure to be no operand or attribute of the operation.
    #[cfg_attr(not(small), inline(always))]
    fn has_ended(&self, kind: OpKind) -> bool {
        match self.peek() {
            b'%' => kind != OpKind::GpuReturn,
            b'}' | b'l' => true,
            _ => self.rest().iter().find(|byte| !byte.is_ascii_lowercase()) == Some(&b'.'),
        }
    }
}
