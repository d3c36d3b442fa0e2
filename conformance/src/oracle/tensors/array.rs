//! The types of a program's values, and what the interpreter holds for them.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::Element;

/// The number of a value.
pub type Id = usize;

/// The bits of a scalar, or `None` where they are unspecified.
pub type Cell = Option<u64>;

#[derive(Clone, PartialEq)]
pub enum Form {
    Scalar,
    Tensor,
    /// A view of the allocation or argument `root`.
    MemRef {
        root: Id,
        layout: Option<Layout>,
    },
}

#[derive(Clone, PartialEq)]
pub struct Layout {
    pub strides: Vec<usize>,
    /// `None` if it depends on a loop.
    pub offset: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Type {
    pub element: Element,
    pub shape: Vec<usize>,
    pub form: Form,
}

impl Type {
    pub fn scalar(element: Element) -> Self {
        Self { element, shape: Vec::new(), form: Form::Scalar }
    }

    pub fn with_shape(&self, shape: &[usize]) -> Self {
        Self { shape: shape.into(), ..self.clone() }
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn root(&self) -> Option<Id> {
        if let Form::MemRef { root, .. } = self.form { Some(root) } else { None }
    }

    pub fn dialect(&self) -> &'static str {
        if self.root().is_some() { "memref" } else { "tensor" }
    }

    pub fn layout(&self) -> Layout {
        let strides = (1..=self.shape.len()).map(|n| self.shape[n..].iter().product()).collect();
        match &self.form {
            Form::MemRef { layout: Some(layout), .. } => layout.clone(),
            _ => Layout { strides, offset: Some(0) },
        }
    }

    /// Its spelling with a `?` for each size.
    pub fn dynamic(&self) -> String {
        format!("{}<{}{}>", self.dialect(), "?x".repeat(self.shape.len()), self.element)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: String = self.shape.iter().map(|size| format!("{size}x")).collect();
        match &self.form {
            Form::Scalar => self.element.fmt(f),
            Form::MemRef { layout: Some(Layout { strides, offset }), .. } => {
                let offset = offset.map_or("?".into(), |offset| offset.to_string());
                write!(f, "memref<{sizes}{}, strided<{strides:?}, offset: {offset}>>", self.element)
            }
            _ => write!(f, "{}<{sizes}{}>", self.dialect(), self.element),
        }
    }
}

/// Every index of a shape, in row-major order.
pub fn indices(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..shape.iter().product()).map(move |mut flat: usize| {
        let mut index = vec![0; shape.len()];
        for (at, size) in index.iter_mut().zip(shape).rev() {
            (*at, flat) = (flat % size, flat / size);
        }
        index
    })
}

/// A view of memory. A tensor is one that nothing writes once it is made.
#[derive(Clone, Default)]
pub struct Array {
    pub shape: Vec<usize>,
    memory: Rc<RefCell<Vec<Cell>>>,
    /// Where in the memory each element is, in row-major order.
    places: Vec<usize>,
}

impl Array {
    pub fn new(shape: &[usize], mut cell_at: impl FnMut(&[usize]) -> Cell) -> Self {
        let cells: Vec<_> = indices(shape).map(|index| cell_at(&index)).collect();
        Self { shape: shape.into(), places: (0..cells.len()).collect(), memory: Rc::new(RefCell::new(cells)) }
    }

    fn place(&self, index: &[usize]) -> usize {
        assert!(index.len() == self.shape.len() && index.iter().zip(&self.shape).all(|(at, size)| at < size));
        self.places[index.iter().zip(&self.shape).fold(0, |flat, (at, size)| flat * size + at)]
    }

    pub fn get(&self, index: &[usize]) -> Cell {
        self.memory.borrow()[self.place(index)]
    }

    pub fn set(&self, index: &[usize], cell: Cell) {
        self.memory.borrow_mut()[self.place(index)] = cell;
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.places.iter().map(|&place| self.memory.borrow()[place]).collect()
    }

    pub fn assign(&self, source: &Self) {
        self.places.iter().zip(source.cells()).for_each(|(&place, cell)| self.memory.borrow_mut()[place] = cell);
    }

    /// The same elements in memory of their own.
    pub fn copy(&self) -> Self {
        Self::new(&self.shape, |index| self.get(index))
    }

    /// The view whose element at an index is this one's at `source_of` that index.
    pub fn view(&self, shape: &[usize], source_of: impl Fn(&[usize]) -> Vec<usize>) -> Self {
        let places = indices(shape).map(|index| self.place(&source_of(&index))).collect();
        Self { shape: shape.into(), memory: self.memory.clone(), places }
    }

    pub fn reshaped(&self, shape: &[usize]) -> Self {
        Self { shape: shape.into(), ..self.clone() }
    }
}

/// The interpreter's state: each value is in one of the lists, at its number.
pub struct Values {
    pub scalars: Vec<Cell>,
    pub arrays: Vec<Array>,
}

type Meaning = Rc<dyn Fn(&mut Values)>;

/// Operations, with what they do.
#[derive(Clone, Default)]
pub struct Block {
    pub text: String,
    meanings: Vec<Meaning>,
}

impl Block {
    pub fn push(&mut self, text: &str, meaning: impl Fn(&mut Values) + 'static) {
        self.text.extend(text.lines().map(|line| format!("  {line}\n")));
        self.meanings.push(Rc::new(meaning));
    }

    pub fn run(&self, values: &mut Values) {
        self.meanings.iter().for_each(|meaning| meaning(values));
    }
}
