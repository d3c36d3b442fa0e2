//! Assembly formats in the notation of MLIR's ODS, compiled into flat lists of elements when the library is built.
//!
//! A format may hold `` `literals` ``, `$names`, `type($name)`, `functional-type(operands, results)`, `attr-dict`,
//! `attr-dict-with-keyword`, optional groups `(… $anchor^ …)?` and `custom<Directive>($names)`. A mistake in one is a
//! compile error.
#![allow(
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "formats are compiled only in constants"
)]

use super::slot::{AttrSlot, Slot};

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub elements: &'static [Element],
    /// The text of its keywords, one after another. Most formats have none, and share one empty slice.
    pub keywords: &'static &'static [u8],
}

impl Format {
    pub fn keyword(&self, keyword: Keyword) -> Option<&'static [u8]> {
        self.keywords.get(usize::from(keyword.start)..usize::from(keyword.end))
    }
}

/// A literal of more than one byte, by its place in [`Format::keywords`].
#[derive(Clone, Copy)]
pub(crate) struct Keyword {
    start: u8,
    end: u8,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Element {
    Punctuation(u8),
    Keyword(Keyword),
    Operand(u8),
    Attribute(AttrSlot),
    Region(#[cfg_attr(not(feature = "printer"), expect(dead_code, reason = "a reader meets regions in order"))] u8),
    /// The types of an operand or a result.
    Type(Slot),
    FunctionalType,
    AttrDict,
    AttrDictWithKeyword,
    /// The next `len` elements are there if the first of them is. The one at `anchor` among them decides on printing.
    Optional {
        len: u8,
        #[cfg_attr(not(feature = "printer"), expect(dead_code, reason = "only the printer needs it"))]
        anchor: u8,
    },
    /// The numbers are the positions of its arguments, each among the names of its kind.
    Custom(Directive, [u8; 2]),
}

/// What a name in a format stands for.
#[derive(Clone, Copy)]
enum Role {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
}

/// The names of a record: its operands, results, attributes, regions and successors.
pub(crate) type Names = [&'static [&'static str]; 5];

const ROLES: [Role; 5] = [Role::Operand, Role::Result, Role::Attribute, Role::Region, Role::Successor];

macro_rules! directives {
    ($($(#[doc = $doc:literal])* $(#[cfg($condition:meta)])? $name:ident($($role:ident),*),)*) => {
        /// Syntax that the notation cannot describe. The text reader has a function for each.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Directive {
            $($(#[doc = $doc])* $(#[cfg($condition)])? $name,)*
        }

        const DIRECTIVES: &[(&str, Directive, &[Role])] =
            &[$($(#[cfg($condition)])? (stringify!($name), Directive::$name, &[$(Role::$role),*])),*];
    };
}

directives! {
    /// `[4, %n]`: a list of integers, with an operand for each dynamic entry.
    DynamicIndexList(Operand, Attribute),
    /// `(4, %n)`: the same in parentheses.
    DynamicBasis(Operand, Attribute),
    /// `[%i + 1, symbol(%n)]`: an affine map that is written with its operands in place.
    AffineSubscripts(Operand, Attribute),
    /// `(%i)[%n]`: the operands of an affine map.
    DimAndSymbolList(Operand, Attribute),
    /// A constant, a value, or `max` and a map with its operands.
    LowerBound(Operand, Attribute),
    /// A constant, a value, or `min` and a map with its operands.
    UpperBound(Operand, Attribute),
    /// `(i, j) -> (j, i)`.
    BareMap(Attribute),
    /// `read, locality<3>, data`, which sets this attribute and the two after it.
    PrefetchHints(Attribute),
    /// `T`, or the condition's type and then `T`.
    SelectType(Operand, Result),
    /// A dictionary of attributes, or an alias of one.
    ContractionTraits(),
    /// `^block(%a, %b : T, U)`.
    SuccessorAndUseList(Successor, Operand),
    /// `, 1: ^block(…)` for each case.
    SwitchOpCases(Operand, Attribute),
    /// `case 1 {…}` for each case. Only the values are read here, since the default region comes first in the IR.
    SwitchCaseValues(Attribute),
    /// No text of its own: goes back to read the regions that `SwitchCaseValues` stepped over.
    SwitchCaseRegions(Region),
    /// `%i`: names the next argument of the first region.
    InductionVariable(),
    /// `(%i, %j)`: names the next arguments of the first region.
    InductionVariables(),
    /// `(0, max(%i, 2))`: a map with its operands in place. The attribute after it counts the results of each bound.
    GroupedBounds(Operand, Attribute),
    /// `step (2, 1)`, or nothing for steps of 1.
    Steps(Attribute),
    /// `reduce ("addf", …)`, if it is there.
    Reductions(Attribute),
    /// `{…}, {…}`.
    RegionForEachOperand(Region),
    /// `: T`, or nothing for `index`.
    TypeOrIndex(Operand),
    /// `(%argument = %initial, …)`, if it is there: operands that further arguments of the first region start with.
    Initializers(Operand),
    /// `T`, or `(T, U)`.
    ResultTypes(Result),
    /// `index, index, …`: the types of this result and of the one after it.
    SizesAndStrides(Result),
    /// `async [%token, …]`. Either part may be left out.
    AsyncDependencies(Result, Operand),
    /// `blocks(%x, %y, %z) in (%gx = %a, …) threads(…) in (…)`. The operand is the first of the nine sizes.
    LaunchSizes(Operand),
    /// `workgroup(%a : T) private(%b : U)`, which counts the first kind in the attribute.
    LaunchAttributions(Attribute),
    /// `args(%a : T, …)`, if it is there.
    LaunchFuncOperands(Operand),
    /// `, %a, %b : T, U`, if it is there.
    PrintfArguments(Operand),
    /// `ins(%a : T) outs(%b : U)`.
    #[cfg(feature = "plan")]
    InsAndOuts(Operand, Operand),
    /// No text: the body that a named `linalg` operation's row describes.
    #[cfg(feature = "plan")]
    NamedBody(),
    /// `{ arith.addf }`, if it is there: the one operation of a body.
    #[cfg(feature = "plan")]
    Payload(),
    /// Nothing after a payload, and else `(%a: T, …) {…}`.
    #[cfg(feature = "plan")]
    PayloadOrRegion(),
    /// A token, or a bracket with all that it holds, that means nothing here.
    Ignored(),
}

/// A format while it is compiled. `compile_format!` cuts it down to size.
pub(crate) struct Compiler {
    pub elements: [Element; 64],
    pub element_count: usize,
    pub keywords: [u8; 128],
    pub keyword_bytes: usize,
    rest: &'static [u8],
    names: Names,
}

impl Compiler {
    pub const fn run(text: &'static str, names: Names) -> Self {
        let (elements, keywords) = ([Element::AttrDict; 64], [0; 128]);
        let mut this = Self { elements, element_count: 0, keywords, keyword_bytes: 0, rest: text.as_bytes(), names };
        this.sequence();
        assert!(this.rest.is_empty(), "a format has a `)` too many");
        this
    }

    /// Compiles elements up to a `)` or the end, and gives the position among them of the one that is marked `^`.
    const fn sequence(&mut self) -> u8 {
        let (first, mut anchor) = (self.element_count, 0);
        while !matches!(self.rest.trim_ascii_start(), [] | [b')', ..]) {
            let position = self.element_count - first;
            self.element();
            if self.eat("^") {
                anchor = position as u8;
            }
        }
        anchor
    }

    const fn element(&mut self) {
        let element = if self.eat("(") {
            return self.optional_group();
        } else if self.eat("`") {
            self.literal()
        } else if self.eat("type(") {
            self.type_directive()
        } else if self.eat("custom<") {
            self.custom_directive()
        } else if self.eat("functional-type(operands, results)") {
            Element::FunctionalType
        } else if self.eat("attr-dict-with-keyword") {
            Element::AttrDictWithKeyword
        } else if self.eat("attr-dict") {
            Element::AttrDict
        } else {
            match self.variable() {
                (Role::Operand, group) => Element::Operand(group),
                (Role::Attribute, slot) => Element::Attribute(AttrSlot(slot)),
                (Role::Region, region) => Element::Region(region),
                (Role::Result | Role::Successor, _) => panic!("a result or a successor can only be an argument"),
            }
        };
        self.elements[self.element_count] = element;
        self.element_count += 1;
    }

    const fn optional_group(&mut self) {
        let head = self.element_count;
        self.element_count += 1;
        let anchor = self.sequence();
        assert!(self.eat(")?"), "an optional group ends with `)?`");
        self.elements[head] = Element::Optional { len: (self.element_count - head - 1) as u8, anchor };
    }

    const fn literal(&mut self) -> Element {
        let text = self.until(b"`");
        assert!(self.eat("`") && !text.is_empty(), "a literal is not closed, or is empty");
        if let [byte] = text {
            return Element::Punctuation(*byte);
        }
        let start = self.keyword_bytes;
        self.keyword_bytes += text.len();
        self.keywords.split_at_mut(self.keyword_bytes).0.split_at_mut(start).1.copy_from_slice(text);
        Element::Keyword(Keyword { start: start as u8, end: self.keyword_bytes as u8 })
    }

    const fn type_directive(&mut self) -> Element {
        let slot = match self.variable() {
            (Role::Operand, group) => Slot::Operand(group),
            (Role::Result, group) => Slot::Result(group),
            _ => panic!("only an operand or a result has a type"),
        };
        assert!(self.eat(")"), "`type` takes one name");
        Element::Type(slot)
    }

    const fn custom_directive(&mut self) -> Element {
        let (name, mut row) = (self.until(b">"), 0);
        while !equal(DIRECTIVES[row].0.as_bytes(), name) {
            row += 1;
            assert!(row < DIRECTIVES.len(), "there is no such custom directive");
        }
        let ((_, directive, roles), mut arguments, mut count) = (DIRECTIVES[row], [0; 2], 0);
        assert!(self.eat(">("), "a custom directive has its arguments in parentheses");
        while count < roles.len() {
            self.eat(",");
            let (role, position) = self.variable();
            assert!(role as u8 == roles[count] as u8, "a custom directive is given the wrong kind of name");
            arguments[count] = position;
            count += 1;
        }
        assert!(self.eat(")"), "a custom directive is given too many names");
        Element::Custom(directive, arguments)
    }

    /// Takes `$name`, and gives what it stands for and its position among such names.
    const fn variable(&mut self) -> (Role, u8) {
        assert!(self.eat("$"), "expected a literal, a name or a directive");
        let (name, mut role) = (self.until(b" \n^,)"), 0);
        while role < ROLES.len() {
            let mut position = 0;
            while position < self.names[role].len() {
                if equal(self.names[role][position].as_bytes(), name) {
                    return (ROLES[role], position as u8);
                }
                position += 1;
            }
            role += 1;
        }
        panic!("a format has a name that its record lacks")
    }

    const fn eat(&mut self, text: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        match self.rest.split_at_checked(text.len()) {
            Some((start, rest)) if equal(start, text.as_bytes()) => self.rest = rest,
            _ => return false,
        }
        true
    }

    /// Takes all before the next of these bytes.
    const fn until(&mut self, stops: &[u8]) -> &'static [u8] {
        let mut len = 0;
        while len < self.rest.len() && !contains(stops, self.rest[len]) {
            len += 1;
        }
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        taken
    }
}

const fn equal(a: &[u8], b: &[u8]) -> bool {
    match (a, b) {
        ([x, a @ ..], [y, b @ ..]) => *x == *y && equal(a, b),
        _ => a.is_empty() && b.is_empty(),
    }
}

const fn contains(bytes: &[u8], byte: u8) -> bool {
    matches!(bytes, [first, rest @ ..] if *first == byte || contains(rest, byte))
}

/// The first `N` items.
pub(crate) const fn prefix<T: Copy, const N: usize>(items: &[T]) -> [T; N] {
    *items.first_chunk().unwrap()
}

/// The [`Format`] for a text that uses a record's [`Names`].
macro_rules! compile_format {
    ($text:expr, $names:expr) => {{
        use $crate::ir::ops::format::{Compiler, Element, Format, prefix};
        const COMPILED: Compiler = Compiler::run($text, $names);
        const ELEMENTS: [Element; COMPILED.element_count] = prefix(&COMPILED.elements);
        const KEYWORDS: [u8; COMPILED.keyword_bytes] = prefix(&COMPILED.keywords);
        Format { elements: &ELEMENTS, keywords: const { &KEYWORDS.as_slice() } }
    }};
}
pub(crate) use compile_format;
