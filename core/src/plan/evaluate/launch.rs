//! Kernels that the source wrote itself keep their workgroups.

use super::state::Evaluator;
use crate::base::{OrInternal, Result, fail};
use crate::ir::{BlockId, Function, OpKind, Type, Value, ops};
use crate::plan::graph::MOST_GROUPS;
use crate::plan::nest::{Launch, Nest};

impl Evaluator<'_, '_> {
    pub fn launch(&mut self, op: ops::Launch) -> Result {
        let sizes = [
            op.grid_size_x(),
            op.grid_size_y(),
            op.grid_size_z(),
            op.block_size_x(),
            op.block_size_y(),
            op.block_size_z(),
        ];
        let launch = self.launch_sizes(&sizes, op.cluster_size_x(), op.dynamic_shared_memory_size())?;
        let body = op.body().or_internal(self.reporter)?;
        // The ids of the workgroup and of the invocation, and then how many there are of each, along each axis.
        let arguments = self.ir.blocks.at(body).arguments;
        for n in 0..6 {
            let kind = if n < 3 { OpKind::BlockId } else { OpKind::ThreadId };
            let id = self.graph.terms.apply_with(kind, n % 3, Type::INDEX, &[])?;
            self.set_scalar(arguments.nth(n.into()), id);
        }
        for (n, &size) in [launch.groups, launch.workgroup_size].as_flattened().iter().enumerate() {
            let size = self.graph.terms.number(size.into())?;
            self.set_scalar(arguments.nth(6 + n as u32), size);
        }
        self.run_launched(body, launch)
    }

    pub fn launch_function(&mut self, op: ops::LaunchFunc) -> Result {
        let sizes = [
            op.grid_size_x(),
            op.grid_size_y(),
            op.grid_size_z(),
            op.block_size_x(),
            op.block_size_y(),
            op.block_size_z(),
        ];
        let launch = self.launch_sizes(&sizes, op.cluster_size_x(), op.dynamic_shared_memory_size())?;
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
        self.pass(op.kernel_operands(), self.ir.blocks.at(kernel.body).arguments)?;
        self.run_kernel(&kernel, &launch)
    }

    /// Launches a function whose arguments are set.
    pub fn run_kernel(&mut self, kernel: &Function, launch: &Launch) -> Result {
        let outer = core::mem::replace(&mut self.scope, kernel.scope);
        self.run_launched(kernel.body, Launch { subgroup_size: kernel.subgroup_size, ..*launch })?;
        self.scope = outer;
        Ok(())
    }

    fn run_launched(&mut self, body: BlockId, launch: Launch) -> Result {
        if let Some(groups) = launch.groups.iter().find(|&&groups| groups > MOST_GROUPS) {
            let cause = "this launches {} workgroups along an axis, and the limit is {}\nspread them over two axes";
            return fail!(self.reporter, Limit, cause, groups, MOST_GROUPS);
        } else if launch.groups.contains(&0) {
            return Ok(());
        }
        let last = self.ir.blocks_from(body).last().or_internal(self.reporter)?;
        let (first, end) = (self.ir.blocks.at(body).first_op, self.ir.op(self.ir.blocks.at(last).terminator).end);
        let captured = self.capture(first, end, Some(body), &[])?;
        self.run_captured(&captured, &mut Nest { launch: Some(launch), ..Nest::default() }).map(drop)
    }

    /// `sizes` are those of the grid, and then those of a workgroup.
    fn launch_sizes(&mut self, sizes: &[Value; 6], cluster: Option<Value>, shared: Option<Value>) -> Result<Launch> {
        if cluster.is_some() {
            return fail!(self.reporter, Unsupported, "Vulkan has no clusters of workgroups");
        }
        let mut size_of = |value| match self.integer_of(value, "this launch")? {
            size @ 0..=0x7fff_ffff => Ok(size as u32),
            size => fail!(self.reporter, Invalid, "this launch has the size {}", size),
        };
        let (dynamic_shared_memory, mut numbers) = (Some(shared.map_or(Ok(0), &mut size_of)?), [[0; 3]; 2]);
        for (number, &size) in numbers.as_flattened_mut().iter_mut().zip(sizes) {
            *number = size_of(size)?;
        }
        let [groups, workgroup_size] = numbers;
        Ok(Launch { groups, workgroup_size, dynamic_shared_memory, subgroup_size: None })
    }
}
