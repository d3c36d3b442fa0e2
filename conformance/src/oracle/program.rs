//! What a random program is made of.

use std::fmt;
use std::rc::Rc;

use super::value::{Memory, Stop, Value};
use crate::Element;

/// Each runs the whole program on its own slice of every root.
pub const INVOCATIONS: usize = 8;

/// A random kernel with its inputs.
#[derive(Clone)]
pub struct Program {
    /// The type of each value, by its [`Id`].
    pub(super) types: Vec<Type>,
    pub(super) roots: Vec<Root>,
    /// The functions that can be called, and last the kernel, whose one argument is the invocation's number.
    pub(super) functions: Vec<Function>,
    pub(super) one_bit_bools: bool,
    /// Whether it promises that its buffers do not overlap.
    pub(super) no_alias: bool,
}

/// A value's number.
pub type Id = usize;

/// Memory of `shape` for each invocation.
#[derive(Clone)]
pub struct Root {
    pub element: Element,
    pub shape: [usize; 2],
    pub space: Space,
    /// The contents of a buffer at the start.
    pub initial: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Buffer,
    Workgroup,
    Private,
}

/// A scalar, a vector, or with a layout a memref.
#[derive(Clone, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    pub shape: Vec<usize>,
    pub layout: Option<Layout>,
}

/// The offset is always dynamic, and so is a stride of `None`.
#[derive(Clone, PartialEq, Eq)]
pub struct Layout {
    pub strides: Vec<Option<usize>>,
    pub space: Space,
}

#[derive(Clone)]
pub struct Function {
    pub results: Vec<Type>,
    pub body: Region,
}

/// Blocks, of which the first is the entry.
pub type Region = Vec<Block>;

#[derive(Clone)]
pub struct Block {
    pub arguments: Vec<Id>,
    pub statements: Vec<Statement>,
    pub exit: Exit,
}

#[derive(Clone)]
pub enum Exit {
    /// Leaves the region with these values.
    Yield(Vec<Id>),
    /// Takes the edge at the selector's value, or the last if there is none there.
    Branch { selector: Id, edges: Vec<Edge> },
}

#[derive(Clone)]
pub struct Edge {
    pub block: usize,
    pub operands: Vec<Id>,
}

#[derive(Clone)]
pub struct Statement {
    pub results: Vec<Id>,
    pub operands: Vec<Id>,
    pub action: Action,
    pub regions: Vec<Region>,
}

#[derive(Clone)]
pub enum Action {
    /// An operation without regions, and with at most one result. In the text, `$r` stands for that and `$N` for
    /// operand N.
    Simple {
        template: String,
        meaning: Meaning,
    },
    If,
    /// `scf.index_switch` with the cases 0, 1 and so on, and last the default.
    Switch,
    /// With its attributes.
    For(&'static str),
    While,
    ExecuteRegion,
    Call(usize),
}

pub type Meaning = Rc<dyn Fn(&[Value], &mut Memory) -> Result<Value, Stop>>;

impl Type {
    pub fn new(element: Element, shape: &[usize]) -> Self {
        Self { element, shape: shape.into(), layout: None }
    }

    pub fn scalar(element: Element) -> Self {
        Self::new(element, &[])
    }

    pub fn lanes(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn is_data(&self) -> bool {
        self.layout.is_none()
    }

    pub fn is_vector(&self) -> bool {
        self.is_data() && !self.shape.is_empty()
    }
}

impl Statement {
    pub fn constant(result: Id, ty: &Type, lanes: Vec<u64>) -> Self {
        let spell = |&lane: &u64| match ty.element {
            Element::Float(_) => format!("{lane:#x}"),
            element => element.spell(lane),
        };
        let mut items: Vec<String> = lanes.iter().map(spell).collect();
        for &size in ty.shape.iter().rev() {
            items = items.chunks(size).map(|row| format!("[{}]", row.join(", "))).collect();
        }
        let literal = if ty.is_vector() { format!("dense<{}>", items[0]) } else { items.remove(0) };
        let value = Value::Lanes(lanes.into_iter().map(Some).collect());
        let action = Action::Simple {
            template: format!("$r = arith.constant {literal} : {ty}"),
            meaning: Rc::new(move |_, _| Ok(value.clone())),
        };
        Self { results: vec![result], operands: Vec::new(), action, regions: Vec::new() }
    }
}

/// Every position in a shape, with the last dimension counting fastest.
pub fn positions(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |outer, &size| {
        outer.iter().flat_map(|prefix| (0..size).map(move |last| [&prefix[..], &[last]].concat())).collect()
    })
}

/// Items with commas between them.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Buffer => "",
            Self::Workgroup => ", #gpu.address_space<workgroup>",
            Self::Private => ", #gpu.address_space<private>",
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: String = self.shape.iter().map(|size| format!("{size}x")).collect();
        match &self.layout {
            None if sizes.is_empty() => write!(f, "{}", self.element),
            None => write!(f, "vector<{sizes}{}>", self.element),
            Some(Layout { strides, space }) => {
                let strides = list(strides.iter().map(|stride| stride.map_or("?".into(), |known| known.to_string())));
                write!(f, "memref<{sizes}{}, strided<[{strides}], offset: ?>{space}>", self.element)
            }
        }
    }
}

/// The type of the whole, for all invocations.
impl fmt::Display for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "memref<{INVOCATIONS}x{}x{}x{}{}>", self.shape[0], self.shape[1], self.element, self.space)
    }
}
