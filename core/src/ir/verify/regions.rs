//! Regions, their blocks and terminators, and branches between blocks.

use super::*;

impl OpKind {
    /// The operation that ends this one's regions, if it has any.
    pub fn terminator(self) -> Option<Self> {
        Some(match self {
            Self::If | Self::For | Self::While | Self::IndexSwitch | Self::ExecuteRegion => Self::Yield,
            Self::AffineFor | Self::AffineIf => Self::AffineYield,
            Self::GenericAtomicRmw => Self::AtomicYield,
            Self::AllocaScope => Self::AllocaScopeReturn,
            Self::Mask => Self::VectorYield,
            Self::AllReduce => Self::GpuYield,
            _ => return None,
        })
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn has_regions(self) -> bool {
        self.terminator().is_some()
    }

    #[inline]
    pub fn is_branch(self) -> bool {
        matches!(self, Self::Branch | Self::CondBranch | Self::Switch)
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        use OpKind::*;
        self.is_branch()
            || matches!(self, Unreachable | Return | GpuReturn | Condition | Yield | AffineYield)
            || matches!(self, AtomicYield | AllocaScopeReturn | VectorYield | GpuYield)
    }
}

type Expected<'a> = &'a mut dyn Iterator<Item = Type>;

impl Checker<'_> {
    pub(super) fn function_blocks(&self, function: &Function) -> Result {
        let list = |types| self.ir.type_lists.list(types).iter().copied();
        let entry = self.ir.blocks.at(function.body).arguments;
        let attributions = if function.is_gpu { entry.count.saturating_sub(function.inputs.len) } else { 0 };
        let declared = Values { count: entry.count - attributions, ..entry };
        self.agree("argument", &mut self.types(declared), &mut list(function.inputs))?;
        let are_memrefs = self.types(entry).skip(declared.count as usize).all(|ty| self.ir.memref(ty).is_some());
        self.require(
            are_memrefs && function.workgroup_attributions <= attributions,
            "needs a memref for each attribution",
        )?;
        let exit = if function.is_gpu { OpKind::GpuReturn } else { OpKind::Return };
        self.ir
            .blocks_from(function.body)
            .try_for_each(|block| self.block(block, exit, &mut list(function.results), true))
    }

    /// Checks that a block ends in `exit` with these operands, or in a branch where it may.
    fn block(&self, block: BlockId, exit: OpKind, operands: Expected, may_branch: bool) -> Result {
        let Block { first_op, terminator, .. } = self.ir.blocks.at(block);
        let at = |id| Checker { op: self.ir.op(id), id, ..*self };
        if terminator == OpId::NONE {
            return Err(self.fail("has an empty block\nend it with `{}`", &[&exit.name()]));
        }
        let mut id = first_op;
        while id < terminator {
            let Some(op) = self.ir.ops.get(id.0 as usize) else { break };
            if op.kind.is_terminator() {
                return at(id).require(false, "must be the last operation of its block");
            }
            id = op.end;
        }
        let last = at(terminator);
        match last.op.kind {
            kind if kind == exit => last.agree("operand", &mut last.operands_from(0), operands),
            kind if may_branch && (kind.is_branch() || kind == OpKind::Unreachable) => Ok(()),
            _ => Err(last.fail("cannot end this block\nend it with `{}`", &[&exit.name()])),
        }
    }

