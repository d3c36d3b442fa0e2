//! A plan's cache key, and plans as bytes.

#[cfg(feature = "plan")]
use super::create::with_options;
use super::create::{produce_from, spvl_plan_options};
use super::query::spvl_plan;
use crate::arguments::{array, required, spvl_write_fn, writer};
use crate::cache::{spvl_cache_key, write_key};
use crate::context::{Workspace, call, spvl_context};
use crate::lower::spvl_program;
use crate::status::{MISS, spvl_status};
use core::ffi::c_void;

/// As `spvl_get_program_cache_key`, for what `spvl_plan_create` makes of a program. Large constants count by a checksum
/// that is about as quick as reading them: it notices a change, but not one that was made to deceive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_get_plan_cache_key(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    options: *const spvl_plan_options,
    key: *mut spvl_cache_key,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |context, _| {
            let program = &required(program)?.program;
            with_planner!(with_options(context, options, |it| write_key(program.plan_cache_key(it), key)))
        })
    }
}

/// Writes a plan and its modules as bytes for `spvl_plan_load`. The weights stay in the source of `program`, which must
/// be the one that was planned. `key` is its cache key, or any other name that changes whenever the options do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_save(
    context: *mut spvl_context,
    plan: Option<&spvl_plan>,
    program: Option<&spvl_program>,
    key: Option<&spvl_cache_key>,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |_, workspace| {
            let (plan, program, key) = (required(plan)?, required(program)?, required(key)?);
            let out = &mut writer(write, user_data)?;
            workspace.name = program.name.clone();
            with_planner!(Ok(workspace.core.save_plan(&plan.plan, &program.program, &key.bytes, out)?))
        })
    }
}

/// Makes the plan of `program` that this build of the library saved under `key`. Its statuses are those of
/// `spvl_module_load`. A plan of another program is `SPVL_CACHE_MISS` too, even if only a weight differs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_load(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    key: Option<&spvl_cache_key>,
    data: *const c_void,
    size: usize,
    plan: *mut *mut spvl_plan,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce_from(context, program, plan, |_, Workspace { core, .. }, spvl_program { program, name }| {
            let (key, bytes) = (&required(key)?.bytes, array::<u8>(data.cast(), size)?);
            with_planner!(Ok(spvl_plan { plan: core.load_plan(program, key, bytes)?.ok_or(MISS)?, name: name.clone() }))
        })
    }
}
