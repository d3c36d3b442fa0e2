//! What the interpreter computes with.

/// The bits of a scalar, or `None` where devices may differ.
pub type Lane = Option<u64>;

/// The contents of each root.
pub type Memory = Vec<Vec<Lane>>;

#[derive(Clone)]
pub enum Value {
    Lanes(Vec<Lane>),
    View(View),
}

/// A memref, whose sizes are in its type.
#[derive(Clone)]
pub struct View {
    pub root: usize,
    pub offset: usize,
    pub strides: Vec<usize>,
}

/// Why an invocation has no one result.
pub enum Stop {
    /// A branch or an address depends on an unspecified value.
    Unspecified,
    /// The behaviour is undefined, which only shrinking brings about.
    Undefined,
}

impl Value {
    pub const NOTHING: Self = Self::Lanes(Vec::new());

    pub fn scalar(bits: u64) -> Self {
        Self::Lanes(vec![Some(bits)])
    }

    pub fn lanes(&self) -> &[Lane] {
        let Self::Lanes(lanes) = self else { unreachable!("programs are well typed") };
        lanes
    }

    pub fn view(&self) -> &View {
        let Self::View(view) = self else { unreachable!("programs are well typed") };
        view
    }

    /// A scalar that decides something.
    pub fn known(&self) -> Result<u64, Stop> {
        self.lanes()[0].ok_or(Stop::Unspecified)
    }

    /// A position that has to be below `size`.
    pub fn below(&self, size: usize) -> Result<usize, Stop> {
        Some(self.known()? as usize).filter(|&position| position < size).ok_or(Stop::Undefined)
    }
}

impl View {
    pub fn address(&self, position: &[usize]) -> usize {
        self.offset + position.iter().zip(&self.strides).map(|(index, stride)| index * stride).sum::<usize>()
    }
}
