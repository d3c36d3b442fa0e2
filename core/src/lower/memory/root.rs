//! The memory behind views, and what the kernel does to it.

use super::Overlap;
use crate::base::{Result, fail};
use crate::convert::Storage;
use crate::ir::{GlobalId, MemRef};
use crate::lower::state::Lowering;
use crate::options::TypeRules;
use crate::spv::{Flags, Id, Kind, Ty, TyData, Val};
use spirv::{Op, Scope, StorageClass};

/// What an access demands of its memory's declaration and of all other accesses. That is found out by lowering the
/// kernel, which starts over if it comes too late.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::lower) struct Needs {
    /// It is an array of integers of at least 32 bits.
    pub words: bool,
    /// Atomics write it, so atomics must read it.
    pub atomics: bool,
    /// Atomics write parts of its words through another argument, so atomics must read parts of them.
    pub shares_words: bool,
    /// Some view of it may start inside a scalar. Otherwise every skew is 0, even one that a loop carries.
    pub skewed: bool,
}

impl Needs {
    pub const WORDS: Self = Self { words: true, atomics: false, shares_words: false, skewed: false };
    pub const ATOMIC_WORDS: Self = Self { atomics: true, ..Self::WORDS };
}

/// How a pointer leads to the array's elements.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::lower) enum Path {
    #[default]
    ThroughStruct,
    ThroughArray,
    /// It points at the first one.
    Direct,
}

/// A variable, or a pointer parameter.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Root {
    pub pointer: Id,
    /// The class that it was asked for in. That of its pointers may be an older one.
    pub class: StorageClass,
    pub word: Ty,
    pub bytes: Option<u64>,
    pub global: GlobalId,
    /// Its row in the reflection's bindings.
    pub binding: Option<u32>,
    pub overlap: Option<Overlap>,
    /// Its accesses must keep their order with those to another root.
    pub aliased: bool,
    /// The bits of one of its scalars.
    pub bits: u32,
    pub writable: bool,
    pub read: bool,
    pub read_plainly: bool,
    pub read_atomically: bool,
    /// Part of a word was read without an atomic.
    pub read_partly: bool,
    /// Parts of its words are written by atomics.
    pub patched: bool,
    pub written: bool,
    pub pointer_class: StorageClass,
    pub lane_pointer: Ty,
    pub path: Path,
}

impl Default for Root {
    #[cfg_attr(small, inline(never))]
    fn default() -> Self {
        Self {
            pointer: Id::NONE,
            class: StorageClass::Function,
            word: Ty::I32,
            bytes: None,
            global: GlobalId::NONE,
            binding: None,
            overlap: None,
            aliased: false,
            bits: 32,
            writable: true,
            read: false,
            read_plainly: false,
            read_atomically: false,
            read_partly: false,
            patched: false,
            written: false,
            pointer_class: StorageClass::Function,
            lane_pointer: Ty::VOID,
            path: Path::default(),
        }
    }
}

impl Root {
    fn is_private(&self) -> bool {
        matches!(self.class, StorageClass::Function | StorageClass::Private)
    }
}

impl<'a> Lowering<'a> {
    /// How the root with this number is to be stored.
    pub fn storage_of(&self, root: u32, memref: MemRef, sizes: &[i64], class: StorageClass) -> Result<Storage> {
        let as_words = self.pools.needs.at(root).words;
        self.b.with_types(|types| self.types.storage(types, memref, sizes, class, as_words))
    }

    pub fn add_root(&mut self, pointer: Val, storage: Storage, class: StorageClass, root: Root) -> Result {
        use StorageClass::*;
        let pointee =
            if let TyData::Pointer { pointee, .. } = self.b.ty_data(storage.pointer) { pointee } else { Ty::VOID };
        let path = match self.b.ty_data(pointee) {
            TyData::Struct { .. } => Path::ThroughStruct,
            TyData::Array { .. } => Path::ThroughArray,
            _ => Path::Direct,
        };
        self.pools.root_index.insert(self.pools.root_index.hash(&pointer.id), self.pools.roots.count())?;
        self.pools.roots.push(Root {
            pointer: pointer.id,
            class,
            word: storage.word,
            bits: storage.bits,
            bytes: storage.bytes,
            writable: root.writable && !matches!(class, Uniform | UniformConstant | PushConstant | Input),
            pointer_class: storage.class,
            lane_pointer: self.b.pointer_ty(storage.word.lane(), storage.class),
            path,
            ..root
        })?;
        self.pools.needs.resize(self.pools.needs.len().max(self.pools.roots.len()), Needs::default())
    }

