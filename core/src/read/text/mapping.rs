//! The attributes that share out the dimensions of a parallel loop.

use super::attribute::AttributeParser;
use crate::base::{List, Result, utf8};
use crate::ir::ops::{Axis, Level, Mapping};

impl AttributeParser<'_, '_> {
    /// Takes a list of mappings. A loop means the same without them, so a list with an unknown one gives nothing.
    pub fn mappings(&mut self) -> Result<Option<List<i64>>> {
        let (mut items, mut are_known) = (self.lexer.list(b'[')?, true);
        self.scratch.ints.clear();
        while self.lexer.next_item(&mut items)? {
            match self.through_alias(Self::mapping)? {
                Some(mapping) => self.scratch.ints.push(mapping.encode())?,
                None => are_known = false,
            }
        }
        (are_known && !self.scratch.ints.is_empty()).then(|| self.ir.ints.intern(&self.scratch.ints)).transpose()
    }

    /// Takes any attribute, and gives the mapping that it is.
    pub fn mapping(&mut self) -> Result<Option<Mapping>> {
        let start = self.lexer.position();
        let (name, _) = (utf8(self.lexer.take_token()), self.lexer.eat(b'<'));
        let mapping = match name.strip_prefix("#gpu.") {
            Some("loop_dim_map") => self.processor(),
            Some(level) => find(level, utf8(self.lexer.peek_word())),
            None => None,
        };
        self.lexer.restore(start);
        self.lexer.skip_attribute().map(|()| mapping)
    }

    /// The `map` and `bound` after it only say which processor takes which iteration, which changes no result.
    fn processor(&mut self) -> Option<Mapping> {
        let is_named = self.lexer.eat_word("processor") && self.lexer.eat(b'=');
        match utf8(self.lexer.peek_word()) {
            _ if !is_named => None,
            "sequential" => Some(Mapping::Sequential),
            name => {
                // `split_once` would link a panic.
                let underscore = name.bytes().position(|byte| byte == b'_')?;
                find(name.get(..underscore)?, name.get(underscore + 1..)?)
            }
        }
    }
}

fn find(level: &str, axis: &str) -> Option<Mapping> {
    let level = Level::ALL.into_iter().find(|known| known.name() == level)?;
    let axis = Axis::NAMES.iter().position(|&known| known == axis)?;
    Some(Mapping::To(level, Axis::from_number(axis as u8)))
}
