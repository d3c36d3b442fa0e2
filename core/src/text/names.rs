//! The names of values, blocks and aliases.

use super::lexer::Word;
use super::{Parser, suggest};
use crate::base::{Error, Failed, Heap, Pool, Result, Seed, Span, fail};
use crate::ir::{BlockId, OpId, Type, Value, Values};

#[derive(Clone, Copy, Default)]
pub(super) struct Definition {
    pub name: Word,
    /// What it stands for: so many values from this one, a block, a constant, a type, or so many bytes of source.
    pub first: u32,
    pub count: u32,
    /// The definition before it in its bucket.
    older: u32,
    hash: u32,
}

/// A hash table that is also a stack, so that a region's names go when it ends.
pub(crate) struct Table {
    definitions: Pool<Definition>,
    buckets: Pool<u32>,
    seed: Seed,
}

impl Table {
    pub fn is_broken(&self) -> bool {
        false
    }

    const NONE: u32 = u32::MAX;

    pub fn new(heap: Heap) -> Self {
        Self { definitions: Pool::new(heap), buckets: Pool::new(heap), seed: heap.seed() }
    }

    pub fn clear(&mut self) {
        self.definitions.clear();
        self.buckets.clear();
    }

    fn hash(&self, source: &[u8], name: Word) -> u32 {
        if name.is_short() {
            return self.seed.hash(&{ name.hash });
        }
        self.seed.hash(&source.get(name.span.start as usize..name.span.end as usize))
    }

    fn bucket(&self, hash: u32) -> u32 {
        hash & self.buckets.count().wrapping_sub(1)
    }

    pub(super) fn count(&self) -> u32 {
        self.definitions.count()
    }

    /// The latest definition of a name, unless it is among the first `floor`.
    #[cfg_attr(not(small), inline(always))]
    pub(super) fn find(&self, source: &[u8], name: Word, floor: u32) -> Option<&Definition> {
        self.find_from(*self.buckets.get(self.bucket(self.hash(source, name)) as usize)?, source, name, floor)
    }

    #[cfg_attr(not(small), inline(always))]
    fn find_from(&self, mut index: u32, source: &[u8], name: Word, floor: u32) -> Option<&Definition> {
        loop {
            let definition = self.definitions.get(index as usize).filter(|_| index >= floor)?;
            if { definition.name.hash } == { name.hash }
                && (name.is_short() || same_text(source, definition.name.span, name.span))
            {
                return Some(definition);
            }
            index = definition.older;
        }
    }

    /// Adds a definition, unless there is one from `floor` on, whose place it then gives.
    #[cfg_attr(not(small), inline(always))]
    fn insert(&mut self, source: &[u8], name: Word, first: u32, count: u32, floor: u32) -> Result<Option<Span>> {
        if self.count() >= self.buckets.count() / 2 {
            self.grow()?;
        }
        let hash = self.hash(source, name);
        let (bucket, index) = (self.bucket(hash), self.count());
        let older = self.buckets.at(bucket);
        if let Some(earlier) = self.find_from(older, source, name, floor) {
            return Ok(Some(earlier.name.span));
        }
        self.definitions.push(Definition { name, first, count, older, hash })?;
        self.buckets.set(bucket, index);
        Ok(None)
    }

    #[cold]
    fn grow(&mut self) -> Result {
        let size = self.buckets.len().saturating_mul(4).max(64);
        self.buckets.reserve(size - self.buckets.len())?;
        self.buckets.clear();
        self.buckets.resize(size, Self::NONE)?;
        for index in 0..self.count() {
            let definition = self.definitions.at(index);
            let bucket = self.bucket(definition.hash);
            self.definitions.set(index, Definition { older: self.buckets.at(bucket), ..definition });
            self.buckets.set(bucket, index);
        }
        Ok(())
    }

