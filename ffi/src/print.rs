//! `spirv`-dialect text. The functions exist in every build, so that all builds have one ABI.

use crate::arguments::{spvl_string, spvl_write_fn};
use crate::context::{call, spvl_context};
use crate::lower::spvl_program;
use crate::options::spvl_options;
use crate::status::spvl_status;
use core::ffi::c_void;

/// Writes a program's module as `spirv`-dialect text, as `spvlower compile --emit mlir` does. A library that was built
/// without the printer returns `SPVL_ERROR_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_lower_to_mlir(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    options: *const spvl_options,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe { call(context, |_, workspace| printer::lower(workspace, program, options, write, user_data)) }
}

/// Writes what `spvlower opt` prints. Each of `flags` is one of its arguments, but not the input or `-o`. The reasons
/// why functions were left as they were go to `write_remark`, which may be null. A library that was built without the
/// printer returns `SPVL_ERROR_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_opt(
    context: *mut spvl_context,
    source: spvl_string,
    name: spvl_string,
    flags: *const spvl_string,
    flag_count: usize,
    write: spvl_write_fn,
    user_data: *mut c_void,
    write_remark: spvl_write_fn,
    remark_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |_, workspace| {
            let (source, flags) = (workspace.open(source, name)?, crate::arguments::array(flags, flag_count)?);
            printer::opt(workspace, source, flags, [(write, user_data), (write_remark, remark_data)])
        })
    }
}

#[cfg(feature = "printer")]
mod printer {
    use super::*;
    use crate::arguments::{required, writer};
    use crate::context::Workspace;
    use crate::options::{self, Binds};
    use crate::status::Result;

    pub unsafe fn lower(
        workspace: &mut Workspace,
        program: Option<&spvl_program>,
        options: *const spvl_options,
        write: spvl_write_fn,
        user_data: *mut c_void,
    ) -> Result {
        let (spvl_program { program, name }, mut binds) = (required(program)?, Binds::new());
        // SAFETY: the caller's promises are passed on.
        let (options, mut write) = unsafe { (options::convert(options, &mut binds)?, writer(write, user_data)?) };
        workspace.name = name.clone();
        write(workspace.core.lower_to_mlir(program, &options)?.0.as_bytes());
        Ok(())
    }

    pub unsafe fn opt(
        Workspace { core, name }: &mut Workspace,
        source: &[u8],
        flags: &[spvl_string],
        [(write, user_data), (write_remark, remark_data)]: [(spvl_write_fn, *mut c_void); 2],
    ) -> Result {
        // SAFETY: the caller's promises are passed on.
        let (mut write, mut write_remark, flags) = unsafe {
            flags.iter().try_for_each(|flag| flag.text().map(drop))?;
            (
                writer(write, user_data)?,
                writer(write_remark, remark_data).ok(),
                flags.iter().filter_map(|flag| flag.text().ok()),
            )
        };
        write(core.opt(source, flags, &mut |remark| {
            if let Some(out) = &mut write_remark {
                remark.render_remark(name.as_str(), out);
            }
        })?);
        Ok(())
    }
}

#[cfg(not(feature = "printer"))]
mod printer {
    use super::*;
    use crate::context::Workspace;
    use crate::status::{Result, failure};

    const ABSENT: Result = Err(failure!(SPVL_ERROR_UNSUPPORTED, "this library was built without the printer"));

    pub fn lower(
        _: &mut Workspace,
        _: Option<&spvl_program>,
        _: *const spvl_options,
        _: spvl_write_fn,
        _: *mut c_void,
    ) -> Result {
        ABSENT
    }

    pub fn opt(_: &mut Workspace, _: &[u8], _: &[spvl_string], _: [(spvl_write_fn, *mut c_void); 2]) -> Result {
        ABSENT
    }
}
