//! The instructions of a module, in the order in which they were made.
//!
//! Constants and variables lie among the instructions that first needed them, and a helper function lies inside its
//! first caller; the writers move them out.

use super::known::Known;
use super::{Ty, Types};
use crate::base::{Arena, Index, List, Pool, handle, pools};
use crate::target::Version;
use spirv::{BuiltIn, Op, StorageClass};

handle! {
    /// An instruction, and the value that it gives. The binary's ids are given out later.
    Id
}

impl Id {
    /// No module has so many instructions that an id takes more.
    pub const BITS: u32 = 24;
    pub const MOST: u32 = (1 << Self::BITS) - 1;
}

/// An opcode, or a marker of structured control. The operands are listed with each marker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    /// Operands are SPIR-V's, with these exceptions. `Constant`, bools included: low word, high word. `ExtInst`: a
    /// [`Library`] in place of the set. `Variable`: its index in [`Module::variables`], then any initialiser.
    /// `Function`, whose type is the function's: its `FunctionEnd`.
    Op(Op),
    /// Condition, `Else`, `EndIf`.
    If,
    Else,
    EndIf,
    /// A result of a selection, right after its `EndIf`: the `If`, the value of each arm.
    Merge,
    /// `While`, `EndLoop`.
    Loop,
    /// A loop's variable, right after the `Loop`: its first value, its value for the next round.
    Carried,
    /// The loop's one exit: the condition to stay.
    While,
    EndLoop,
    /// A result of a loop, right after its `EndLoop`: the `Loop`, a value from before its `While`.
    Exit,
    /// Keeps its operand alive.
    Keep,
}

impl Code {
    /// A bit for each operand that is a literal and not an [`Id`]. The top bit goes for all later operands too.
    fn literals(self) -> i8 {
        let Code::Op(op) = self else { return 0 };
        match op {
            Op::Constant | Op::String => !0,
            Op::Variable => 0b1,
            Op::ExtInst => 0b11,
            Op::CompositeExtract | Op::Load => !0b1,
            Op::CompositeInsert | Op::VectorShuffle | Op::Store | Op::SDot | Op::UDot | Op::SUDot => !0b11,
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixMulAddKHR => !0b111,
            Op::CooperativeMatrixStoreKHR => !0b1111,
            _ if is_group_reduction(op) => 0b10,
            _ => 0,
        }
    }
}

/// A set of extended instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {
    Glsl,
    OpenCl,
    DebugPrintf,
}

