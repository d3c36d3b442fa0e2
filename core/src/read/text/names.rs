//! Tables of names whose definitions go out of scope in the reverse of their order.

use super::lexer::Lexer;
use super::suggest::{self, Help};
use crate::base::{Error, Failed, Heap, Index, Pool, Result, Span};

/// A name that the source has used.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// Where it first appears.
    name: Span,
    /// The innermost of its definitions that are in scope.
    definition: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Definition<T> {
    name: Span,
    meaning: T,
    entry: u32,
    /// The definition that the name has again when this one goes out of scope.
    shadowed: Option<u32>,
}

/// Entries are never removed, so leaving a scope costs no hashing.
pub(super) struct NameTable<T: Copy> {
    entries: Pool<Entry>,
    by_name: Index,
    /// Those that are in scope, outermost first.
    definitions: Pool<Definition<T>>,
}

impl<T: Copy + Default> NameTable<T> {
    pub fn new(heap: Heap) -> Self {
        Self { entries: Pool::new(heap), by_name: Index::new(heap), definitions: Pool::new(heap) }
    }

    pub fn is_broken(&self) -> bool {
        self.entries.is_broken() || self.definitions.is_broken()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.by_name.clear();
        self.definitions.clear();
    }

    /// Marks the start of a scope, for [`NameTable::leave`].
    pub fn mark(&self) -> u32 {
        self.definitions.count()
    }

    /// Forgets the definitions since a mark.
    pub fn leave(&mut self, mark: u32) {
        for definition in self.definitions.list(self.definitions.since(mark)).iter().rev() {
            self.entries.set(definition.entry, Entry { name: definition.name, definition: definition.shadowed });
        }
        self.definitions.truncate(mark);
    }

    /// What a name stands for and where it was defined, if that was since the mark.
    pub fn find(&self, lexer: &Lexer, name: Span, mark: u32) -> Option<(T, Span)> {
        let entry = find_entry(&self.by_name, &self.entries, lexer, name).ok()?;
        let definition = self.definitions.at(self.entries.at(entry).definition.filter(|&index| index >= mark)?);
        Some((definition.meaning, definition.name))
    }

    /// Defines a name. It may hide a definition from before the mark, but not a later one.
    pub fn define(&mut self, lexer: &Lexer, name: Span, meaning: T, mark: u32) -> Result {
        let entry = find_entry(&self.by_name, &self.entries, lexer, name).or_else(|hash| {
            self.entries.push(Entry { name, definition: None })?;
            self.by_name.insert(hash, self.entries.count() - 1).map(|()| self.entries.count() - 1)
        })?;
        let shadowed = self.entries.at(entry).definition;
        if let Some(earlier) = shadowed.filter(|&index| index >= mark) {
            return Err(redefined(lexer, name, self.definitions.at(earlier).name));
        }
        self.definitions.push(Definition { name, meaning, entry, shadowed })?;
        self.entries.set(entry, Entry { name, definition: Some(self.mark() - 1) });
        Ok(())
    }

    /// Where the name in scope was defined whose meaning `matches`.
    pub fn name_of(&self, matches: impl Fn(T) -> bool) -> Option<Span> {
        self.definitions.iter().find(|definition| matches(definition.meaning)).map(|definition| definition.name)
    }

    /// Refuses a name that has no definition since the mark, and suggests one that has.
    #[cold]
    pub fn undefined(&self, lexer: &Lexer, what: &str, name: Span, mark: u32) -> Failed {
        let known = self.definitions.list(self.definitions.since(mark)).iter().rev();
        undefined(lexer, what, name, &mut known.map(|known| known.name))
    }
}

/// The entry of a name, or else the hash to file it under.
fn find_entry(by_name: &Index, entries: &Pool<Entry>, lexer: &Lexer, name: Span) -> Result<u32, u32> {
    let text = lexer.text(name);
    let hash = by_name.hash(text);
    by_name.find(hash, |entry| lexer.text(entries.at(entry).name) == text).ok_or(hash)
}

fn undefined(lexer: &Lexer, what: &str, span: Span, latest_first: &mut dyn Iterator<Item = Span>) -> Failed {
    /// Only so many names are compared, so that a file full of such faults is still read in linear time.
    const CANDIDATES: usize = 256;
    let name = lexer.text(span);
    let mut known =
        latest_first.take(CANDIDATES).map(|known| lexer.text(known)).filter(|known| known.first() == name.first());
    let help = suggest::nearest(name, &mut known).map_or(Help::None, Help::Meant);
    lexer.reporter.on(span).fail(Error::Invalid, "there is no {} `{}`{}", &[&what, &name, &help])
}

#[cold]
pub(super) fn redefined(lexer: &Lexer, name: Span, earlier: Span) -> Failed {
    let error = lexer.reporter.on(name).fail(Error::Invalid, "`{}` is defined twice", &[&lexer.text(name)]);
    lexer.reporter.note(earlier, "first defined here", &[]);
    error
}
