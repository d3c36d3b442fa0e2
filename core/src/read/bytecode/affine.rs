//! Spells the binary affine maps and integer sets that MLIR has written since its version 23.

use super::cursor::Cursor;
use crate::base::{Buffer, Limits, Pool, Reporter, Result, Sink, write};

pub(super) struct AffineSpeller<'a, 's> {
    pub fields: Cursor<'s>,
    pub out: &'a mut Buffer,
    /// What follows each subexpression that is open: its operator, or its closing parenthesis.
    pub pending: &'a mut Pool<&'static str>,
    pub limits: &'a Limits,
    pub reporter: &'a Reporter,
}

impl AffineSpeller<'_, '_> {
    pub fn map(&mut self) -> Result {
        const IDENTITY: u64 = 0;
        const PERMUTATION: u64 = 1;
        const GENERAL: u64 = 3;
        let head = self.fields.varint()?;
        let (dimensions, form) = (head >> 2, head & 3);
        let symbols = if form == GENERAL { self.fields.varint()? } else { 0 };
        self.out.put(b"affine_map<");
        self.inputs(dimensions, symbols)?;
        self.out.put(b" -> (");
        let results = if form <= PERMUTATION { dimensions } else { self.fields.count()?.into() };
        for n in 0..results {
            self.separate(n);
            match form {
                IDENTITY => write(self.out, "d{}", &[&n]),
                GENERAL => self.expression()?,
                _ => write(self.out, "d{}", &[&self.fields.varint()?]),
            }
        }
        self.out.put(b")>");
        Ok(())
    }

    pub fn set(&mut self) -> Result {
        let (dimensions, symbols, count) = (self.fields.varint()?, self.fields.varint()?, self.fields.count()?);
        self.out.put(b"affine_set<");
        self.inputs(dimensions, symbols)?;
        self.out.put(b" : (");
        // After the expressions, a byte for each says whether it is an equality.
        let rest = self.fields.rest();
        for (n, &is_equality) in (0..count.into()).zip(rest.iter().skip(rest.len() - count as usize)) {
            self.separate(n);
            self.expression()?;
            self.out.put(if is_equality == 0 { b" >= 0" } else { b" == 0" });
        }
        self.out.put(b")>");
        self.fields.require(self.fields.rest().len() == count as usize, "an integer set is miscounted")
    }

    fn separate(&mut self, n: u64) {
        self.out.put(if n == 0 { b"" } else { b", " });
    }

    fn inputs(&mut self, dimensions: u64, symbols: u64) -> Result {
        let inputs = dimensions.saturating_add(symbols);
        Limits::enforce(self.reporter, "inputs of an affine map", inputs, "nesting", self.limits.nesting)?;
        for &(open, template, count, close) in &[(b"(", "d{}", dimensions, b")"), (b"[", "s{}", symbols, b"]")] {
            self.out.put(open);
            for n in 0..count {
                self.separate(n);
                write(self.out, template, &[&n]);
            }
            self.out.put(close);
        }
        Ok(())
    }

    /// Takes an expression in preorder.
    fn expression(&mut self) -> Result {
        const OPERATORS: [&str; 5] = [" + ", " * ", " mod ", " floordiv ", " ceildiv "];
        self.pending.clear();
        loop {
            match self.fields.index(3 + OPERATORS.len() as u32)? {
                0 => write(self.out, "d{}", &[&self.fields.varint()?]),
                1 => write(self.out, "s{}", &[&self.fields.varint()?]),
                2 => write(self.out, "{}", &[&self.fields.signed()?]),
                kind => {
                    self.out.put(b"(");
                    self.pending.push(")")?;
                    OPERATORS.get(kind as usize - 3).map_or(Ok(()), |operator| self.pending.push(operator))?;
                    continue;
                }
            }
            loop {
                let Some(text) = self.pending.pop() else { return Ok(()) };
                self.out.put(text.as_bytes());
                if text != ")" {
                    break;
                }
            }
        }
    }
}