/// Facts about one instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    /// It has an effect, or something that is live uses it.
    pub const LIVE: Self = Self(1);
    /// It belongs to no block: a constant, an undefined value, a string or a variable.
    pub const HOISTED: Self = Self(2);
    /// It is a `Constant`, or a composite of them.
    pub const CONSTANT: Self = Self(4);
    /// It must not be contracted.
    pub const EXACT: Self = Self(8);
    /// Its block no longer dominates what is being emitted.
    pub const HIDDEN: Self = Self(16);
    /// It is a variable or a parameter whose memory has been written by now.
    pub const WRITTEN: Self = Self(32);
    /// Its value may differ between the invocations of a workgroup. See `uniformity`.
    pub const VARYING: Self = Self(64);
    /// Some invocations of a workgroup may reach it while others do not.
    pub const DIVERGENT: Self = Self(128);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub const fn with(self, flag: Self) -> Self {
        Self(self.0 | flag.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Inst {
    pub code: Code,
    pub ty: Ty,
    /// The operands; or, if there are more than fit, where they start in the module's pool.
    pub(super) inline: [u32; Self::INLINE],
    pub(super) len: u16,
    pub(super) literals: i8,
    pub flags: Flags,
    pub(super) known: Known,
    /// The first numbered instruction whose latest operand this is. Only the others are hashed.
    pub(super) first_user: Id,
}

impl Default for Inst {
    fn default() -> Self {
        Self::new(Code::Keep, Ty::VOID, &[], Flags::NONE)
    }
}

impl Inst {
    pub(super) const INLINE: usize = 3;
    /// What a word count of 16 bits leaves beside the opcode, the type and the result.
    pub const MAX_OPERANDS: usize = u16::MAX as usize - 3;

    /// An instruction with its first operands, of which nothing is known yet.
    pub(super) fn new(code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Self {
        let inline = match *operands {
            [] => [0; 3],
            [a] => [a, 0, 0],
            [a, b] => [a, b, 0],
            [a, b, c, ..] => [a, b, c],
        };
        let (len, literals) = (operands.len() as u16, code.literals());
        Self { code, ty, inline, len, literals, flags, known: Known::default(), first_user: Id::NONE }
    }

    pub fn is(&self, op: Op) -> bool {
        self.code == Code::Op(op)
    }

    /// Whether it is written in a block.
    pub fn is_code(&self) -> bool {
        self.flags.has(Flags::LIVE) && !self.flags.has(Flags::HOISTED)
    }

    pub(super) fn operands<'s>(&'s self, long_operands: &'s Pool<u32>) -> &'s [u32] {
        let [start, ..] = self.inline;
        match self.inline.get(..self.len.into()) {
            Some(few) => few,
            None => long_operands.list(List::new(start, self.len.into())),
        }
    }

    /// Whether an operand is an [`Id`], and not a literal.
    pub fn is_id(&self, operand: usize) -> bool {
        self.literals == 0 || (self.literals >> operand.min(7)) & 1 == 0
    }
}

/// Whether the instruction takes a scope, a group operation and a value.
pub(super) fn is_group_reduction(op: Op) -> bool {
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) || within(Op::GroupIAdd, Op::GroupSMax)
}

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

/// A construct that is being emitted.
#[derive(Clone, Copy, Default)]
pub(super) struct Open {
    pub marker: Id,
    /// How many of [`Module::visible`] are from outside it.
    pub visible: u32,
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
        /// Value numbering of what is hoisted.
        pub(super) constants: Index,
        /// Value numbering within the current entry point.
        pub(super) numbered: Index,
        /// What was numbered inside the open constructs.
        pub(super) visible: Pool<Id>,
        pub(super) open: Pool<Open>,
        /// Helper functions by their keys.
        pub(super) helpers: Pool<(u32, Id)>,
        pub(super) worklist: Pool<Id>,
    }
}

impl Module {
    pub fn operands<'s>(&'s self, inst: &'s Inst) -> &'s [u32] {
        inst.operands(&self.long_operands)
    }

    /// One operand of an instruction, as an id.
    pub fn operand(&self, id: Id, n: usize) -> Id {
        let operand = self.insts.get(id.0 as usize).and_then(|inst| self.operands(inst).get(n));
        operand.map_or(Id::NONE, |&word| Id(word))
    }

    pub fn flags(&self, id: Id) -> Flags {
        self.insts.get(id.0 as usize).map_or(Flags::NONE, |inst| inst.flags)
    }

    pub(super) fn flag(&mut self, id: Id, flag: Flags) {
        self.insts.edit(id, |inst| inst.flags = inst.flags.with(flag));
    }

    /// The bits of each lane of a constant scalar or vector. Unused lanes are 0.
    pub fn constant_lanes(&self, id: Id) -> Option<[u64; 4]> {
        let inst = self.insts.get(id.0 as usize).filter(|inst| inst.flags.has(Flags::CONSTANT))?;
        let bits = |Inst { inline: [low, high, _], .. }: Inst| u64::from(high) << 32 | u64::from(low);
        let mut lanes = [0; 4];
        match inst.ty.lanes() {
            1 => return inst.is(Op::Constant).then(|| [bits(*inst), 0, 0, 0]),
            _ => lanes.iter_mut().zip(self.operands(inst)).for_each(|(lane, &id)| *lane = bits(self.insts.at(Id(id)))),
        }
        Some(lanes)
    }
}
