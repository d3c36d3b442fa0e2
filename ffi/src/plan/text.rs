//! A plan as text.
#![allow(clippy::unit_arg, reason = "each call is one expression, so that `with_planner!` can leave it out")]

use super::query::spvl_plan;
use crate::arguments::{required, spvl_write_fn, writer};
use crate::status::{Result, spvl_status, status};
use core::ffi::c_void;

unsafe fn write_text(
    plan: Option<&spvl_plan>,
    write: spvl_write_fn,
    user_data: *mut c_void,
    text: impl FnOnce(&spvl_plan, &mut dyn FnMut(&[u8])) -> Result,
) -> spvl_status {
    // SAFETY: the caller's promise is passed on.
    status(|| text(required(plan)?, &mut unsafe { writer(write, user_data) }?))
}

/// Writes the `plan.json` of `spvlower plan`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_write_json(
    plan: Option<&spvl_plan>,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe { write_text(plan, write, user_data, |it, out| with_planner!(Ok(it.plan.write_json(out)))) }
}

/// Writes the drawing of `spvlower plan --emit dot`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_write_dot(
    plan: Option<&spvl_plan>,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe { write_text(plan, write, user_data, |it, out| with_planner!(Ok(it.plan.write_dot(out)))) }
}

/// Writes the kernels as `spvlower plan --emit mlir` does. The text is empty unless the options had `keep_mlir`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_write_mlir(
    plan: Option<&spvl_plan>,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe { write_text(plan, write, user_data, |it, out| with_planner!(Ok(out(it.plan.mlir().as_bytes())))) }
}

/// Writes the warnings as the command prints them. Each is a place where long work had to stay on one invocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_write_warnings(
    plan: Option<&spvl_plan>,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        write_text(plan, write, user_data, |it, out| {
            with_planner!(Ok(it.plan.warnings().for_each(|warning| warning.render_warning(it.name.as_str(), out))))
        })
    }
}

/// Writes the operations that a dispatch came from, with their lines and columns, as a label for a profiler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_write_label(
    plan: Option<&spvl_plan>,
    dispatch: u32,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        write_text(plan, write, user_data, |it, out| with_planner!(it.dispatch(dispatch).map(|it| it.write_label(out))))
    }
}
