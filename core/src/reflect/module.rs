//! A lowered module and its entry points.

use super::{Assertion, Binding, MatrixShape, Slot};
use crate::base::{Lease, List, Pool, Result, Span, pools, utf8};
use crate::target::{Capability, DeviceLimits, Features, Version};

#[derive(Clone, Copy, Default)]
pub(crate) struct AssertionRow {
    pub number: u32,
    pub message: List<u8>,
    pub file: List<u8>,
    pub line: u32,
    pub column: u32,
    pub span: Span,
}

/// What a module takes for granted about a memref argument. A part that is `DYNAMIC` has a slot.
#[derive(Clone, Copy, Default)]
pub(crate) struct MemRefRow {
    pub argument: u32,
    pub sizes: List<i64>,
    pub offset: i64,
    /// Empty if its type has no layout.
    pub strides: List<i64>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct EntryRow {
    pub name: List<u8>,
    pub workgroup_size: [u32; 3],
    pub bindings: List<Binding>,
    pub slots: List<Slot>,
    pub matrices: List<MatrixShape>,
    pub assertions: List<AssertionRow>,
    pub memrefs: List<MemRefRow>,
    pub push_constant_bytes: u32,
    pub workgroup_memory_bytes: u64,
    pub subgroup_size: Option<u32>,
}

pools! {
    /// The reflection of all entry points.
    pub(crate) struct Reflection {
        pub entries: Pool<EntryRow>,
        pub bindings: Pool<Binding>,
        pub slots: Pool<Slot>,
        pub matrices: Pool<MatrixShape>,
        pub assertions: Pool<AssertionRow>,
        pub memrefs: Pool<MemRefRow>,
        /// The sizes and strides of the memrefs.
        pub parts: Pool<i64>,
        /// Each name is UTF-8, and is followed by a NUL.
        pub names: Pool<u8>,
    }
}

/// Adds a text of the source to a pool, with a NUL after it. What is not UTF-8 in it becomes U+FFFD.
pub(crate) fn add_text(names: &mut Pool<u8>, text: &[u8]) -> Result<List<u8>> {
    let start = names.count();
    for chunk in text.utf8_chunks() {
        names.extend(chunk.valid().as_bytes())?;
        names.extend(if chunk.invalid().is_empty() { "" } else { "\u{fffd}" }.as_bytes())?;
    }
    let added = names.since(start);
    names.push(0).map(|()| added)
}

impl Reflection {
    pub fn add_text(&mut self, text: &[u8]) -> Result<List<u8>> {
        add_text(&mut self.names, text)
    }
}

/// One kernel of a [`Module`].
#[derive(Clone, Copy)]
pub struct EntryPoint<'a> {
    pub(super) row: &'a EntryRow,
    pub(super) reflection: &'a Reflection,
}

impl<'a> EntryPoint<'a> {
    /// The name to create a pipeline with. A NUL follows it in memory.
    pub fn name(&self) -> &'a str {
        utf8(self.reflection.names.list(self.row.name))
    }

    /// Invocations along each axis of a workgroup; zeros if an OpenCL kernel leaves that to its launch.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.row.workgroup_size
    }

    /// The buffers and images, in the order of the arguments. Those that are no argument's follow.
    pub fn bindings(&self) -> &'a [Binding] {
        self.reflection.bindings.list(self.row.bindings)
    }

    /// The scalar arguments, device addresses and dynamic sizes, in the order of their offsets.
    pub fn slots(&self) -> &'a [Slot] {
        self.reflection.slots.list(self.row.slots)
    }

    /// The cooperative matrices that it uses. With any, the workgroup's size in x must be a multiple of the subgroup's.
    pub fn matrices(&self) -> &'a [MatrixShape] {
        self.reflection.matrices.list(self.row.matrices)
    }

    /// The assertions that it may report, in the order of their numbers. With any, its last binding is one word that
    /// the host sets to 0 before a dispatch and reads after it.
    pub fn assertions(&self) -> impl ExactSizeIterator<Item = Assertion<'a>> + use<'a> {
        let Reflection { assertions, names, .. } = self.reflection;
        assertions.list(self.row.assertions).iter().map(
            |&AssertionRow { number, message, file, line, column, .. }| Assertion {
                number,
                message: utf8(names.list(message)),
                file: utf8(names.list(file)),
                line,
                column,
            },
        )
    }

    /// The size of the push constant range, which starts at offset 0. It is 0 when the slots are somewhere else.
    pub fn push_constant_bytes(&self) -> u32 {
        self.row.push_constant_bytes
    }

    /// The workgroup memory that it uses.
    pub fn workgroup_memory_bytes(&self) -> u64 {
        self.row.workgroup_memory_bytes
    }

    /// The subgroup size that it must run with, if it relies on one.
    pub fn subgroup_size(&self) -> Option<u32> {
        self.row.subgroup_size
    }
}

/// A SPIR-V module and its reflection.
pub struct Module<'m> {
    pub(crate) words: Pool<u32>,
    pub(crate) version: Version,
    pub(crate) features: Features,
    pub(crate) limits: DeviceLimits,
    pub(crate) reflection: Reflection,
    pub(super) _lease: Lease<'m>,
}

impl<'m> Module<'m> {
    pub(crate) fn new(lease: &Lease<'m>) -> Self {
        let (words, reflection) = (Pool::new(lease.heap()), Reflection::new(lease.heap()));
        let limits = DeviceLimits::default();
        Self { words, version: Version::V1_0, features: Features::default(), limits, reflection, _lease: lease.clone() }
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.reflection.clear();
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.words.is_broken() || self.reflection.is_broken()
    }

    /// The binary.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The version of SPIR-V that it declares.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The capabilities and extensions that it declares.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// The least and the greatest subgroup size that its target stated, which its use of subgroups may rely on.
    ///
    /// Each is `None` if it was not stated, or if subgroups do not matter to the module.
    pub fn subgroup_size_range(&self) -> [Option<u32>; 2] {
        let mut capabilities = self.features.capabilities().flat_map(Capability::and_implied);
        let matters = capabilities.any(|it| it == Capability::GroupNonUniform)
            || self.entry_points().any(|entry| entry.subgroup_size().is_some());
        [self.limits.min_subgroup_size, self.limits.max_subgroup_size]
            .map(|size| (matters && size != 0).then_some(size))
    }

    /// Its kernels, in the order of the source.
    pub fn entry_points(&self) -> impl ExactSizeIterator<Item = EntryPoint<'_>> {
        self.reflection.entries.iter().map(|row| EntryPoint { row, reflection: &self.reflection })
    }
}
