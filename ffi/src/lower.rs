//! Parsing and lowering.

use crate::arguments::{required, spvl_string};
use crate::context::{Workspace, destroy, produce, spvl_context};
use crate::diagnostic::SourceName;
use crate::module::spvl_module;
use crate::options::{self, Binds, spvl_options};
use crate::status::{Result, spvl_status};
use spvlower_core::Program;

/// A parsed and verified source. Lowering only reads it, so any context on any thread may use it.
pub struct spvl_program {
    pub(crate) program: Program<'static>,
    pub(crate) name: SourceName,
}

impl Workspace {
    /// Takes a source and its name. The parser judges the encoding, so that it can say what it found.
    pub(crate) unsafe fn open<'a>(&mut self, source: spvl_string, name: spvl_string) -> Result<&'a [u8]> {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            self.name = SourceName::new(name.text()?);
            source.bytes()
        }
    }
}

/// Lowers MLIR text or bytecode to a module. `name` is what diagnostics call the source, and may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_compile(
    context: *mut spvl_context,
    source: spvl_string,
    name: spvl_string,
    options: *const spvl_options,
    module: *mut *mut spvl_module,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce(context, module, |workspace| {
            let source = workspace.open(source, name)?;
            workspace.core.compile(source, &options::convert(options, &mut Binds::new())?)?;
            Ok(spvl_module(workspace.core.take_module()))
        })
    }
}

/// Parses MLIR text or bytecode once, for `spvl_lower`. A fault in a function is reported when a kernel reaches it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_parse(
    context: *mut spvl_context,
    source: spvl_string,
    name: spvl_string,
    program: *mut *mut spvl_program,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce(context, program, |workspace| {
            let source = workspace.open(source, name)?;
            Ok(spvl_program { program: workspace.core.parse(source)?, name: workspace.name.clone() })
        })
    }
}

/// As `spvl_parse`, but the source is not copied. It may be a mapped file, and large constants are read from it where
/// they lie. It must stay valid and unchanged until the program is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_parse_in_place(
    context: *mut spvl_context,
    source: spvl_string,
    name: spvl_string,
    program: *mut *mut spvl_program,
) -> spvl_status {
    // SAFETY: the header's rules, and the caller's promise that the source outlives the program.
    unsafe {
        produce(context, program, |workspace| {
            let source = workspace.open(source, name)?;
            Ok(spvl_program { program: workspace.core.parse_in_place(source)?, name: workspace.name.clone() })
        })
    }
}

/// Lowers a program to a module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_lower(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    options: *const spvl_options,
    module: *mut *mut spvl_module,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce(context, module, |workspace| {
            let spvl_program { program, name } = required(program)?;
            workspace.name = name.clone();
            workspace.core.lower(program, &options::convert(options, &mut Binds::new())?)?;
            Ok(spvl_module(workspace.core.take_module()))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_program_destroy(program: *mut spvl_program) {
    // SAFETY: the header's rules.
    unsafe { destroy(program) }
}
