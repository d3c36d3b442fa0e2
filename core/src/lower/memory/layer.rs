//! The roots of one attempt at a function.

use super::root::{Needs, Origin, Path, Root, Usage};
use super::sum::Terms;
use super::survey::Survey;
use crate::base::{OrInternal, Reporter, Result, SharedPool, fail, pools};
use crate::convert::Storage;
use crate::ir::{Ir, MemRef};
use crate::lower::scalar::Arithmetic;
use crate::lower::values::ValueMap;
use crate::spv::{Emitter, Flags, Id, TyData, Val, last_if};
use core::cell::Cell;
use spirv::{Op, Scope, StorageClass};

pools! {
    pub(in crate::lower) struct MemoryPools {
        roots: SharedPool<Root>,
        /// The pointer and the number of each root, sorted by pointer.
        by_pointer: SharedPool<(Id, u32)>,
        /// The root and the instruction of each plain load of a word that the source wants only part of.
        partial_loads: SharedPool<(u32, Id)>,
        /// The terms of the offsets that subviews have computed, sorted by offset.
        offsets: SharedPool<(Id, Terms)>,
    }
}

#[derive(Clone, Copy)]
pub(in crate::lower) struct MemorySettings {
    /// The module has Vulkan's memory model, and not the older one of GLSL.
    pub vulkan_memory_model: bool,
    /// A workgroup has one invocation, which has workgroup memory to itself.
    pub is_alone: bool,
    /// Where tables of constants lie.
    pub table_class: StorageClass,
    /// The size of `gpu.dynamic_shared_memory`, if it is known.
    pub dynamic_shared_bytes: Option<u32>,
}

/// The memory that a function can reach.
pub(crate) struct Memory<'a> {
    pub(super) ir: &'a Ir,
    pub(super) b: &'a Emitter,
    pub(super) reporter: &'a Reporter,
    pub(super) math: &'a Arithmetic<'a>,
    pub values: &'a ValueMap<'a>,
    pub(in crate::lower) settings: MemorySettings,
    pub(super) roots: &'a SharedPool<Root>,
    by_pointer: &'a SharedPool<(Id, u32)>,
    pub(super) survey: &'a Survey,
    pub(super) partial_loads: &'a SharedPool<(u32, Id)>,
    pub(super) offsets: &'a SharedPool<(Id, Terms)>,
    /// Whether barriers have images to order.
    pub(in crate::lower) has_storage_images: Cell<bool>,
    /// The effects that the host can see: 0, 1, or 2 for several.
    pub(super) outputs: Cell<u32>,
    /// How many `memref.distinct_objects` have been honoured.
    pub(super) distinct_groups: Cell<u32>,
}

impl<'a> Memory<'a> {
    pub(in crate::lower) fn new(
        values: &'a ValueMap<'a>,
        pools: &'a MemoryPools,
        survey: &'a Survey,
        settings: MemorySettings,
    ) -> Self {
        let (ValueMap { ir, b, reporter, math, .. }, MemoryPools { roots, by_pointer, partial_loads, offsets }) =
            (values, pools);
        roots.clear();
        by_pointer.clear();
        partial_loads.clear();
        offsets.clear();
        let (has_storage_images, outputs, distinct_groups) = Default::default();
        Self {
            ir,
            b,
            reporter,
            math,
            values,
            settings,
            roots,
            by_pointer,
            survey,
            partial_loads,
            offsets,
            has_storage_images,
            outputs,
            distinct_groups,
        }
    }

    pub(in crate::lower) fn roots(&self) -> impl Iterator<Item = Root> {
        self.roots.iter()
    }

    pub(in crate::lower) fn root(&self, number: u32) -> Root {
        self.roots.at(number)
    }

    /// How a root is to be stored.
    pub fn storage(&self, needs: Needs, memref: &MemRef, sizes: &[i64], class: StorageClass) -> Result<Storage> {
        self.b.with_types(|types| {
            if class == StorageClass::Image {
                return self.values.types.image(types, memref, sizes, needs.storage_image);
            }
            let mut storage = self.values.types.storage(types, memref, sizes, class, needs.words)?;
            if needs.coherent {
                storage.pointer = types.coherent(storage.pointer)?;
            }
            Ok(storage)
        })
    }

