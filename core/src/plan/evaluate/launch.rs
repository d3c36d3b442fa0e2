//! Kernels that the source wrote itself keep their workgroups.

use super::state::Evaluator;
use crate::base::{OrInternal, Result, fail};
use crate::ir::{BlockId, Function, OpKind, Type, Value, ops};
use crate::plan::graph::{Launch, MOST_GROUPS, Nest};

impl Evaluator<'_, '_> {
    pub fn launch(&mut self, op: ops::Launch) -> Result {
        let grid = [op.grid_size_x(), op.grid_size_y(), op.grid_size_z()];
        let block = [op.block_size_x(), op.block_size_y(), op.block_size_z()];
        let launch = self.launch_sizes(grid, block, op.cluster_size_x(), op.dynamic_shared_memory_size())?;
        let body = op.body().or_internal(self.reporter)?;
        let mut arguments = self.ir.blocks.at(body).arguments.iter();
        for kind in [OpKind::BlockId, OpKind::ThreadId] {
            for (axis, argument) in (0..3).zip(&mut arguments) {
                let id = self.graph.terms.apply_with(kind, axis, Type::INDEX, &[])?;
                self.set_scalar(argument, id);
            }
        }
        for (size, argument) in launch.groups.into_iter().chain(launch.workgroup_size).zip(arguments) {
            let size = self.graph.terms.number(size.into())?;
            self.set_scalar(argument, size);
        }
        self.run_launched(body, launch)
    }

    pub fn launch_function(&mut self, op: ops::LaunchFunc) -> Result {
        let grid = [op.grid_size_x(), op.grid_size_y(), op.grid_size_z()];
        let block = [op.block_size_x(), op.block_size_y(), op.block_size_z()];
        let launch = self.launch_sizes(grid, block, op.cluster_size_x(), op.dynamic_shared_memory_size())?;
        let Some(kernel) = self.ir.find_function(self.scope, op.kernel()).map(|id| self.ir.functions.at(id)) else {
            return fail!(self.reporter, Invalid, "no kernel is called `{}`", self.ir.name(op.kernel().name));
        };
        self.ir.check(kernel.defect, self.reporter)?;
        let declared = self.ir.type_lists.list(kernel.inputs).iter().copied();
        if kernel.body == BlockId::NONE || !declared.eq(self.ir.types_of(op.kernel_operands())) {
            let refusal =
                fail!(self.reporter, Invalid, "a launch needs a kernel with a body, and arguments of its types");
            self.reporter.note(kernel.span, "the kernel is defined here", &[]);
            return refusal;
        }
        self.pass(op.kernel_operands().iter().copied(), self.ir.blocks.at(kernel.body).arguments)?;
        self.run_kernel(&kernel, launch)
    }

    /// Launches a function whose arguments are set.
    pub fn run_kernel(&mut self, kernel: &Function, launch: Launch) -> Result {
        let outer = core::mem::replace(&mut self.scope, kernel.scope);
        self.run_launched(kernel.body, Launch { subgroup_size: kernel.subgroup_size, ..launch })?;
        self.scope = outer;
        Ok(())
    }

    fn run_launched(&mut self, body: BlockId, launch: Launch) -> Result {
        if let Some(groups) = launch.groups.into_iter().find(|&groups| groups > MOST_GROUPS) {
            let cause = "this launches {} workgroups along an axis, and the limit is {}\nspread them over two axes";
            return fail!(self.reporter, Limit, cause, groups, MOST_GROUPS);
        } else if launch.groups.contains(&0) {
            return Ok(());
        }
        let last = self.ir.blocks_from(body).last().or_internal(self.reporter)?;
        let (first, end) = (self.ir.blocks.at(body).first_op, self.ir.op(self.ir.blocks.at(last).terminator).end);
        let captured = self.capture(first, end, Some(body), &[])?;
        self.run_captured(&captured, Nest { launch: Some(launch), ..Nest::default() }).map(drop)
    }

    fn launch_sizes(
        &mut self,
        grid: [Value; 3],
        block: [Value; 3],
        cluster: Option<Value>,
        shared: Option<Value>,
    ) -> Result<Launch> {
        if cluster.is_some() {
            return fail!(self.reporter, Unsupported, "Vulkan has no clusters of workgroups");
        }
        let mut size_of = |value| match self.integer_of(value, "this launch")? {
            size @ 0..=0x7fff_ffff => Ok(size as u32),
            size => fail!(self.reporter, Invalid, "this launch has the size {}", size),
        };
        let mut launch =
            Launch { dynamic_shared_memory: Some(shared.map_or(Ok(0), &mut size_of)?), ..Launch::default() };
        for (size, value) in
            launch.groups.iter_mut().chain(&mut launch.workgroup_size).zip(grid.into_iter().chain(block))
        {
            *size = size_of(value)?;
        }
        Ok(launch)
    }
}
