//! Entry points, and the decorations of their variables.

use super::{Emitter, EntryPoint, Id, Variable};

impl Emitter {
    /// Makes a function an entry point, which owns the variables from `first_variable` on.
    pub fn add_entry_point(&self, function: Id, name: &[u8], workgroup_size: Option<[u32; 3]>, first_variable: u32) {
        self.edit(|module| {
            let (name, variables) = (module.names.extend(name)?, module.variables.since(first_variable));
            module.entry_points.push(EntryPoint { function, name, workgroup_size, variables })
        });
    }

    pub fn edit_variable(&self, pointer: Id, change: impl FnOnce(&mut Variable)) {
        self.edit(|module| {
            let number = module.operand(pointer, 0).0;
            let mut variable = module.variables.at(number);
            change(&mut variable);
            module.variables.set(number, variable);
            Ok(())
        });
    }
}