    /// Forgets all but the first `count` definitions.
    pub(super) fn truncate(&mut self, count: u32) {
        if count == 0 && self.count() > self.buckets.count() / 16 {
            self.buckets.fill(Self::NONE);
            self.definitions.clear();
        }
        while let Some(&last) = self.definitions.last().filter(|_| self.count() > count) {
            self.buckets.set(self.bucket(last.hash), last.older);
            self.definitions.pop();
        }
    }
}

#[cold]
#[inline(never)]
fn same_text(source: &[u8], a: Span, b: Span) -> bool {
    source.get(a.start as usize..a.end as usize) == source.get(b.start as usize..b.end as usize)
}

/// Whether the name of this length that `text` starts with is an alias, and not a dialect's type or attribute.
pub(super) fn is_alias(text: &[u8], len: usize) -> bool {
    text.iter().take(len).all(|&byte| byte != b'.') && text.get(len) != Some(&b'<')
}

/// A name that is about to stand for so many values.
#[derive(Clone, Copy, Default)]
pub(super) struct Binding {
    pub name: Word,
    pub count: u32,
}

/// A use of a value: `%name` or `%name#number`.
#[derive(Clone, Copy, Default)]
pub(super) struct Use {
    pub name: Word,
    pub number: u32,
}

/// A use that comes before its definition.
#[derive(Clone, Copy, Default)]
pub(super) struct Forward {
    used: Use,
    /// Its place in the IR's operands, which hold a stand-in until it is resolved.
    slot: u32,
    /// What the text says its type is, if it does.
    ty: Type,
}

/// One successor of a branch.
#[derive(Clone, Copy, Default)]
pub(super) struct Jump {
    pub branch: OpId,
    pub label: Word,
    /// How many operands go to it. Without a label, the number of its block within the region.
    pub number: u32,
}

/// Marks a stand-in operand, whose other bits number its [`Forward`].
const FORWARD: u32 = 1 << 31;

