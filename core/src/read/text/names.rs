//! Tables of names whose definitions go out of scope in the reverse of their order.

use super::lexer::Lexer;
use super::suggest::{self, Help};
use crate::base::{Error, Failed, Heap, Index, Pool, Result, Span, pools, same_text};

/// A name that the source has used.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// Where it was last defined.
    name: Span,
    /// The position of that definition, which another has taken if it has gone out of scope.
    definition: u32,
}

pools! {
    /// The part of a [`NameTable`] that is the same for all meanings. Entries are never removed, so leaving a scope takes
    /// no time for each of its names.
    struct Names {
        entries: Pool<Entry>,
        by_name: Index,
        /// The entry of each definition that is in scope, outermost first.
        definitions: Pool<u32>,
        /// The position of each definition that hides an outer one, with the entry as it was before.
        hidden: Pool<(u32, Entry)>,
    }
}

impl Names {
    fn leave(&mut self, mark: u32) {
        while let Some(&(position, outer)) = self.hidden.last().filter(|hidden| hidden.0 >= mark) {
            self.entries.set(self.definitions.at(position), outer);
            self.hidden.pop();
        }
        self.definitions.truncate(mark);
    }

    /// The number of a name's entry, or else the hash to file it under.
    fn number_of(&self, lexer: &Lexer, name: Span) -> Result<u32, u32> {
        let text = lexer.text(name);
        let hash = self.by_name.hash_text(text);
        self.by_name.candidates(hash).find(|&n| same_text(lexer.text(self.entries.at(n).name), text)).ok_or(hash)
    }

    fn in_scope(&self, number: u32) -> Option<&Entry> {
        let entry = self.entries.get(number as usize)?;
        (*self.definitions.get(entry.definition as usize)? == number).then_some(entry)
    }

    fn find(&self, lexer: &Lexer, name: Span, mark: u32) -> Option<&Entry> {
        self.in_scope(self.number_of(lexer, name).ok()?).filter(|entry| entry.definition >= mark)
    }

    fn define(&mut self, lexer: &Lexer, name: Span, mark: u32) -> Result {
        let new = Entry { name, definition: self.definitions.count() };
        let number = match self.number_of(lexer, name) {
            Ok(number) => {
                match self.in_scope(number) {
                    Some(earlier) if earlier.definition >= mark => return Err(redefined(lexer, name, earlier.name)),
                    Some(&outer) => self.hidden.push((new.definition, outer))?,
                    None => {}
                }
                self.entries.set(number, new);
                number
            }
            Err(hash) => {
                let number = self.entries.count();
                self.entries.push(new)?;
                self.by_name.insert(hash, number).map(|()| number)?
            }
        };
        self.definitions.push(number)
    }

    #[cold]
    fn undefined(&self, lexer: &Lexer, what: &str, name: Span, mark: u32) -> Failed {
        let known = self.definitions.list(self.definitions.since(mark)).iter().rev();
        undefined(lexer, what, name, &mut known.map(|&number| self.entries.at(number).name))
    }
}

pub(super) struct NameTable<T: Copy> {
    names: Names,
    /// One for each definition that is in scope.
    meanings: Pool<T>,
}

impl<T: Copy> NameTable<T> {
    pub fn new(heap: Heap) -> Self {
        Self { names: Names::new(heap), meanings: Pool::new(heap) }
    }

    pub fn is_broken(&self) -> bool {
        self.names.is_broken()
    }

    pub fn clear(&mut self) {
        self.names.clear();
        self.meanings.clear();
    }

    /// Marks the start of a scope, for [`NameTable::leave`].
    pub fn mark(&self) -> u32 {
        self.meanings.count()
    }

    /// Forgets the definitions since a mark.
    pub fn leave(&mut self, mark: u32) {
        self.names.leave(mark);
        self.meanings.truncate(mark);
    }

    /// What a name stands for and where it was defined, if that was since the mark.
    pub fn find(&self, lexer: &Lexer, name: Span, mark: u32) -> Option<(T, Span)> {
        let entry = self.names.find(lexer, name, mark)?;
        Some((*self.meanings.get(entry.definition as usize)?, entry.name))
    }

    /// Defines a name. It may hide a definition from before the mark, but not a later one.
    pub fn define(&mut self, lexer: &Lexer, name: Span, meaning: T, mark: u32) -> Result {
        self.names.define(lexer, name, mark)?;
        self.meanings.push(meaning)
    }

    /// Refuses a name that has no definition since the mark, and suggests one that has.
    pub fn undefined(&self, lexer: &Lexer, what: &str, name: Span, mark: u32) -> Failed {
        self.names.undefined(lexer, what, name, mark)
    }
}

/// Refuses a name, and suggests one of those in scope.
pub(super) fn undefined(lexer: &Lexer, what: &str, span: Span, latest_first: &mut dyn Iterator<Item = Span>) -> Failed {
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
