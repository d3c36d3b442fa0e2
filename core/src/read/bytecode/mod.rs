//! MLIR bytecode to IR.
//!
//! Each part borrows only those on the lines above it:
//!
//! | Files | What they read |
//! | --- | --- |
//! | `cursor`, `tables`, `scalar` | Integers, sections, and where each string, attribute, type and resource is |
//! | `walk`, `layouts`, `properties` | The structure of operations, and their attributes by name |
//! | `affine`, `spell`, `decode` | Attributes, types and locations |
//! | `body` | Operations, which go to the IR's builder |
//! | `symbols` | Modules, functions and globals, and code to step over |

mod affine;
mod body;
mod cursor;
mod decode;
mod layouts;
mod properties;
mod scalar;
mod spell;
mod symbols;
mod tables;
mod walk;

use crate::base::{Heap, Lazy, Pool, Result, Span, fail, pools};
use crate::ir::{Builder, Type};
use body::Reader;
use decode::Decoder;
use symbols::FileReader;
use tables::File;
use walk::Walker;

/// The reader's working memory, which a context that reads only text never allocates.
pub(crate) struct Scratch(Lazy<Pools>);

impl Scratch {
    pub fn new(heap: Heap) -> Self {
        Self(Lazy::new(heap))
    }

    /// [`parse`] clears the pools, so that reading text need not.
    pub fn clear(&self) {}

    pub fn is_broken(&self) -> bool {
        self.0.get().is_some_and(Pools::is_broken)
    }
}

pools! {
    struct Pools {
        tables: tables::Tables,
        walker: walk::Scratch,
        decoder: decode::Scratch,
        operations: properties::Operations,
        types: Pool<Type>,
        modules: Pool<u32>,
    }
}

pub(crate) fn is_bytecode(source: &[u8]) -> bool {
    source.starts_with(tables::MAGIC)
}

/// Replaces the builder's program with the one in `source`. Says whether any operation was stepped over.
pub(crate) fn parse<'s>(source: &'s [u8], mut builder: Builder<'s>, scratch: &'s mut Scratch) -> Result<bool> {
    /// What an operation usually takes, with its location, its type and its operands.
    const BYTES_PER_OPERATION: usize = 10;
    const MOST_RESERVED: usize = 1 << 16;
    let reporter = builder.reporter;
    if !cfg!(feature = "bytecode") {
        let cause = "this is bytecode, and this build of spvlower reads only text\n\
                     turn it into text with `mlir-opt`, or build the whole library";
        return fail!(reporter.on(Span::NONE), Unsupported, cause);
    }
    let pools = scratch.0.get_or_make(Pools::new)?;
    pools.clear();
    let Pools { tables, walker, decoder, operations, types, modules } = pools;
    let file = &File::open(source, tables, builder.limits, reporter.on(Span::NONE))?;
    let scope = builder.begin_program((file.operations.len() / BYTES_PER_OPERATION).min(MOST_RESERVED))?;
    operations.start(file)?;
    let (walker, decoder) = (Walker::new(file, walker), Decoder::new(file, builder.limits, decoder)?);
    let reader = Reader { builder, walker, decoder, operations, types };
    let mut reader = FileReader { reader, scope, modules, has_skipped: false };
    reader.file()?;
    reporter.at.set(Span::NONE);
    Ok(reader.has_skipped)
}
