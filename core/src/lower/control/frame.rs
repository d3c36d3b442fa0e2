//! What the walk remembers about the regions that it is in.

use crate::base::List;
use crate::ir::{FunctionId, OpId, Value};
use crate::lower::gpu::Tree;
use crate::lower::memory::Exchange;
use crate::spv::{Branch, Id, Loop};

/// An operation whose region is being walked.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub op: OpId,
    pub state: State,
}

#[derive(Clone, Copy, Default)]
pub(super) enum State {
    /// What the region yields is the result.
    #[default]
    Inline,
    Call {
        caller: FunctionId,
    },
    Then(Branch),
    Else {
        branch: Branch,
        first_arm: List<Id>,
    },
    /// One arm of a switch, with the results of those before it and whether one of them is taken.
    Case {
        branch: Branch,
        case: u32,
        earlier: List<Id>,
        matched: Id,
    },
    Counted {
        repeat: Loop,
        counter: Counter,
        carried: List<Id>,
    },
    Before(While),
    /// With the values that the condition passed on.
    After(While, List<Id>),
    Exchange(Exchange),
    Tree(Tree),
    Graph(Graph),
    /// The operation is skipped by an invocation that has failed an assertion.
    Guarded(Branch),
    Shared(Shared),
}

impl State {
    pub fn shared(self) -> Option<Shared> {
        if let Self::Shared(shared) = self { Some(shared) } else { None }
    }
}

/// One of the nested loops that a parallel loop becomes.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    pub repeat: Loop,
    /// The axes of the grid that this loop and those around it have shared out.
    pub taken: u8,
    pub is_outermost: bool,
    /// The threads wait for one another before and after it.
    pub has_barriers: bool,
}

/// The induction variable of a counted loop.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub value: List<Id>,
    pub step: List<Id>,
    /// The upper bound, if the last step has to be cut short at it.
    pub stop: Option<List<Id>>,
}

/// An `scf.while`.
#[derive(Clone, Copy)]
pub(super) struct While {
    pub repeat: Loop,
    pub carried: List<Id>,
    pub rotated: Option<Rotated>,
}

/// A loop whose results have to be carried: its header tests a flag, and its second region is a selection.
#[derive(Clone, Copy)]
pub(super) struct Rotated {
    pub again: Id,
    pub results: List<Id>,
    /// Once the first region has been walked.
    pub branch: Option<Branch>,
}

/// How far the schedule of a control-flow graph has got.
#[derive(Clone, Copy)]
pub(super) struct Graph {
    pub first_step: u32,
    pub step: u32,
    /// The variable that says which block runs next.
    pub next: Value,
}

impl Graph {
    /// The variable for what the region returns.
    pub fn results(self) -> Value {
        Value(self.next.0 + 1)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) enum Construct {
    /// A selection on a constant, for which nothing is emitted.
    #[default]
    Folded,
    Selection(Branch, Id),
    Loop(Loop),
}

/// An open construct of a schedule.
#[derive(Clone, Copy, Default)]
pub(super) struct Nest {
    pub construct: Construct,
    /// Where the log of the innermost emitted construct starts, if there is one.
    pub log: Option<u32>,
}

/// A variable of a graph that changes inside a construct.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub variable: Value,
    pub before: List<Id>,
    /// Its value after the first arm of a selection, or as a loop carries it.
    pub other: List<Id>,
    pub is_carried: bool,
}
