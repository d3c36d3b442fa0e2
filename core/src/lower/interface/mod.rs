//! How the outside reaches a function: a kernel's bindings and push constants, or plain parameters for `opt`.

mod arguments;
mod bound;
mod kernel;
mod limits;
#[cfg(feature = "printer")]
mod signature;
mod slots;

pub(super) use arguments::Argument;

use super::state::{Findings, Lowering};
use crate::base::Result;
use crate::ir::Function;
use crate::spv::{EntryPoint, Id, Ty};
use spirv::StorageClass;

impl Lowering<'_> {
    /// Forgets an earlier attempt at the function, but for the needs that it found.
    fn begin_attempt(&mut self) {
        self.reporter.at.set(self.ir.functions.at(self.function).span);
        (self.findings, self.builtins) = (Findings::default(), Default::default());
        self.first_variable = self.b.view(|module| module.variables.count());
        self.pools.ids.clear();
        self.pools.sizes.clear();
        self.pools.roots.clear();
        self.pools.convergent.clear();
        self.pools.scratch_arrays.clear();
        self.pools.arguments.clear();
        self.pools.members.clear();
        self.pools.matrices.clear();
        self.pools.parameters.clear();
    }

    /// Starts a function with the parameters that were planned.
    fn begin_with_parameters(&mut self, result: Ty) -> Result<Id> {
        let (b, pools) = (self.b, &mut *self.pools);
        let function = b.begin_function(result, &pools.members);
        pools.members.iter().try_for_each(|parameter| pools.parameters.push(b.parameter(parameter.ty).id))?;
        Ok(function)
    }

    fn allocate_attributions(&mut self, function: &Function) -> Result {
        let attributions = self.ir.blocks.at(function.body).arguments.iter().skip(function.inputs.len as usize);
        for (n, value) in (0..).zip(attributions) {
            let class =
                if n < function.workgroup_attributions { StorageClass::Workgroup } else { StorageClass::Function };
            let sizes = self.pools.sizes.extend(self.ir.shape(self.ir.type_of(value)))?;
            self.allocate(value, sizes, class)?;
        }
        Ok(())
    }

    fn add_entry_point(&self, function: Id, name: &[u8]) {
        self.b.edit(|module| {
            let (name, variables) = (module.names.extend(name)?, module.variables.since(self.first_variable));
            module.entry_points.push(EntryPoint { function, name, workgroup_size: self.workgroup_size, variables })
        });
    }
}
