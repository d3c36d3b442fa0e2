//! The interface of one attempt at a kernel.

use crate::base::{Pool, Reporter, pools};
use crate::ir::{Function, Ir, Type};
use crate::lower::control::Walker;
use crate::lower::memory::Memory;
use crate::lower::values::ValueMap;
use crate::options::Options;
use crate::reflect::Reflection;
use crate::spv::{Emitter, Id, Member};
use spirv::StorageClass;

/// How an argument reaches the kernel.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Passing {
    /// A memref, which may be an image, or a scalar in a buffer of one element.
    Buffer(StorageClass),
    /// A memref whose device address is in a slot.
    Address,
    Workgroup,
    /// In push constants, a uniform block or an OpenCL parameter.
    Slot,
    /// The options fix its value.
    #[default]
    Bound,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Argument {
    pub position: u32,
    pub ty: Type,
    pub passing: Passing,
    /// A buffer's descriptor set and binding. For OpenCL, the binding is the position of its parameter.
    pub place: (u32, u32),
}

pools! {
    pub(in crate::lower) struct InterfacePools {
        pub(super) arguments: Pool<Argument>,
        /// The members of the block of slots, or the types of the parameters.
        pub(super) members: Pool<Member>,
        pub(super) parameters: Pool<Id>,
    }
}

/// Declares a kernel's arguments, walks its body, and reflects what it found.
pub(in crate::lower) struct Interface<'a> {
    pub(super) ir: &'a Ir,
    pub(super) b: &'a Emitter,
    pub(super) reporter: &'a Reporter,
    pub(super) values: &'a ValueMap<'a>,
    pub(super) memory: &'a Memory<'a>,
    pub(super) walker: &'a Walker<'a>,
    pub(super) options: &'a Options<'a>,
    pub(super) function: &'a Function,
    pub(super) pools: &'a mut InterfacePools,
    pub(super) reflection: &'a mut Reflection,
}

impl<'a> Interface<'a> {
    pub fn new(
        walker: &'a Walker<'a>,
        options: &'a Options<'a>,
        function: &'a Function,
        pools: &'a mut InterfacePools,
        reflection: &'a mut Reflection,
    ) -> Self {
        let (memory, values @ &ValueMap { ir, b, reporter, .. }) = (walker.memory, walker.values);
        pools.clear();
        Self { ir, b, reporter, values, memory, walker, options, function, pools, reflection }
    }

    pub(super) fn is_opencl(&self) -> bool {
        self.b.target.is_opencl()
    }
}
