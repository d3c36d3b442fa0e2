//! Tables of names whose definitions go out of scope in the reverse of their order.

use super::lexer::Lexer;
use super::suggest::{self, Help};

use crate::base::{Error, Failed, Heap, Index, Pool, Result, Span, same_text};

/// A name that the source has used.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// Where it was last defined.
    name: Span,
    /// The position of that definition, which another has taken if it has gone out of scope.
    definition: u32,
}

#[derive(Clone, Copy, Default)]
struct Definition<T> {
    entry: u32,
    meaning: T,
}

/// Entries are never removed, so leaving a scope takes no time for each of its names.
pub(super) struct NameTable<T: Copy> {
    entries: Pool<Entry>,
    by_name: Index,
    /// Those that are in scope, outermost first.
    definitions: Pool<Definition<T>>,
    /// The position of each definition that hides an outer one, with the entry as it was before.
    hidden: Pool<(u32, Entry)>,
}

impl<T: Copy + Default> NameTable<T> {
    pub fn new(heap: Heap) -> Self {
        let (entries, definitions, hidden) = (Pool::new(heap), Pool::new(heap), Pool::new(heap));
        Self { entries, by_name: Index::new(heap), definitions, hidden }
    }

    pub fn is_broken(&self) -> bool {
        self.entries.is_broken() || self.definitions.is_broken()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.by_name.clear();
        self.definitions.clear();
        self.hidden.clear();
    }

    /// Marks the start of a scope, for [`NameTable::leave`].
    pub fn mark(&self) -> u32 {
        self.definitions.count()
    }

    /// Forgets the definitions since a mark.
    pub fn leave(&mut self, mark: u32) {
        while let Some(&(position, outer)) = self.hidden.last().filter(|hidden| hidden.0 >= mark) {
            self.entries.set(self.definitions.at(position).entry, outer);
            self.hidden.pop();
        }
        self.definitions.truncate(mark);
    }

    /// What a name stands for and where it was defined, if that was since the mark.
    pub fn find(&self, lexer: &Lexer, name: Span, mark: u32) -> Option<(T, Span)> {
        let (entry, meaning) = self.in_scope(find_entry(&self.by_name, &self.entries, lexer, name).ok()?)?;
        (entry.definition >= mark).then_some((meaning, entry.name))
    }

    fn in_scope(&self, number: u32) -> Option<(Entry, T)> {
        let entry = *self.entries.get(number as usize)?;
        let definition = self.definitions.get(entry.definition as usize)?;
        (definition.entry == number).then_some((entry, definition.meaning))
    }

    /// Defines a name. It may hide a definition from before the mark, but not a later one.
    pub fn define(&mut self, lexer: &Lexer, name: Span, meaning: T, mark: u32) -> Result {
        let new = Entry { name, definition: self.mark() };
        let entry = match find_entry(&self.by_name, &self.entries, lexer, name) {
            Ok(entry) => {
                match self.in_scope(entry) {
                    Some((earlier, _)) if earlier.definition >= mark => {
                        return Err(redefined(lexer, name, earlier.name));
                    }
                    Some((outer, _)) => self.hidden.push((new.definition, outer))?,
                    None => {}
                }
                self.entries.set(entry, new);
                entry
            }
            Err(hash) => {
                let entry = self.entries.count();

                self.entries.push(new)?;
                self.by_name.insert(hash, entry).map(|()| entry)?
            }
        };
        self.definitions.push(Definition { entry, meaning })
    }

    /// Refuses a name that has no definition since the mark, and suggests one that has.
    #[cold]
    pub fn undefined(&self, lexer: &Lexer, what: &str, name: Span, mark: u32) -> Failed {
        let known = self.definitions.list(self.definitions.since(mark)).iter().rev();
        undefined(lexer, what, name, &mut known.map(|known| self.entries.at(known.entry).name))
    }
}

/// The entry of a name, or else the hash to file it under.
fn find_entry(by_name: &Index, entries: &Pool<Entry>, lexer: &Lexer, name: Span) -> Result<u32, u32> {
    let text = lexer.text(name);
    let hash = by_name.hash_text(text);
    by_name
        .find(hash, |entry| entries.get(entry as usize).is_some_and(|entry| same_text(lexer.text(entry.name), text)))
        .ok_or(hash)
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
