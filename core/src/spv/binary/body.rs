//! Function bodies: markers become blocks, merges and phis.

use super::writer::{Writer, put};
use crate::base::{OrInternal, Result};
use crate::spv::inst::is_group_reduction;
use crate::spv::{Code, Flags, Id, Inst, Kind, Ty, TyData, Variable};
use crate::target::{Atomics, Capability};
use spirv::{Decoration, GroupOperation, Op, StorageClass};

/// A loop's three labels are consecutive: the header, then these.
const CONTINUE: u32 = 1;
const MERGE: u32 = 2;

impl Writer<'_> {
    pub(super) fn function(&mut self, function: Id, variables: &[Variable]) -> Result {
        let module = self.module;
        let ty = module.insts.at(function).ty;
        let TyData::Function { result, parameters } = module.types.data(ty) else {
            return Err(self.reporter.internal("a function has no function type"));
        };
        let head = [self.ty(result)?, self.result(function), 0, self.ty(ty)?];
        self.put(Op::Function, &head)?;
        let mut position = function.0 + 1;
        for _ in 0..parameters.len {
            let operands = [self.ty(module.insts.at(Id(position)).ty)?, self.result(Id(position))];
            self.put(Op::FunctionParameter, &operands)?;
            position += 1;
        }
        let entry = self.fresh();
        self.label(entry)?;
        for local in variables.iter().filter(|variable| variable.class == StorageClass::Function) {
            if module.flags(local.id).contains(Flags::LIVE) {
                self.id(local.id)?;
            }
        }
        let end = module.operand(function, 0).0;
        while position < end {
            let inst = module.insts.get(position as usize).or_internal(self.reporter)?;
            match inst.code {
                Code::Op(Op::Function) => position = position.max(module.operand(Id(position), 0).0),
                _ if !inst.is_code() => {}
                Code::Op(op) => self.instruction(Id(position), op, inst)?,
                _ => self.marker(Id(position), inst)?,
            }
            position += 1;
        }
        self.put(Op::FunctionEnd, &[])
    }

    fn marker(&mut self, id: Id, inst: &Inst) -> Result {
        let [first, second, third] = inst.inline.map(Id);
        match inst.code {
            Code::If => self.begin_selection(id, first, second, third),
            Code::Else | Code::EndIf => self.end_arm(id, inst.code == Code::Else),
            Code::Merge => {
                let [yes, no] = [1, 2].map(|marker| self.ids.at(self.module.operand(first, marker).0));
                self.phi(id, inst.ty, [(second, yes), (third, no)])
            }
            Code::Loop => {
                self.close_header()?;
                let [header, ..] = [(); 3].map(|()| self.fresh());
                [first, second].iter().for_each(|marker| self.ids.set(marker.0, header));
                self.put(Op::Branch, &[header])?;
                (self.preheader, self.open_header) = (self.block, Some((header, inst.loop_control())));
                self.label(header)
            }
            Code::Carried => self.phi(id, inst.ty, [(first, self.preheader), (second, self.block + CONTINUE)]),
            Code::While => {
                let (header, condition, body) = (self.ids.at(id.0), self.id(first)?, self.fresh());
                self.loop_merge()?;
                self.put(Op::BranchConditional, &[condition, body, header + MERGE])?;
                self.label(body)
            }
            Code::EndLoop => {
                let header = self.ids.at(id.0);
                self.put(Op::Branch, &[header + CONTINUE])?;
                self.label(header + CONTINUE)?;
                self.put(Op::Branch, &[header])?;
                self.label(header + MERGE)
            }
            Code::Exit | Code::Keep | Code::Op(_) => Ok(()),
        }
    }

    /// Until its arm ends, a marker's slot holds the merge label; from then on, the arm's last block, for the phis.
    fn begin_selection(&mut self, start: Id, condition: Id, middle: Id, end: Id) -> Result {
        self.close_header()?;
        self.line(start)?;
        let (condition, first_arm, merge) = (self.id(condition)?, self.fresh(), self.fresh());
        let second = self.module.between(middle, end);
        let has_second_arm = second.iter().any(Inst::is_code);
        let second_arm = if has_second_arm { self.fresh() } else { merge };
        self.put(Op::SelectionMerge, &[merge, 0])?;
        self.put(Op::BranchConditional, &[condition, first_arm, second_arm])?;
        self.ids.set(middle.0, merge);
        self.ids.set(end.0, merge);
        self.out.arms.push((self.block, second_arm))?;
        self.label(first_arm)
    }

    fn end_arm(&mut self, marker: Id, is_first: bool) -> Result {
        let merge = self.ids.at(marker.0);
        let (header, second_arm) = self.out.arms.last().copied().or_internal(self.reporter)?;
        if !is_first {
            self.out.arms.pop();
            if second_arm == merge {
                self.ids.set(marker.0, header);
                return Ok(());
            }
        }
        self.ids.set(marker.0, self.block);
        self.put(Op::Branch, &[merge])?;
        self.label(if is_first { second_arm } else { merge })
    }

    fn loop_merge(&mut self) -> Result {
        self.open_header.take().map_or(Ok(()), |(header, control)| {
            self.put(Op::LoopMerge, &[header + MERGE, header + CONTINUE, control.bits()])
        })
    }

    /// A header can hold the loop's test, but not the start of another construct.
    fn close_header(&mut self) -> Result {
        if self.open_header.is_none() {
            return Ok(());
        }
        self.loop_merge()?;
        let next = self.fresh();
        self.put(Op::Branch, &[next])?;
        self.label(next)
    }

    fn phi(&mut self, id: Id, ty: Ty, [(one, from_one), (other, from_other)]: [(Id, u32); 2]) -> Result {
        let operands = [self.ty(ty)?, self.result(id), self.id(one)?, from_one, self.id(other)?, from_other];
        self.put(Op::Phi, &operands)
    }

    fn label(&mut self, label: u32) -> Result {
        (self.block, self.position) = (label, None);
        self.put(Op::Label, &[label])
    }

    fn put(&mut self, op: Op, operands: &[u32]) -> Result {
        put(self.code, op, operands)
    }

    fn instruction(&mut self, id: Id, op: Op, inst: &Inst) -> Result {
        self.line(id)?;
        let operands = self.module.operands(inst);
        let has_result = inst.ty != Ty::VOID || matches!(op, Op::ExtInst | Op::FunctionCall);
        let count = |extra: u32| (operands.len() as u32 + extra) << 16 | op as u32;
        let mut result = 0;
        if has_result {
            let ty = self.ty(inst.ty)?;
            result = self.result(id);
            self.code.push_with(count(3), &[ty, result])?;
        } else {
            self.code.push(count(1))?;
        }
        let start = self.code.count();
        for (n, &operand) in operands.iter().enumerate() {
            let word = if inst.is_id(n) { self.id(Id(operand))? } else { operand };
            self.code.push(word)?;
        }
        if inst.flags.contains(Flags::EXACT) {
            self.exact = true;
            if !self.environment.target.is_opencl() {
                put(&mut self.out.decorations, Op::Decorate, &[result, Decoration::NoContraction as u32])?;
            }
        }
        if let (Op::ExtInst, Some(&library)) = (op, operands.first()) {
            let set = self.library(library)?;
            self.code.set(start, set);
        }
        self.require_for(op, inst.ty, operands)
    }

    fn library(&mut self, library: u32) -> Result<u32> {
        let unused = self.bound;
        let set = self.libraries.get_mut(library as usize).or_internal(self.reporter)?;
        if *set == 0 {
            (*set, self.bound) = (unused, unused.saturating_add(1));
        }
        Ok(*set)
    }

    /// Notes the capabilities that an instruction needs beyond those of its types.
    fn require_for(&mut self, op: Op, ty: Ty, operands: &[u32]) -> Result {
        use Capability::*;
        if (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32)) {
            return self.require_for_atomic(Id(*operands.first().or_internal(self.reporter)?));
        }
        let needed: &[Capability] = match op {
            Op::AtomicFAddEXT if ty.bits() == 64 => &[AtomicFloat64AddEXT],
            Op::AtomicFAddEXT => &[AtomicFloat32AddEXT],
            Op::GroupNonUniformShuffle | Op::GroupNonUniformShuffleXor => &[GroupNonUniformShuffle],
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformBroadcastFirst => &[GroupNonUniformBallot],
            Op::GroupNonUniformRotateKHR => &[GroupNonUniformRotateKHR],
            Op::FmaKHR => &[FMAKHR],
            Op::SDot | Op::UDot | Op::SUDot if operands.len() > 2 => &[DotProduct, DotProductInput4x8BitPacked],
            Op::SDot | Op::UDot | Op::SUDot => &[DotProduct, DotProductInputAll],
            _ if !is_group_reduction(op) => &[],
            _ if op as u32 <= Op::GroupSMax as u32 => &[Groups],
            _ if operands.get(1) == Some(&(GroupOperation::ClusteredReduce as u32)) => &[GroupNonUniformClustered],
            _ => &[GroupNonUniformArithmetic],
        };
        needed.iter().for_each(|&capability| self.features.add_capability(capability));
        Ok(())
    }

    /// Floats are only ever accessed atomically in buffers.
    fn require_for_atomic(&mut self, pointer: Id) -> Result {
        let TyData::Pointer { pointee, class } = self.module.types.data(self.module.insts.at(pointer).ty) else {
            return Err(self.reporter.internal("an atomic instruction has no pointer"));
        };
        match (pointee.kind() == Kind::Float, pointee.bits()) {
            (true, 64) => self.features.add_atomics(Atomics::BufferFloat64),
            (true, _) => self.features.add_atomics(Atomics::BufferFloat32),
            (false, 64) => {
                let is_shared = class == StorageClass::Workgroup;
                self.features.add_atomics(if is_shared { Atomics::WorkgroupInt64 } else { Atomics::BufferInt64 });
                self.features.add_capability(Capability::Int64Atomics);
            }
            (false, _) => {}
        }
        Ok(())
    }
}