    pub fn is_pointer(&self, value: Val) -> bool {
        value.ty().kind() == Kind::Other && matches!(self.b.ty_data(value.ty()), TyData::Pointer { .. })
    }

    pub(super) fn root_number(&self, pointer: Id) -> u32 {
        self.pools
            .root_index
            .find(self.pools.root_index.hash(&pointer), &|root| self.pools.roots.at(root).pointer == pointer)
            .unwrap_or(u32::MAX)
    }

    /// Whether no other invocation can reach a root.
    pub(super) fn is_exclusive(&self, root: &Root) -> bool {
        root.is_private() || root.class == StorageClass::Workgroup && self.workgroup_size == Some([1; 3])
    }

    /// Notes a need. If the root was already declared or read in another way, the attempt is stale.
    pub(super) fn require(&mut self, number: u32, wanted: Needs) -> Result {
        let (root, had) = (self.pools.roots.at(number), self.pools.needs.at(number));
        let lacks_words = wanted.words && !had.words && (root.word.kind() != Kind::Int || root.word.bits() < 32);
        if lacks_words && self.types.rules == TypeRules::Mlir {
            return fail!(
                self.reporter,
                Unsupported,
                "this access needs an array of 32-bit integers, and MLIR's type rules give another\nuse the default type rules"
            );
        }
        self.findings.stale |=
            lacks_words || wanted.atomics && root.read_plainly || wanted.shares_words && root.read_partly;
        self.findings.stale |= wanted.skewed && !had.skewed && (root.read || root.written);
        let needs = Needs {
            words: had.words || lacks_words,
            atomics: had.atomics || wanted.atomics,
            skewed: had.skewed || wanted.skewed,
            shares_words: had.shares_words || wanted.shares_words,
        };
        self.pools.needs.set(number, needs);
        Ok(())
    }

    pub fn note_read(&mut self, number: u32) {
        if let Some(root) = self.pools.roots.get_mut(number as usize) {
            root.read = true;
        }
    }

    pub fn note_write(&mut self, number: u32) -> Result {
        match self.pools.roots.get_mut(number as usize) {
            Some(root) if root.writable => {
                root.written = true;
                let root = *root;
                self.b.flag(root.pointer, Flags::WRITTEN);
                self.note_output(&root);
            }
            Some(Root { global: GlobalId::NONE, class, .. }) => {
                return fail!(self.reporter, Unsupported, "memory in the {} storage class cannot be written", *class);
            }
            _ => {
                return fail!(
                    self.reporter,
                    Unsupported,
                    "a kernel cannot write a global that has an initial value\npass the buffer as an argument"
                );
            }
        }
        Ok(())
    }

    /// A pointer to one of a root's array elements, or to a lane of it.
    #[cfg_attr(not(small), inline(always))]
    pub fn pointer_to(&self, root: &Root, element: Val, lane: Option<Val>) -> Val<'a> {
        let whole = lane.is_none() && root.word.lanes() > 1;
        let ty = if whole { self.b.pointer_ty(root.word, root.pointer_class) } else { root.lane_pointer };
        let (base, lane_id) = (root.pointer.0, lane.map_or(0, |lane| lane.id.0));
        let (op, operands, count) = match root.path {
            Path::ThroughStruct => (Op::AccessChain, [base, self.b.word(0).id.0, element.id.0, lane_id], 3),
            Path::ThroughArray => (Op::AccessChain, [base, element.id.0, lane_id, 0], 2),
            Path::Direct => (Op::PtrAccessChain, [base, element.id.0, lane_id, 0], 2),
        };
        self.b.pure(op, ty, operands.get(..count + usize::from(lane.is_some())).unwrap_or_default())
    }

    /// The scope and the semantics of a relaxed atomic on a root.
    pub(super) fn atomic_operands(&self, root: &Root) -> [u32; 2] {
        let scope = match root.class {
            StorageClass::Workgroup => Scope::Workgroup,
            _ if self.vulkan_memory_model => Scope::QueueFamily,
            _ => Scope::Device,
        };
        [self.b.word(scope as u32).id.0, self.b.word(0).id.0]
    }

    pub(super) fn is_shared_explicitly(&self, root: &Root) -> bool {
        self.vulkan_memory_model && matches!(root.class, StorageClass::StorageBuffer | StorageClass::Workgroup)
    }
}