    pub fn add_root(
        &self,
        pointer: Val,
        storage: Storage,
        needs: Needs,
        class: StorageClass,
        origin: Origin,
    ) -> Result {
        let path = match self.b.ty_data(self.b.pointee(storage.pointer).or_internal(self.reporter)?) {
            TyData::Struct { .. } => Path::ThroughStruct,
            TyData::Array { .. } => Path::ThroughArray,
            _ => Path::Direct,
        };
        // Pointers come in rising order, but for the few that are parameters.
        let mut place = self.by_pointer.count();
        self.by_pointer.push(Default::default())?;
        while let Some(later) = self.by_pointer.get(place.wrapping_sub(1)).filter(|before| before.0 > pointer.id) {
            self.by_pointer.set(place, later);
            place -= 1;
        }
        self.by_pointer.set(place, (pointer.id, self.roots.count()));
        if storage.image.is_some_and(|image| image.is_storage) {
            self.has_storage_images.set(true);
        }
        let lane_pointer = self.b.pointer_ty(storage.word.lane(), storage.class);
        let (number, usage) = (self.roots.count(), Usage::default());
        self.roots.push(Root {
            number,
            pointer: pointer.id,
            aliases: [Id::NONE; 3],
            class,
            storage,
            origin,
            needs,
            usage,
            lane_pointer,
            path,
            repeats: false,
        })
    }

    /// The number of the root that a view's first id points at.
    pub(super) fn root_number(&self, pointer: Val) -> Result<u32> {
        let by_pointer = self.by_pointer.borrow()?;
        match by_pointer.get(by_pointer.partition_point(|&(other, _)| other < pointer.id)) {
            Some(&(found, number)) if found == pointer.id => Ok(number),
            _ => fail!(self.reporter, Unsupported, "this memref comes from code that never runs, so it has no memory"),
        }
    }

    /// Whether no other invocation can reach a root.
    pub(super) fn is_exclusive(&self, root: &Root) -> bool {
        self.is_exclusive_in(root.class)
    }

    pub(super) fn is_exclusive_in(&self, class: StorageClass) -> bool {
        matches!(class, StorageClass::Function | StorageClass::Private)
            || class == StorageClass::Workgroup && self.settings.is_alone
    }

    pub(in crate::lower) fn note_read(&self, number: u32) {
        self.roots.edit(number, |root| root.usage.read = true);
    }

    /// Notes a store, which `is_in_parts` if it takes several instructions.
    pub(in crate::lower) fn note_write(&self, number: u32, is_in_parts: bool) -> Result {
        use StorageClass::{Input, PushConstant, Uniform, UniformConstant};
        let Root { pointer, class, origin, .. } = self.roots.at(number);
        if let Origin::Table(Some(_)) = origin {
            let cause = "a kernel cannot write a global that has an initial value\npass the buffer as an argument";
            return fail!(self.reporter, Unsupported, cause);
        } else if matches!(origin, Origin::Table(_))
            || matches!(class, Uniform | UniformConstant | PushConstant | Input)
        {
            return fail!(self.reporter, Unsupported, "memory in the {} storage class cannot be written", class);
        } else if let Origin::Buffer { .. } = origin {
            self.note_output(is_in_parts);
        }
        self.roots.edit(number, |root| root.usage.written = true);
        self.b.flag(pointer, Flags::WRITTEN);
        Ok(())
    }

    /// A pointer to one of a root's array elements, or to a lane of it.
    pub(in crate::lower) fn pointer_to(&self, root: &Root, element: Val, lane: Option<Val>) -> Val<'a> {
        let element = root.storage.length.filter(|_| root.repeats).map_or(element, |period| element % period);
        let is_whole = lane.is_none() && root.word().lanes() > 1;
        let ty = if is_whole { self.b.pointer_ty(root.word(), root.storage.class) } else { root.lane_pointer };
        let chain = |op, operands: &[u32]| self.b.pure(op, ty, last_if(lane.is_some(), operands));
        let (base, lane) = (root.pointer.0, lane.map_or(0, |lane| lane.id.0));
        match root.path {
            Path::ThroughStruct => chain(Op::AccessChain, &[base, self.b.word(0).id.0, element.id.0, lane]),
            Path::ThroughArray => chain(Op::AccessChain, &[base, element.id.0, lane]),
            Path::Direct => chain(Op::PtrAccessChain, &[base, element.id.0, lane]),
        }
    }

    /// The scope and the semantics of a relaxed atomic on a root.
    pub(super) fn atomic_operands(&self, root: &Root) -> [u32; 2] {
        let scope = match root.class {
            StorageClass::Workgroup => Scope::Workgroup,
            _ if self.settings.vulkan_memory_model => Scope::QueueFamily,
            _ => Scope::Device,
        };
        [self.b.word(scope as u32).id.0, self.b.word(0).id.0]
    }

    /// Whether accesses must be marked `NonPrivatePointer`, so that barriers order them.
    pub(super) fn is_non_private(&self, root: &Root) -> bool {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
        self.settings.vulkan_memory_model && matches!(root.class, StorageBuffer | PhysicalStorageBuffer | Workgroup)
    }
}
