//! One instruction: its opcode, type, operands and flags.

use super::Ty;
use super::known::Known;
use crate::base::{List, Pool, handle};
use spirv::{LoopControl, Op};

handle! {
    /// An instruction, and the value that it gives. The binary's ids are given out later.
    Id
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
    /// A phi for a result of a selection, right after its `EndIf`: the `If`, the value of each arm.
    Merge,
    /// `While`, `EndLoop`.
    Loop,
    /// A phi in a loop's header, right after the `Loop`: its first value, its value for the next iteration.
    Carried,
    /// The loop's one exit: the condition to stay.
    While,
    EndLoop,
    /// A result of a loop, right after its `EndLoop`: the `Loop`, a value from before its `While`.
    Exit,
    /// Keeps its operand alive.
    Keep,
}

/// Which of an instruction's operands are literals. All others are [`Id`]s.
///
/// It has a bit for each operand, and the sign bit stands for all from the eighth on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Literals(i8);

impl Literals {
    pub const NONE: Self = Self(0);

    const fn from(first: u32) -> Self {
        Self(-1 << first)
    }

    const fn at(position: u32) -> Self {
        Self(1 << position)
    }

    pub fn contains(self, operand: usize) -> bool {
        self.0 >> operand.min(7) & 1 != 0
    }
}

impl Code {
    #[inline(always)]
    pub(super) fn literals(self) -> Literals {
        let Code::Op(op) = self else { return Literals::NONE };
        match op {
            Op::Constant | Op::String => Literals::from(0),
            Op::Variable => Literals::at(0),
            Op::ExtInst => Literals(0b11),
            Op::CompositeExtract | Op::Load => Literals::from(1),
            Op::CompositeInsert | Op::VectorShuffle | Op::Store | Op::SDot | Op::UDot | Op::SUDot => Literals::from(2),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixMulAddKHR => Literals::from(3),
            Op::CooperativeMatrixStoreKHR => Literals::from(4),
            Op::ImageFetch | Op::ImageRead => Literals::at(2),
            Op::ImageWrite => Literals::at(3),
            _ if is_group_reduction(op) => Literals::at(1),
            _ => Literals::NONE,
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

bitflags::bitflags! {
    /// Facts about one instruction.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        /// It has an effect, or something that is live uses it.
        const LIVE = 1;
        /// It belongs to no block: a constant, an undefined value, a string or a variable.
        const HOISTED = 1 << 1;
        /// It is a `Constant`, or a composite of them.
        const CONSTANT = 1 << 2;
        /// It must not be contracted.
        const EXACT = 1 << 3;
        /// Its construct has ended, so it no longer dominates new instructions.
        const OUT_OF_SCOPE = 1 << 4;
        /// It is a variable or a parameter whose memory has been written by now.
        const WRITTEN = 1 << 5;
        /// Its value may differ between the invocations of a workgroup. See `uniformity`.
        const VARYING = 1 << 6;
        /// Some invocations of a workgroup may reach it while others do not.
        const DIVERGENT = 1 << 7;
        /// Some lane may be a word that was sign-extended to 64 bits. See `Workaround::SignExtendedComparison`.
        const SIGN_EXTENDED_WORD = 1 << 8;
        /// It is a `Loop` that the driver is asked to unroll, or not to.
        const UNROLL = 1 << 14;
        const DONT_UNROLL = 1 << 15;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Inst {
    pub code: Code,
    pub ty: Ty,
    /// The operands; or, if there are more than fit, where they start in the module's pool.
    pub(super) inline: [u32; Self::INLINE],
    pub(super) len: u16,
    pub flags: Flags,
    pub(super) known: Known,
    pub(super) literals: Literals,
}

impl Default for Inst {
    fn default() -> Self {
        Self::new(Code::Keep, Ty::VOID, &[], Flags::empty())
    }
}

impl Inst {
    pub(super) const INLINE: usize = 3;
    /// What a word count of 16 bits leaves beside the opcode, the type and the result.
    pub const MAX_OPERANDS: usize = u16::MAX as usize - 3;

    /// An instruction with its first operands, of which nothing is known yet.
    pub(super) fn new(code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Self {
        let (inline, len) = (Self::first_words(operands), operands.len() as u16);
        Self { code, ty, inline, len, flags, known: Known::default(), literals: code.literals() }
    }

    /// As many operands as fit inline, padded with zeros.
    pub(super) fn first_words(operands: &[u32]) -> [u32; Self::INLINE] {
        match *operands {
            [] => [0; 3],
            [a] => [a, 0, 0],
            [a, b] => [a, b, 0],
            [a, b, c, ..] => [a, b, c],
        }
    }

    pub fn is(&self, op: Op) -> bool {
        matches!(self.code, Code::Op(own) if own == op)
    }

    /// The bits of a `Constant`.
    pub(super) fn scalar_bits(&self) -> u64 {
        let [low, high, _] = self.inline;
        u64::from(high) << 32 | u64::from(low)
    }

    /// What a `Loop` asks of the driver.
    pub fn loop_control(&self) -> LoopControl {
        let mut control = LoopControl::NONE;
        control.set(LoopControl::UNROLL, self.flags.contains(Flags::UNROLL));
        control.set(LoopControl::DONT_UNROLL, self.flags.contains(Flags::DONT_UNROLL));
        control
    }

    /// Whether the writers put it in a block: it is live, and not hoisted.
    pub fn is_code(&self) -> bool {
        self.flags.contains(Flags::LIVE) && !self.flags.contains(Flags::HOISTED)
    }

    pub(super) fn operands<'s>(&'s self, long_operands: &'s Pool<u32>) -> &'s [u32] {
        operands(&self.inline, self.len, long_operands)
    }

    /// Whether an operand is an [`Id`], and not a literal.
    pub fn is_id(&self, operand: usize) -> bool {
        !self.literals.contains(operand)
    }

    /// Those of its operands that are [`Id`]s.
    pub(super) fn ids(&self, operands: &[u32]) -> impl Iterator<Item = Id> {
        operands.iter().enumerate().filter(|&(n, _)| self.is_id(n)).map(|(_, &word)| Id(word))
    }
}

/// The `len` operands that an instruction's inline words hold, or say where to find.
pub(super) fn operands<'s>(inline @ [start, ..]: &'s [u32; Inst::INLINE], len: u16, long: &'s Pool<u32>) -> &'s [u32] {
    match inline.get(..len.into()) {
        Some(few) => few,
        None => long.list(List::new(*start, len.into())),
    }
}

/// Whether the instruction takes a scope, a group operation and a value.
pub(super) fn is_group_reduction(op: Op) -> bool {
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) || within(Op::GroupIAdd, Op::GroupSMax)
}
