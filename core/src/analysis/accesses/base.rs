//! The memory behind views, and which of it may be the same.

use crate::base::handle;
use crate::ir::{Function, GlobalId, Ir, Value};
use crate::options::Options;

handle!(BaseId);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Base {
    /// An argument or an attribution of the kernel, an allocation, or a constant tensor.
    Value(Value),
    Global(GlobalId),
    /// The memory of `gpu.dynamic_shared_memory`.
    #[default]
    DynamicShared,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BaseData {
    /// Only an argument has them.
    pub promises: Option<Promises>,
    /// A memref with no known base may be a view of it.
    pub escapes: bool,
    pub usage: Usage,
    /// Its scalars, if it is dense and its type gives its size.
    pub scalars: Option<i64>,
}

/// What a function may do to a base.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub written: bool,
    /// A store may write part of a 32-bit word.
    pub written_in_part: bool,
    /// It has atomic additions of floats, and other atomics.
    pub float_sums: bool,
    pub other_atomics: bool,
    /// A `memref.view` gives it scalars that are not bytes.
    pub retyped: bool,
    /// Such a view may start inside a scalar.
    pub skewed: bool,
    /// Cooperative matrices lie in it.
    pub matrices: bool,
    /// The most bits, up to 128, that an access to several scalars is sure to cover and to be aligned to.
    pub widest: u32,
}

impl Usage {
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            written: self.written | other.written,
            written_in_part: self.written_in_part | other.written_in_part,
            float_sums: self.float_sums | other.float_sums,
            other_atomics: self.other_atomics | other.other_atomics,
            retyped: self.retyped | other.retyped,
            skewed: self.skewed | other.skewed,
            matrices: self.matrices | other.matrices,
            widest: self.widest.max(other.widest),
        }
    }
}

/// What is known about the memory that a host binds to a memref argument.
#[derive(Clone, Copy, Default)]
pub(crate) struct Promises {
    /// Its descriptor set and binding.
    place: (u32, u32),
    /// The source or the options promise that it overlaps no other argument.
    is_apart: bool,
    /// The options except it from that promise.
    is_excepted: bool,
    /// A bit for each `memref.distinct_objects` that names it.
    pub distinct_groups: u32,
}

impl Promises {
    pub fn of(ir: &Ir, kernel: &Function, options: &Options, position: u32) -> Self {
        let abi = ir.argument_abis.list(kernel.argument_abis).iter().find(|abi| abi.argument == position);
        Self {
            place: abi.map_or((0, position), |abi| (abi.set, abi.binding)),
            is_apart: options.no_alias || ir.noalias.list(kernel.noalias).binary_search(&position).is_ok(),
            is_excepted: options.may_alias.contains(&position),
            distinct_groups: 0,
        }
    }

    /// Whether two arguments are said to overlap, by one binding or by the options.
    pub fn ties_to(&self, other: &Self) -> bool {
        self.place == other.place || self.is_excepted && other.is_excepted
    }

    pub fn may_overlap(&self, other: &Self) -> bool {
        self.ties_to(other) || !(self.is_apart || other.is_apart || self.distinct_groups & other.distinct_groups != 0)
    }
}
