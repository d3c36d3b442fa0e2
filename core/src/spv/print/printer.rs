//! The printer's state, and the names that it gives to values.

use crate::base::{Buffer, List, Pool, Reporter, Result, Show, Sink, pools, write};
use crate::spv::spelling::Spelling;
use crate::spv::{Flags, Id, Module, Ty};
use spirv::Op;

/// The template of a refusal to print something that is valid SPIR-V.
macro_rules! inexpressible {
    ($what:literal) => {
        concat!("MLIR's spirv dialect cannot express ", $what, "\nthe binary can: use `compile --emit spv`")
    };
}
pub(super) use inexpressible;

pools! {
    /// The printer's working memory.
    pub(crate) struct PrinterScratch {
        pub(super) names: Pool<Option<Name>>,
        /// For a construct's marker, its first result; for a result or a loop's variable, the next one.
        pub(super) links: Pool<Id>,
        /// The parameters and hoisted instructions that the current function uses.
        pub(super) used: Pool<Id>,
    }
}

/// A function that keeps the types that it has in the source. Casts join them to SPIR-V's.
#[derive(Clone, Copy)]
pub(crate) struct Kept<'k> {
    pub text: &'k Pool<u8>,
    pub inputs: &'k [List<u8>],
    pub results: &'k [List<u8>],
    pub terminator: &'static str,
}

/// Finds a function of the source: its name, and its signature if that is kept.
pub(crate) type Callees<'p> = dyn Fn(&[u8]) -> (&'p [u8], Option<Kept<'p>>) + 'p;

pub(crate) struct Printer<'p> {
    pub out: &'p mut Buffer,
    /// The level of indentation.
    pub depth: u32,
    /// What the names of globals and helper functions start with.
    pub prefix: &'p [u8],
    /// The signature of the function whose body is written next, if it is kept.
    pub own: Option<Kept<'p>>,
    pub callees: &'p Callees<'p>,
    /// Whether instructions say that they must not be contracted.
    pub marks_exact: bool,
    pub(super) module: &'p Module,
    pub(super) scratch: &'p mut PrinterScratch,
    pub(super) reporter: &'p Reporter,
    /// The function that is being written.
    pub(super) function: Id,
    /// The number of the next value.
    pub(super) count: u32,
    /// Whether this is the first pass over a body, which only finds what the body uses.
    pub(super) is_dry_run: bool,
    /// Whether any instruction must not be contracted.
    pub(super) has_exact: bool,
    /// Whether struct types spell out their `Block` decoration.
    pub(super) says_block: bool,
    pub(super) failure: Result,
}

impl<'p> Printer<'p> {
    pub fn new(
        module: &'p Module,
        scratch: &'p mut PrinterScratch,
        reporter: &'p Reporter,
        out: &'p mut Buffer,
    ) -> Result<Self> {
        scratch.clear();
        scratch.names.resize(module.insts.len(), None)?;
        scratch.links.resize(module.insts.len(), Id::NONE)?;
        let mut printer = Self {
            out,
            depth: 0,
            prefix: b"",
            own: None,
            callees: &|_| (b"", None),
            module,
            scratch,
            reporter,
            function: Id::NONE,
            count: 0,
            is_dry_run: false,
            marks_exact: false,
            has_exact: false,
            says_block: false,
            failure: Ok(()),
        };
        printer.link();
        Ok(printer)
    }

    /// Starts a line.
    pub fn line(&mut self, template: &str, arguments: &[&dyn Show]) {
        new_line(self.out, self.depth);
        self.put(template, arguments);
    }

    pub fn put(&mut self, template: &str, arguments: &[&dyn Show]) {
        write(self.out, template, arguments);
    }

