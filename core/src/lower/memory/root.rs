//! The memory behind views, and what the kernel does to it.

use crate::analysis::Promises;
use crate::convert::{Storage, Words};
use crate::ir::{GlobalId, Value};
use crate::spv::{Id, Ty};
use spirv::StorageClass;

/// What a root's accesses demand of its declaration and of one another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub words: Words,
    /// The source's atomics write it, so atomics must read it.
    pub atomics: bool,
    /// Some view of it may start inside a scalar. Otherwise every skew is 0, even one that a loop carries.
    pub skewed: bool,
    /// It is an image that may change, and so cannot be a sampled one.
    pub storage_image: bool,
    /// It is a buffer at a device address, and barriers must order its accesses. Only its type can say so.
    pub coherent: bool,
}

/// How a pointer leads to the array's elements.
#[derive(Clone, Copy, Default)]
pub(super) enum Path {
    #[default]
    ThroughStruct,
    ThroughArray,
    /// It points at the first one.
    Direct,
}

/// Where a root comes from.
#[derive(Clone, Copy, Default)]
pub(crate) enum Origin {
    /// The function declares it, or takes it as a plain parameter.
    #[default]
    Local,
    /// A `memref.global` without an initial value.
    Global(GlobalId),
    /// The memory of `gpu.dynamic_shared_memory`.
    DynamicShared,
    /// Constants, which may be those of a `memref.global`.
    Table(Option<GlobalId>),
    /// The host passes it. `row` is its place among the reflection's bindings, or for an address among its slots.
    Buffer { row: u32, overlap: Option<Overlap> },
}

/// What is known about the memory that a host binds to a memref argument.
#[derive(Clone, Copy)]
pub(crate) struct Overlap {
    pub argument: Value,
    pub promises: Promises,
}

/// What has been done to a root so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub read: bool,
    pub read_atomically: bool,
    pub written: bool,
    /// Parts of its words are written by atomics.
    pub patched: bool,
    /// It or an argument that overlaps it is patched, so atomics must read parts of its words.
    pub shares_words: bool,
    /// Its accesses must keep their order with those to another root.
    pub aliased: bool,
}

/// A variable, a pointer parameter, or a device address.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    /// Its place among the roots.
    pub(super) number: u32,
    pub pointer: Id,
    /// Its other variables, whose elements have 32, 64 and 128 bits, where an access has needed one. See `wide`.
    pub aliases: [Id; 3],
    /// The class that it was asked for in. That of its storage may be an older one.
    pub class: StorageClass,
    pub storage: Storage,
    pub origin: Origin,
    pub(super) needs: Needs,
    pub usage: Usage,
    /// The type of a pointer to one scalar word.
    pub(super) lane_pointer: Ty,
    pub(super) path: Path,
    /// It is a splat, of which the array holds one period.
    pub(super) repeats: bool,
}

impl Default for Root {
    fn default() -> Self {
        let (class, origin, usage, path) = (StorageClass::Function, Origin::Local, Usage::default(), Path::default());
        let storage =
            Storage { pointer: Ty::VOID, class, word: Ty::I32, bits: 32, length: None, bytes: None, image: None };
        Self {
            number: 0,
            pointer: Id::NONE,
            aliases: [Id::NONE; 3],
            class,
            storage,
            origin,
            needs: Needs::default(),
            usage,
            lane_pointer: Ty::VOID,
            path,
            repeats: false,
        }
    }
}

impl Root {
    /// The element of its array.
    pub fn word(&self) -> Ty {
        self.storage.word
    }

    pub(super) fn overlap(&self) -> Option<Overlap> {
        if let Origin::Buffer { overlap, .. } = self.origin { overlap } else { None }
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.storage.image.is_some_and(|image| !image.is_storage)
    }

    /// An image can only overlap another. A sampled one does not see stores, so it is apart unless it is excepted.
    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        let (Some(a), Some(b)) = (self.overlap(), other.overlap()) else { return false };
        let may_overlap =
            if self.is_sampled() || other.is_sampled() { Promises::ties_to } else { Promises::may_overlap };
        let is_alike = self.storage.image.is_some() == other.storage.image.is_some();
        self.pointer != other.pointer && is_alike && may_overlap(&a.promises, &b.promises)
    }
}
