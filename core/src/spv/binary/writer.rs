//! The writer's state, and the order in which it writes a module.

use crate::base::{Pool, Reporter, Result, fail, pools};
use crate::spv::debug::Position;
use crate::spv::{Id, Module, Variable};
use crate::target::{Features, Target, Version};
use spirv::{Op, StorageClass};

/// What a binary depends on besides its instructions.
#[derive(Clone, Copy)]
pub(crate) struct Environment<'t> {
    pub target: &'t Target,
    /// OpenCL pointers have 64 bits.
    pub wide_addresses: bool,
    /// The accesses and barriers were made for Vulkan's own memory model.
    pub vulkan_memory_model: bool,
    /// Arithmetic is to keep NaN, infinity and the sign of zero, if the target can promise that.
    pub preserve_special_floats: bool,
}

pools! {
    /// The writer's working memory.
    pub(crate) struct WriterScratch {
        preamble: Pool<u32>,
        /// The binary's id for each instruction, or 0 until it has one. A marker keeps a label here.
        ids: Pool<u32>,
        /// The same for each type.
        type_ids: Pool<u32>,
        rest: Tables,
    }
}

pools! {
    pub(super) struct Tables {
        /// Functions that are called and not yet written.
        pub callees: Pool<Id>,
        /// For each open selection: its header, and where its false branch goes.
        pub arms: Pool<(u32, u32)>,
        pub strings: Pool<u32>,
        /// The sources, then the names.
        pub debug: Pool<u32>,
        /// Where each `OpLine` has its file, which is a number until the code is complete.
        pub file_operands: Pool<u32>,
        /// The binary's id for each file, or 0.
        pub file_ids: Pool<u32>,
        pub decorations: Pool<u32>,
        pub globals: Pool<u32>,
    }
}

pub(super) struct Writer<'w> {
    pub module: &'w Module,
    pub environment: Environment<'w>,
    pub reporter: &'w Reporter,
    pub ids: &'w mut Pool<u32>,
    pub type_ids: &'w mut Pool<u32>,
    pub out: &'w mut Tables,
    pub code: &'w mut Pool<u32>,
    /// The next id to give out.
    pub bound: u32,
    pub features: Features,
    /// The id of each [`Library`](crate::spv::Library)'s import, or 0.
    pub libraries: [u32; 3],
    /// Whether any live instruction must not be contracted.
    pub exact: bool,
    /// The label of the block that is being written, and of the one before a loop's header.
    pub block: u32,
    pub preheader: u32,
    /// The header that is being written, while it has no `OpLoopMerge` yet.
    pub open_header: Option<(u32, spirv::LoopControl)>,
    /// What the last `OpLine` of the block said.
    pub position: Option<Position>,
    /// A helper function serves many lines of the source, and so has none.
    pub is_in_helper: bool,
}

/// Replaces `words` with the binary, and returns the version and features that it declares.
pub(crate) fn write_binary(
    module: &Module,
    environment: Environment,
    reporter: &Reporter,
    scratch: &mut WriterScratch,
    words: &mut Pool<u32>,
) -> Result<(Version, Features)> {
    const MAX_BOUND: u32 = 0x3f_ffff;
    const MAX_GLOBALS: usize = 0xffff;
    const MAX_LOCALS: usize = 0x7_ffff;
    scratch.clear();
    let WriterScratch { preamble, ids, type_ids, rest: tables } = scratch;
    ids.resize(module.insts.len(), 0)?;
    type_ids.resize(module.types.count(), 0)?;
    words.clear();
    words.reserve(module.insts.len().saturating_mul(7))?;
    let mut writer = Writer {
        module,
        environment,
        reporter,
        ids,
        type_ids,
        out: tables,
        code: words,
        bound: 1,
        features: Features::default(),
        libraries: [0; 3],
        exact: false,
        block: 0,
        preheader: 0,
        open_header: None,
        position: None,
        is_in_helper: false,
    };
    for entry_point in module.entry_points.iter() {
        writer.function(entry_point.function, module.variables.list(entry_point.variables))?;
    }
    writer.is_in_helper = true;
    while let Some(callee) = writer.out.callees.pop() {
        writer.function(callee, &[])?;
    }
    writer.debug_info()?;
    let is_global =
        |variable: &&Variable| variable.class != StorageClass::Function && writer.ids.at(variable.id.0) != 0;
    let globals = module.variables.iter().filter(is_global).count();
    if writer.bound > MAX_BOUND || globals > MAX_GLOBALS || module.variables.len() - globals > MAX_LOCALS {
        return fail!(reporter, Limit, "the module has more ids or variables than SPIR-V allows");
    }
    let version = writer.preamble(preamble)?;
    let Tables { strings, debug, decorations, globals, .. } = writer.out;
    writer.code.prepend(&[preamble, strings, debug, decorations, globals])?;
    Ok((version, writer.features))
}

impl Writer<'_> {
    pub fn fresh(&mut self) -> u32 {
        self.bound = self.bound.saturating_add(1);
        self.bound - 1
    }
}

/// Appends a whole instruction.
pub(super) fn put(section: &mut Pool<u32>, op: Op, operands: &[u32]) -> Result {
    section.push_with((operands.len() as u32 + 1) << 16 | op as u32, operands)
}

/// Sets the word count of the instruction at `start`, which has grown to the end of the section.
pub(super) fn finish(section: &mut Pool<u32>, start: u32, reporter: &Reporter) -> Result {
    let Ok(count) = u16::try_from(section.count() - start) else {
        return fail!(reporter, Limit, "an instruction has more operands than SPIR-V allows");
    };
    section.set(start, u32::from(count) << 16 | section.at(start) & 0xffff);
    Ok(())
}

/// Appends a literal string: its bytes from the low end of each word, and at least one NUL.
pub(crate) fn put_text(section: &mut Pool<u32>, text: &[u8]) -> Result {
    text_words(text).try_for_each(|word| section.push(word))
}

/// A literal string: the bytes and a NUL, packed into words.
pub(crate) fn text_words(text: &[u8]) -> impl Iterator<Item = u32> {
    let (words, rest) = text.as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    words.iter().map(|word| u32::from_le_bytes(*word)).chain([last])
}