    pub(super) fn regions(&self) -> Result {
        use OpKind::*;
        let (ir, kind) = (self.ir, self.op.kind);
        let has_combiner = ir.combiner(self.op).is_some();
        let regions = match kind {
            If | AffineIf if self.op.result_count == 0 && ir.region(self.op, 1).is_none() => 1,
            If | AffineIf | While => 2,
            IndexSwitch => 1 + self.distinct_cases()?,
            AllReduce if has_combiner => 0,
            _ => 1,
        };
        match kind {
            For => {
                self.require(self.operand(0).scalar().is_some(), "needs scalar bounds")?;
                self.in_domain(self.value(0), Domain::Int)?;
                self.agree("result", &mut self.results(), &mut self.operands_from(3))?;
            }
            AffineFor => {
                let bounded = ir.map(self.op, Key::Map).results > 0 && ir.map(self.op, Key::UpperBound).results > 0;
                self.require(bounded, "needs bounds that have a result")?;
                self.require(
                    ir.number(self.op, Key::Step).is_some_and(|step| step as i64 > 0),
                    "needs a positive step",
                )?;
                self.agree("result", &mut self.results(), &mut self.operands_from(self.map_inputs()))?;
            }
            AllReduce | GenericAtomicRmw => self.require(self.result(0).scalar().is_some(), "works on a scalar")?,
            _ => {}
        }
        let mut found = 0;
        for id in ir.blocks_from(self.op.blocks) {
            let block = ir.blocks.at(id);
            let is_entry = block.region == found;
            self.require(is_entry || block.region < found, "has an empty region")?;
            self.require(is_entry || kind == ExecuteRegion, "needs one block in each region")?;
            found += u32::from(is_entry);
            // The values that a loop carries come after these.
            let (leading, repeats) = match kind {
                For => (self.operand(0), 1),
                AffineFor => (Type::INDEX, 1),
                GenericAtomicRmw => (self.result(0), 1),
                AllReduce => (self.result(0), 2),
                _ => (Type::NONE, 0),
            };
            let carried = if matches!(kind, For | AffineFor | While) { usize::MAX } else { 0 };
            let arguments = &mut self.types(block.arguments);
            if kind == While && block.region == 0 {
                self.agree("block argument", arguments, &mut self.operands_from(0))?;
                self.block(id, Condition, &mut [Type::I1].into_iter().chain(self.results()), false)?;
                continue;
            }
            if is_entry {
                self.agree(
                    "block argument",
                    arguments,
                    &mut core::iter::repeat_n(leading, repeats).chain(self.results().take(carried)),
                )?;
            }
            let yielded: Expected = if kind == While { &mut self.operands_from(0) } else { &mut self.results() };
            self.block(id, kind.terminator().unwrap_or_default(), yielded, kind == ExecuteRegion)?;
        }
        self.counts("region", found as usize, regions)?;
        if kind == Mask { self.mask_body() } else { Ok(()) }
    }

    fn mask_body(&self) -> Result {
        let Block { first_op, terminator, .. } = self.ir.blocks.at(self.op.blocks);
        if first_op == terminator {
            if self.operand_count() == 1 {
                return Ok(());
            }
            self.agree("result", &mut self.results(), &mut self.operands_from(1))?;
            self.require(matches!(self.ty(self.result(0)), TypeData::Vector { .. }), "needs a vector as its passthru")?;
            return self.shaped_like(self.value(0), self.result(0));
        }
        let (masked, yielded) = (self.ir.op(first_op), self.ir.operands(self.ir.op(terminator)));
        let is_alone = masked.end == terminator && !masked.kind.has_regions();
        self.require(
            is_alone && masked.results().iter().eq(yielded.iter().copied()),
            "must hold one operation, and yield its results",
        )?;
        self.masks(first_op)
    }

    /// Counts a switch's cases, of which no two may be the same.
    fn distinct_cases(&self) -> Result<usize> {
        /// Cases in rising order are checked at once, and so many in any other.
        const UNSORTED: usize = 4096;
        let cases = self.ints(Key::Cases);
        if !cases.is_sorted_by(|a, b| a < b) {
            self.require(cases.len() <= UNSORTED, "has too many cases to be out of order")?;
            let repeats = cases.iter().enumerate().any(|(n, case)| cases.iter().take(n).any(|earlier| earlier == case));
            self.require(!repeats, "has the same case twice")?;
        }
        Ok(cases.len())
    }

    pub(super) fn successors(&self) -> Result {
        let successors = self.ints(Key::Successors);
        let (fixed, expected) = match self.op.kind {
            OpKind::Branch => (0, 1),
            OpKind::CondBranch => (1, 2),
            _ => (1, 1 + self.distinct_cases()?),
        };
        self.counts("successor", successors.len(), expected)?;
        let arguments = |&block: &i64| self.types(self.ir.blocks.at(BlockId(block as u32)).arguments);
        self.agree("block argument", &mut self.operands_from(fixed), &mut successors.iter().flat_map(arguments))
    }
}
