//! Which functions become entry points, under what names, and for which target.

use crate::base::{Index, List, OrInternal, Reporter, Result, fail, pools};
use crate::ir::{Function, FunctionId, Ir, ScopeId};
use crate::options::{Entry, Options};
use crate::reflect::Reflection;
use crate::target::Target;

pools! {
    /// Kernels by their names.
    pub(in crate::lower) struct Names {
        first: Index,
        repeated: Index,
        /// Entry points, by the names that they were given.
        given: Index,
    }
}

/// The kernels of a program that a caller asked for.
#[derive(Clone, Copy)]
pub(crate) struct Kernels<'k> {
    ir: &'k Ir,
    reporter: &'k Reporter,
    /// Set unless all kernels are wanted.
    only: Option<FunctionId>,
    scope: Option<ScopeId>,
}

impl<'k> Kernels<'k> {
    /// Those that `entry` asks for, in one module or in all.
    pub fn new(ir: &'k Ir, entry: Entry, scope: Option<ScopeId>, reporter: &'k Reporter) -> Result<Self> {
        reporter.at.take();
        let all = Self { ir, reporter, only: None, scope };
        let only = match entry {
            Entry::Named(name) => Some(all.named(name.as_bytes())?),
            _ if all.iter().next().is_none() => return Err(ir.refuse_lack_of_kernels(reporter)),
            Entry::Only if all.iter().nth(1).is_some() => {
                return fail!(
                    reporter,
                    Usage,
                    "the input has {} kernels\nname one, or ask for all",
                    all.iter().count()
                );
            }
            _ => None,
        };
        Ok(Self { only, ..all })
    }

    pub fn iter(&self) -> impl Iterator<Item = (FunctionId, &'k Function)> {
        let mut next = FunctionId(0);
        core::iter::from_fn(move || self.take_from(&mut next))
    }

    /// The first of them from `next` on, which it moves past that one.
    fn take_from(&self, next: &mut FunctionId) -> Option<(FunctionId, &'k Function)> {
        loop {
            let (id, function) = (*next, self.ir.functions.get(next.0 as usize)?);
            next.0 += 1;
            if self.only.map_or(self.is_kernel(function), |only| only == id) {
                return Some((id, function));
            }
        }
    }

    /// Roughly how many operations each has.
    pub fn operations(&self) -> impl Iterator<Item = usize> {
        // A function that was refused may have no body.
        let bodies = self.iter().filter_map(|(_, function)| self.ir.blocks.get(function.body.0 as usize));
        bodies.map(|body| body.terminator.0.saturating_sub(body.first_op.0) as usize)
    }

    fn is_kernel(&self, function: &Function) -> bool {
        function.is_kernel && self.scope.is_none_or(|scope| scope == function.scope)
    }

    /// Host code often has a function with its kernel's name, so a kernel comes first.
    fn named(&self, wanted: &[u8]) -> Result<FunctionId> {
        let is_called = |function: &Function| {
            let qualifier = wanted.strip_suffix(self.ir.name(function.name));
            qualifier.is_some_and(|qualifier| {
                qualifier.is_empty() || qualifier.strip_suffix(b"::") == Some(self.scope_name(function))
            })
        };
        for is_kernel in [true, false] {
            let mut found = self
                .ir
                .functions
                .entries()
                .filter(|(_, function)| function.is_kernel == is_kernel && is_called(function));
            match (found.next(), found.next()) {
                (Some((only, _)), None) => return Ok(only),
                (Some((_, one)), Some(_)) => {
                    let name = self.ir.name(one.name);
                    return fail!(
                        self.reporter,
                        Usage,
                        "several functions are called `{}`\nname one as `{}::{}`",
                        wanted,
                        self.scope_name(one),
                        name
                    );
                }
                (None, _) => {}
            }
        }
        match self.iter().next() {
            Some((_, first)) => fail!(
                self.reporter,
                Usage,
                "no function is called `{}`\nthe first kernel is `{}`",
                wanted,
                self.ir.name(first.name)
            ),
            None => match self.ir.refuse_contents(self.reporter) {
                Some(refusal) => Err(refusal),
                None => fail!(self.reporter, Usage, "no function is called `{}`", wanted),
            },
        }
    }

    fn scope_name(&self, function: &Function) -> &'k [u8] {
        self.ir.name(self.ir.scopes.at(function.scope).name)
    }

    /// One module has one target, so its kernels must agree on it.
    pub fn target(&self, options: &Options) -> Result<Target> {
        if let Some(&given) = options.target {
            return Ok(given);
        }
        let stated = |function: &Function| {
            function.target.map(|n| self.ir.targets.get(n as usize).or_internal(self.reporter)).transpose()
        };
        let mut first = None;
        for (_, function) in self.iter() {
            let own = stated(function)?;
            if *first.get_or_insert(own) != own {
                let cause = "this kernel has another target than the first one\n\
                             choose one with the option `entry` (--entry), or set the option `target` (--target)";
                return fail!(self.reporter.on(function.span), Unsupported, cause);
            }
        }
        Ok(first.flatten().copied().unwrap_or_else(Target::fallback))
    }

    /// Finds the kernels that share their name with another.
    pub(in crate::lower) fn find_namesakes(&self, names: &mut Names) -> Result {
        names.clear();
        for (id, function) in self.iter() {
            let index = if self.is_in(&names.first, function) { &mut names.repeated } else { &mut names.first };
            if !self.is_in(index, function) {
                index.insert(index.hash(&function.name), id.0)?;
            }
        }
        Ok(())
    }

    fn is_in(&self, index: &Index, function: &Function) -> bool {
        let is_namesake =
            |other: u32| self.ir.functions.get(other as usize).is_some_and(|other| other.name == function.name);
        index.candidates(index.hash(&function.name)).any(is_namesake)
    }

    /// Checks that a function can be the next entry point, and appends its name and a NUL to the reflection.
    pub(in crate::lower) fn name_entry_point(
        &self,
        function: &Function,
        names: &mut Names,
        reflection: &mut Reflection,
    ) -> Result<List<u8>> {
        self.ir.check(function.defect, self.reporter)?;
        self.ir.check_entry_point(function, self.reporter)?;
        self.reporter.at.set(function.span);
        let start = reflection.names.count();
        if self.is_in(&names.repeated, function) {
            reflection.names.extend(self.scope_name(function))?;
            reflection.names.extend(b"::")?;
        }
        reflection.names.extend(self.ir.name(function.name))?;
        let name = reflection.names.since(start);
        let text = reflection.names.list(name);
        let is_taken = names
            .given
            .candidates(names.given.hash(text))
            .find(|&entry| reflection.names.list(reflection.entries.at(entry).name) == text);
        if is_taken.is_some() || core::str::from_utf8(text).is_err() || text.contains(&0) {
            return fail!(self.reporter, Unsupported, "an entry point's name must be unique, and UTF-8 without a NUL");
        }
        names.given.insert(names.given.hash(text), reflection.entries.count())?;
        reflection.names.push(0).map(|()| name)
    }
}
