//! Infers the known bits of a new integer instruction from those of its operands.

use super::known::Known;
use super::{Code, Flags, Id, Library, Module, Ty};
use spirv::{GlslStd450Op as Gl, Op};

/// The operands of an instruction that only moves, picks or merges bits. What is known of all those holds for it too.
fn sources(code: Code, operands: &[u32]) -> Option<&[u32]> {
    match (code, operands) {
        (Code::Merge | Code::Exit | Code::Op(Op::Select), [_, values @ ..]) => Some(values),
        (Code::Op(Op::ConstantComposite | Op::CompositeConstruct | Op::BitwiseOr | Op::BitwiseXor), all) => Some(all),
        (Code::Op(Op::CompositeExtract | Op::VectorExtractDynamic), _) => operands.get(..1),
        (Code::Op(Op::VectorShuffle | Op::CompositeInsert), _) => operands.get(..2),
        (Code::Op(Op::ExtInst), [library, number, values @ ..]) if is_min_or_max(*library, *number) => Some(values),
        _ => None,
    }
}

fn is_min_or_max(library: u32, number: u32) -> bool {
    library == Library::Glsl as u32 && [Gl::UMin, Gl::UMax, Gl::SMin, Gl::SMax].iter().any(|&op| op as u32 == number)
}

impl Module {
    /// Gives a new integer instruction its known bits, and the flags that it inherits.
    pub(super) fn infer(&mut self, id: Id, code: Code, ty: Ty, operands: &[u32]) {
        let of = |&operand: &u32| self.insts.at(Id(operand));
        let (mut known, mut flags) = (Known::default(), Flags::empty());
        if let Some(sources) = sources(code, operands) {
            known = sources.iter().map(|source| of(source).known).reduce(Known::either).unwrap_or(known);
            let is_natural = |source: &u32| of(source).known.leading_zeros > 0;
            if code == Code::Op(Op::ExtInst)
                && operands.get(1) == Some(&(Gl::SMax as u32))
                && sources.iter().any(is_natural)
            {
                known.leading_zeros = known.sign_copies + 1;
            }
            sources.iter().for_each(|source| flags |= of(source).flags & Flags::SIGN_EXTENDED_WORD);
        } else if let Code::Op(op) = code {
            let width = ty.bits() as i32;
            if let Some((zeros, signs, trailing)) = self.counts(op, width, operands) {
                known = Known::new(width, zeros, signs, trailing);
            }
            if let (Op::SConvert, Ty::I64, [from]) = (op, ty.lane(), operands) {
                flags.set(Flags::SIGN_EXTENDED_WORD, of(from).ty.bits() == 32);
            }
        }
        self.insts.edit(id, |inst| (inst.known, inst.flags) = (known, inst.flags | flags));
    }

    /// The most that an integer can be, read as unsigned.
    fn greatest(&self, id: Id) -> u64 {
        let inst = self.insts.at(id);
        self.splat(id).unwrap_or_else(|| inst.known.possible(inst.ty))
    }

    /// Lower bounds on the leading zeros, sign copies and trailing zeros of a result. They may lie outside its width.
    fn counts(&self, op: Op, width: i32, operands: &[u32]) -> Option<(i32, i32, i32)> {
        let of = |operand| self.insts.at(Id(operand)).known.counts();
        let amount = |operand| self.splat(Id(operand)).map(|bits| bits.min(64) as i32);
        Some(match (op, operands) {
            (Op::Constant, &[low, high]) => {
                let bits = (u64::from(high) << 32 | u64::from(low)) << (64 - width);
                (
                    bits.leading_zeros() as i32,
                    bits.leading_ones() as i32 - 1,
                    bits.trailing_zeros() as i32 - (64 - width),
                )
            }
            (Op::BitwiseAnd | Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::UMod, &[x, y]) => {
                let ((zeros, signs, trailing), (other_zeros, other_signs, other_trailing)) = (of(x), of(y));
                let (least_signs, least_trailing) = (signs.min(other_signs), trailing.min(other_trailing));
                match op {
                    Op::BitwiseAnd => (zeros.max(other_zeros), least_signs, trailing.max(other_trailing)),
                    Op::IAdd | Op::IMul if zeros > 0 && other_zeros > 0 => {
                        // The greatest operands give the greatest result.
                        let (x, y) = (self.greatest(Id(x)), self.greatest(Id(y)));
                        let (greatest, trailing) = match op {
                            Op::IAdd => (x.saturating_add(y), least_trailing),
                            _ => (x.saturating_mul(y), trailing + other_trailing),
                        };
                        (greatest.leading_zeros() as i32 - (64 - width), 0, trailing)
                    }
                    Op::IAdd => (0, least_signs - 1, least_trailing),
                    Op::ISub => (0, least_signs - 1, least_trailing),
                    Op::IMul => (0, signs + other_signs - width, trailing + other_trailing),
                    Op::UDiv => (zeros + self.splat(Id(y)).and_then(u64::checked_ilog2).unwrap_or(0) as i32, 0, 0),
                    _ => (zeros.max(other_zeros), 0, 0),
                }
            }
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[x, by]) => {
                let ((zeros, signs, trailing), by) = (of(x), amount(by));
                match op {
                    Op::ShiftLeftLogical => by.map_or((0, 0, trailing), |by| (zeros - by, signs - by, trailing + by)),
                    Op::ShiftRightLogical => by.map_or((zeros, 0, 0), |by| (zeros + by, 0, trailing - by)),
                    _ => by.map_or((zeros, signs, 0), |by| (zeros, signs + by, trailing - by)),
                }
            }
            (Op::Not, &[x]) => (0, of(x).1, 0),
            (Op::BitCount, _) => (width - 7, 0, 0),
            (Op::BitFieldUExtract, &[.., count]) => (width - amount(count)?, 0, 0),
            (Op::BitFieldSExtract, &[.., count]) => (0, width - amount(count)?, 0),
            (Op::UConvert | Op::SConvert, &[x]) => {
                let (zeros, signs, trailing) = of(x);
                match width - self.insts.at(Id(x)).ty.bits() as i32 {
                    grown @ 1.. if op == Op::UConvert => (zeros + grown, 0, trailing),
                    grown @ 1.. if zeros == 0 => (0, signs + grown, trailing),
                    grown => (zeros + grown, signs + grown, trailing),
                }
            }
            _ => return None,
        })
    }
}