impl Parser<'_> {
    #[cfg_attr(not(small), inline(always))]
    pub fn value_use(&mut self) -> Result<Use> {
        let name = self.name(b'%')?;
        Ok(Use { name, number: if self.peek() == b'#' { self.result_number()? } else { 0 } })
    }

    fn result_number(&mut self) -> Result<u32> {
        if self.byte(self.at + 1).is_ascii_digit() && self.eat(b'#') { self.small() } else { Ok(0) }
    }

    pub fn operand(&mut self) -> Result {
        let used = self.value_use()?;
        self.add_operand(used)
    }

    /// Takes any number of operands between commas.
    pub fn operands(&mut self) -> Result {
        while self.peek() == b'%' {
            self.operand()?;
            let behind = self.behind;
            if !self.eat(b',') {
                break;
            } else if self.peek() != b'%' {
                self.resume(behind);
            }
        }
        Ok(())
    }

    /// Adds an operand, or a stand-in for one that is not defined yet.
    #[cfg_attr(not(small), inline(always))]
    pub fn add_operand(&mut self, used: Use) -> Result {
        let (value, stand_in) = (self.lookup(used)?, Value(FORWARD | self.scratch.forwards.count()));
        if value.is_none() {
            self.in_order = false;
            self.scratch.forwards.push(Forward { used, slot: self.ir.operands.count(), ty: Type::NONE })?;
        }
        self.ir.operands.push(value.unwrap_or(stand_in))
    }

    #[cfg_attr(not(small), inline(always))]
    fn lookup(&self, used: Use) -> Result<Option<Value>> {
        let Some(found) = self.scratch.locals.find(self.source, used.name, self.floor) else { return Ok(None) };
        if used.number < found.count {
            return Ok(Some(Value(found.first + used.number)));
        }
        let (reporter, name) = (self.reporter.on(used.name.span), self.text(used.name.span));
        let refusal =
            fail!(reporter, Invalid, "`{}` has no result #{}: it has {} in all", name, used.number, found.count);
        reporter.note(found.name.span, "defined here", &[]);
        refusal
    }

    /// Checks the operand in `slot` against the type that the text has just given for it, from `start` on.
    #[inline]
    pub fn operand_has_type(&mut self, slot: u32, ty: Type, start: usize) -> Result {
        let value = self.ir.operands.at(slot);
        if self.ir.type_of(value) == ty { Ok(()) } else { self.unless_forward(value, ty, start) }
    }

    #[cold]
    #[inline(never)]
    fn unless_forward(&mut self, value: Value, ty: Type, start: usize) -> Result {
        let place = self.since(start);
        if value == Value::NONE {
            return fail!(self.reporter.on(place), Invalid, "there is no operand for this type");
        }
        match self.scratch.forwards.get_mut((value.0 ^ FORWARD) as usize) {
            Some(forward) => {
                forward.ty = ty;
                Ok(())
            }
            None => Err(self.wrong_type(value, ty, place)),
        }
    }

    fn wrong_type(&self, value: Value, ty: Type, place: Span) -> Failed {
        let mut locals = self.scratch.locals.definitions.iter().skip(self.floor as usize);
        let defines = |local: &&Definition| {
            self.byte(local.name.span.start as usize) == b'%' && value.0.wrapping_sub(local.first) < local.count
        };
        let name = locals.find(defines).map_or(Span::NONE, |local| local.name.span);
        let (expected, found) = (self.ir.spell(ty), self.ir.spell(self.ir.type_of(value)));
        let error = self.reporter.on(place).fail(
            Error::Invalid,
            "`{}` is used as `{}`, but its type is `{}`",
            &[&self.text(name), &expected, &found],
        );
        self.reporter.note(name, "defined here", &[]);
        error
    }

    /// The type of the operand in `slot`, as far as it is known.
    pub fn operand_type(&self, slot: u32) -> Type {
        let value = self.ir.operands.at(slot);
        self.scratch.forwards.get((value.0 ^ FORWARD) as usize).map_or(self.ir.type_of(value), |forward| forward.ty)
    }

    /// Defines a value or a block. That is an error if it is among the names from `floor` on.
    #[cfg_attr(small, inline(never))]
    #[cfg_attr(not(small), inline(always))]
    pub fn define(&mut self, name: Word, first: u32, count: u32, floor: u32) -> Result {
        let earlier = self.scratch.locals.insert(self.source, name, first, count, floor)?;
        earlier.map_or(Ok(()), |earlier| Err(self.redefined(name.span, earlier)))
    }

    pub fn define_alias(&mut self, name: Word, first: u32, count: u32) -> Result {
        let earlier = self.scratch.aliases.insert(self.source, name, first, count, 0)?;
        earlier.map_or(Ok(()), |earlier| Err(self.redefined(name.span, earlier)))
    }

    #[cold]
    #[inline(never)]
    pub fn redefined(&self, name: Span, earlier: Span) -> Failed {
        let error = self.reporter.on(name).fail(Error::Invalid, "`{}` is defined twice", &[&self.text(name)]);
        self.reporter.note(earlier, "first defined here", &[]);
        error
    }

    /// Gives `values` the names that were pushed since there were `first` of them, if any were.
    #[inline]
    pub fn bind(&mut self, first: u32, values: Values) -> Result {
        let (mut index, mut named) = (first, 0u32);
        while let Some(&Binding { name, count }) = self.scratch.bindings.get(index as usize) {
            self.define(name, values.first.0.wrapping_add(named), count, self.floor)?;
            (index, named) = (index + 1, named.saturating_add(count));
        }
        if named != values.count && index != first {
            return self.misnamed(first, named, values.count);
        }
        self.scratch.bindings.truncate(first);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn misnamed(&self, first: u32, named: u32, values: u32) -> Result {
        let place = self.scratch.bindings.at(first).name.span;
        fail!(
            self.reporter.on(place),
            Invalid,
            "the names are for {} values, but the operation gives {}",
            named,
            values
        )
    }

    /// Resolves the forward uses from `first` on that the names in scope define. In the `end`, none may be left.
    pub fn resolve_forwards(&mut self, first: u32, end: bool) -> Result {
        for index in first..self.scratch.forwards.count() {
            let Forward { used, slot, ty } = self.scratch.forwards.at(index);
            if self.ir.operands.at(slot).0 != FORWARD | index {
                continue;
            }
            match self.lookup(used)? {
                Some(value) if ty == Type::NONE || ty == self.ir.type_of(value) => self.ir.operands.set(slot, value),
                Some(value) => return Err(self.wrong_type(value, ty, used.name.span)),
                None if end => return Err(self.undefined("value", used.name.span, &self.scratch.locals, self.floor)),
                None => {}
            }
        }
        Ok(())
    }

    /// Gives the branches from `first` on their successors, among the labels from `floor` on.
    pub fn resolve_jumps(&mut self, first: u32, floor: u32, entry: BlockId) -> Result {
        self.scratch.ints.clear();
        for index in first..self.scratch.jumps.count() {
            let Jump { branch, label, number: operands } = self.scratch.jumps.at(index);
            let Some(found) = self.scratch.locals.find(self.source, label, floor) else {
                return Err(self.undefined("block", label.span, &self.scratch.locals, floor));
            };
            let (reporter, arguments) =
                (self.reporter.on(label.span), self.ir.blocks.at(BlockId(found.first)).arguments.count);
            if found.first == entry.0 {
                return fail!(reporter, Invalid, "nothing can branch to the first block of a region");
            } else if operands != arguments {
                let refusal = fail!(
                    reporter,
                    Invalid,
                    "expected as many values as the block has arguments, {}, found {}",
                    arguments,
                    operands
                );
                reporter.note(found.name.span, "defined here", &[]);
                return refusal;
            }
            self.scratch.ints.push(found.first.into())?;
            if self.scratch.jumps.at(index + 1).branch != branch {
                self.ir.set_successors(branch, &self.scratch.ints)?;
                self.scratch.ints.clear();
            }
        }
        self.scratch.jumps.truncate(first);
        Ok(())
    }

    #[cold]
    pub fn undefined(&self, what: &str, span: Span, table: &Table, floor: u32) -> Failed {
        /// Only so many of the latest names are compared, so that a file of such faults is still read in linear time.
        const CANDIDATES: usize = 256;
        let name = self.text(span);
        let known = table.definitions.iter().skip(floor as usize).rev().take(CANDIDATES);
        let mut known = known.map(|known| self.text(known.name.span)).filter(|known| known.first() == name.first());
        let help = suggest::nearest(name, &mut known).map(suggest::Help::Meant).unwrap_or_default();
        self.reporter.on(span).fail(Error::Invalid, "there is no {} `{}`{}", &[&what, &name, &help])
    }

    /// Takes the name of an alias with this sigil, if one comes next.
    pub fn alias(&mut self, sigil: u8) -> Result<Option<Definition>> {
        if self.peek() != sigil || !is_alias(self.rest(), self.token().len() as usize) {
            return Ok(None);
        }
        let name = self.name(sigil)?;
        match self.scratch.aliases.find(self.source, name, 0) {
            Some(&definition) => Ok(Some(definition)),
            None => Err(self.undefined("alias", name.span, &self.scratch.aliases, 0)),
        }
    }

    /// Reads an attribute with `read`, from its definition if it is an alias.
    pub fn attribute(&mut self, read: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        let Some(alias) = self.alias(b'#')? else { return read(self) };
        let behind = self.behind;
        self.spend(alias.count, self.since(behind.saturating_sub(alias.name.span.len() as usize)))?;
        self.seek(alias.first as usize);
        read(self)?;
        self.resume(behind);
        Ok(())
    }
}