    pub(super) fn spell(&self, ty: Ty) -> Spelling<'p> {
        Spelling { types: &self.module.types, ty, says_block: self.says_block }
    }

    pub(super) fn type_of(&self, id: Id) -> Spelling<'p> {
        self.spell(self.module.insts.at(id).ty)
    }

    /// The name that a parameter has in the signature, and its type there if that is kept.
    pub(super) fn argument(&self, parameter: Id) -> (Name, Option<&'p [u8]>) {
        let position = parameter.0.wrapping_sub(self.function.0).wrapping_sub(1);
        let source = self.own.and_then(|kept| Some(kept.text.list(*kept.inputs.get(position as usize)?)));
        (Name::argument(position), source)
    }

    pub(super) fn fresh(&mut self) -> Name {
        self.count = self.count.wrapping_add(1);
        Name::number(self.count.wrapping_sub(1))
    }

    pub(super) fn define(&mut self, id: Id) -> Name {
        let inst = self.module.insts.at(id);
        // What has no result needs a number only for its temporaries.
        if inst.ty == Ty::VOID && !inst.is(Op::AtomicStore) {
            return Name::PENDING;
        }
        let name = self.fresh();
        self.scratch.names.set(id.0, Some(name));
        name
    }

    pub(super) fn value(&mut self, id: Id) -> Name {
        let inst = self.module.insts.at(id);
        if inst.flags.contains(Flags::HOISTED) || inst.is(Op::FunctionParameter) {
            self.note_use(id);
        }
        let name = self.scratch.names.at(id.0).unwrap_or(Name::PENDING);
        if name == Name::PENDING && !self.is_dry_run {
            self.failure = Err(self.reporter.internal("a value is printed before it has a name"));
        }
        name
    }

    pub(super) fn note_use(&mut self, id: Id) {
        if self.scratch.names.at(id.0).is_none() {
            self.scratch.names.set(id.0, Some(Name::PENDING));
            self.failure = self.failure.and(self.scratch.used.push(id));
        }
    }
}

/// Ends the current line, unless nothing is on it, and indents the next.
pub(crate) fn new_line(out: &mut Buffer, depth: u32) {
    // Deeper indentation would make the text grow faster than the module.
    const DEEPEST: u32 = 32;
    out.trim_end();
    if out.bytes.last().is_some_and(|&byte| byte != b'\n') {
        out.put(b"\n");
    }
    (0..depth.min(DEEPEST)).for_each(|_| out.put(b"  "));
}

/// The name of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Name {
    /// 0 for a plain number, `ARGUMENT`, or the letter of a temporary.
    letter: u8,
    number: u32,
}

impl Name {
    const ARGUMENT: u8 = 1;
    /// The value is used, and has no name yet.
    pub const PENDING: Self = Self { letter: b'?', number: 0 };

    pub fn number(number: u32) -> Self {
        Self { letter: 0, number }
    }

    fn argument(number: u32) -> Self {
        Self { letter: Self::ARGUMENT, number }
    }

    pub fn temporary(self, letter: u8) -> Self {
        Self { letter, ..self }
    }
}

impl Show for Name {
    fn show(&self, out: &mut dyn Sink) {
        match self.letter {
            0 => out.put(b"%"),
            Self::ARGUMENT => out.put(b"%arg"),
            letter => out.put(&[b'%', letter]),
        }
        self.number.show(out);
    }
}

/// `@name`, in quotes if it needs them.
#[derive(Clone, Copy)]
pub(crate) struct Symbol<'n> {
    pub prefix: &'static str,
    pub name: &'n [u8],
    /// A kind of thing and its number.
    pub suffix: Option<(&'static str, u32)>,
}

impl<'n> Symbol<'n> {
    pub fn plain(name: &'n [u8]) -> Self {
        Self { prefix: "", name, suffix: None }
    }
}

impl Show for Symbol<'_> {
    fn show(&self, out: &mut dyn Sink) {
        let is_bare = self.name.first().is_none_or(|&first| first.is_ascii_alphabetic() || first == b'_')
            && self.name.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'))
            && (!self.name.is_empty() || self.suffix.is_some());
        let quote = if is_bare { "" } else { "\"" };
        write(out, "@{}{}", &[&quote, &self.prefix]);
        for &byte in self.name {
            out.put(if matches!(byte, b'"' | b'\\') { b"\\" } else { b"" });
            [byte].as_slice().show(out);
        }
        self.suffix.iter().for_each(|(kind, number)| write(out, "__{}{}", &[kind, number]));
        quote.show(out);
    }
}
