//! The instructions of a module, in the order in which they were made.
//!
//! Constants and variables lie among the instructions that first needed them, and a helper function lies inside its
//! first caller; the writers move them out.

use super::debug::DebugInfo;
use super::{Flags, Id, Inst, Types};
use crate::base::{Arena, BrokenFlag, Index, List, Pool, pools};
use crate::target::Version;
use spirv::{BuiltIn, Op, StorageClass};

/// A variable and its decorations.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub id: Id,
    pub class: StorageClass,
    /// Descriptor set and binding.
    pub binding: Option<(u32, u32)>,
    pub builtin: Option<BuiltIn>,
    pub non_writable: bool,
    pub aliased: bool,
    pub coherent: bool,
}

impl Variable {
    pub fn new(class: StorageClass) -> Self {
        Self { id: Id::NONE, class, binding: None, builtin: None, non_writable: false, aliased: false, coherent: false }
    }

    /// Whether an entry point that uses it has to list it.
    pub fn is_interface(&self, version: Version) -> bool {
        match self.class {
            StorageClass::Input | StorageClass::Output => true,
            class => class != StorageClass::Function && version >= Version::V1_4,
        }
    }
}

impl Default for Variable {
    fn default() -> Self {
        Self::new(StorageClass::Function)
    }
}

/// A kernel; or, when functions are converted for printing, any function of the source.
#[derive(Clone, Copy, Default)]
pub(crate) struct EntryPoint {
    pub function: Id,
    /// In [`Module::names`].
    pub name: List<u8>,
    pub workgroup_size: Option<[u32; 3]>,
    /// All that it may use, its local ones included. No two entry points share one.
    pub variables: List<Variable>,
}

/// A function, selection or loop that is being emitted.
#[derive(Clone, Copy, Default)]
pub(super) struct Open {
    pub marker: Id,
    /// How many of [`Module::scoped`] are from outside it.
    pub scoped: u32,
    pub function: Id,
}

pools! {
    pub(crate) struct Module {
        pub insts: Arena<Id, Inst>,
        pub(super) long_operands: Pool<u32>,
        pub variables: Pool<Variable>,
        pub types: Types,
        pub entry_points: Pool<EntryPoint>,
        pub names: Pool<u8>,
        pub(super) debug: DebugInfo,
        /// Value numbering: the latest instruction of each opcode, type and operands. It may be out of scope.
        pub(super) numbered: Index,
        /// The same for the instructions that belong to no block, which all functions share.
        pub(super) hoisted: Index,
        /// The numbered instructions inside the open constructs, which go out of scope when those end.
        pub(super) scoped: Pool<Id>,
        /// The open constructs, from the outermost.
        pub(super) open: Pool<Open>,
        /// Helper functions by their keys.
        pub(super) helpers: Pool<(u32, Id)>,
        pub(super) worklist: Pool<Id>,
        pub(super) broken: BrokenFlag,
    }
}

impl Module {
    pub fn operands<'s>(&'s self, inst: &'s Inst) -> &'s [u32] {
        inst.operands(&self.long_operands)
    }

    /// One operand of an instruction, as an id. It must have that many.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn operand(&self, id: Id, n: usize) -> Id {
        let operand = self.operands(&self.insts.at(id)).get(n).map(|&word| Id(word));
        self.broken.require(operand, "an instruction lacks an operand")
    }

    /// The instructions after one marker and before another.
    pub(super) fn between(&self, first: Id, last: Id) -> &[Inst] {
        let inside = self.insts.get((first.0 as usize).saturating_add(1)..last.0 as usize);
        self.broken.require(inside, "a construct's markers are out of order")
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn flags(&self, id: Id) -> Flags {
        self.insts.at(id).flags
    }

    pub(super) fn flag(&mut self, id: Id, flag: Flags) {
        self.insts.edit(id, |inst| inst.flags |= flag);
    }

    /// The bits of a scalar constant.
    pub(super) fn scalar_bits(&self, id: Id) -> u64 {
        self.insts.at(id).scalar_bits()
    }

    /// The bits of each lane of a constant scalar or vector. Unused lanes are 0.
    pub fn constant_lanes(&self, id: Id) -> Option<[u64; 4]> {
        let inst = self.insts.at(id);
        if inst.is(Op::Constant) {
            return Some([self.scalar_bits(id), 0, 0, 0]);
        }
        (inst.flags.contains(Flags::CONSTANT) && inst.ty.lanes() > 1).then(|| {
            let mut lanes = [0; 4];
            lanes.iter_mut().zip(self.operands(&inst)).for_each(|(lane, &id)| *lane = self.scalar_bits(Id(id)));
            lanes
        })
    }

    /// The bits of a constant whose lanes are all the same.
    pub fn splat(&self, id: Id) -> Option<u64> {
        let inst = self.insts.get(id.0 as usize).filter(|inst| inst.flags.contains(Flags::CONSTANT))?;
        if inst.is(Op::Constant) {
            return Some(inst.scalar_bits());
        }
        // Constants are numbered, so lanes with equal bits are the same instruction.
        match self.operands(inst) {
            [first, rest @ ..] if inst.ty.lanes() > 1 && rest.iter().all(|lane| lane == first) => {
                Some(self.scalar_bits(Id(*first)))
            }
            _ => None,
        }
    }
}
