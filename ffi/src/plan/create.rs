//! Making a plan, and writing its weights.

use super::query::spvl_plan;
use super::signature::spvl_signature;
use crate::arguments::*;
use crate::context::{Workspace, call, destroy, spvl_context};
use crate::lower::spvl_program;
use crate::options::{self, Binds, spvl_options};
use crate::status::{OUT_OF_MEMORY, Result, spvl_status};
#[cfg(feature = "plan")]
use allocator_api2::{alloc::Allocator, vec::Vec};
use core::ffi::c_void;
#[cfg(feature = "plan")]
use spvlower_core::{Input, PlanOptions};

/// What is known about one argument of a program. This struct never grows.
#[repr(C)]
pub struct spvl_input {
    /// Its sizes, which are needed if its type has a `?`. Null if they are not given.
    pub shape: *const i64,
    pub rank: usize,
    /// Its bytes, as they will be in its buffer, or null. The planner needs them only if a shape, a launch or a host
    /// branch depends on them, and then says so in `spvl_port::is_fixed`.
    pub values: *const c_void,
    pub value_bytes: usize,
}

/// How to plan.
#[repr(C)]
pub struct spvl_plan_options {
    pub size: u32,
    /// Keeps the kernels as text, for `spvl_plan_write_mlir`. It needs the printer.
    pub keep_mlir: spvl_bool,
    /// The target, the entry, and how kernels are lowered. An empty `entry` means the only public `func.func`, else
    /// `main`. The planner ignores `scalars`, `no_alias`, `may_alias` and `type_rules`.
    pub compile: *const spvl_options,
    /// The arguments in their order. Those past the end are unknown.
    pub inputs: *const spvl_input,
    pub input_count: usize,
    /// Unless all are 0, the entry is a single kernel, with so many workgroups; an axis that is 0 then counts as 1.
    pub groups: [u32; 3],
    /// Always 0. It keeps the struct free of padding.
    pub reserved: u32,
    /// Stores large f32 weights and inner tensors as f16, which halves their memory and its traffic. Each is rounded to
    /// nearest, and to 65,504 if it is larger. Inputs, outputs and arithmetic stay f32.
    pub f16_tensors: spvl_bool,
    /// Always 0, for the same reason.
    pub reserved_too: u32,
}

growable!(spvl_plan_options + f16_tensors);

/// Calls `make` with the core's form of the options.
#[cfg(feature = "plan")]
pub(super) unsafe fn with_options<T>(
    context: &spvl_context,
    given: *const spvl_plan_options,
    make: impl FnOnce(&PlanOptions) -> Result<T>,
) -> Result<T> {
    let (mut binds, mut inputs) = (Binds::new(), Vec::new_in(&context.memory as &dyn Allocator));
    // SAFETY: the caller's promise is passed on.
    make(&unsafe { convert(given, &mut binds, &mut inputs) }?)
}

#[cfg(feature = "plan")]
unsafe fn convert<'a, 'b: 'a>(
    given: *const spvl_plan_options,
    binds: &'a mut Binds<'b>,
    inputs: &'a mut Vec<Input<'b>, &dyn Allocator>,
) -> Result<PlanOptions<'a>> {
    let mut options = PlanOptions::default();
    // SAFETY: the caller promises that what the options point to is there for the call. The list's length is set only
    // once that many items have been written.
    let given = unsafe {
        let given = spvl_plan_options::read(given)?;
        options.compile = options::convert(given.compile, binds)?;
        let known = array(given.inputs, given.input_count)?;
        inputs.try_reserve_exact(known.len()).map_err(|_| OUT_OF_MEMORY)?;
        for (slot, known) in inputs.spare_capacity_mut().iter_mut().zip(known) {
            let input = slot.write(Input::default());
            input.shape = optional_array(known.shape, known.rank)?;
            input.values = optional_array(known.values.cast(), known.value_bytes)?;
        }
        inputs.set_len(known.len());
        given
    };
    if given.reserved != 0 || given.reserved_too != 0 {
        return Err(crate::status::misuse!("a struct sets a field from a later release"));
    }
    options.inputs = inputs;
    options.groups = (given.groups != [0; 3]).then(|| given.groups.map(|count| count.max(1)));
    options.keep_mlir = boolean(given.keep_mlir)?;
    options.f16_tensors = boolean(given.f16_tensors)?;
    Ok(options)
}

unsafe fn optional_array<'a, T>(start: *const T, count: usize) -> Result<Option<&'a [T]>> {
    // SAFETY: the caller's promise is passed on.
    (!start.is_null() || count > 0).then(|| unsafe { array(start, count) }).transpose()
}

/// Runs a call on a program, whose result becomes a handle of the context.
pub(super) unsafe fn produce_from<T>(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    handle: *mut *mut T,
    make: impl FnOnce(&spvl_context, &mut Workspace, &spvl_program) -> Result<T>,
) -> spvl_status {
    // SAFETY: the caller's promises are passed on.
    unsafe {
        let slot = handle_slot(handle);
        call(context, |context, workspace| {
            let (slot, program) = (slot?, required(program)?);
            workspace.name = program.name.clone();
            *slot = context.adopt(make(context, workspace, program)?)?;
            Ok(())
        })
    }
}

/// Finds a program's inputs and outputs without planning it. A library that was built without the planner returns
/// `SPVL_ERROR_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_signature_create(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    options: *const spvl_plan_options,
    signature: *mut *mut spvl_signature,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce_from(context, program, signature, |context, Workspace { core, .. }, spvl_program { program, .. }| {
            with_planner!(with_options(context, options, |it| Ok(spvl_signature(core.signature(program, it)?))))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_signature_destroy(signature: *mut spvl_signature) {
    // SAFETY: the header's rules.
    unsafe { destroy(signature) }
}

/// Plans a program for one target and one set of shapes. A library that was built without the planner returns
/// `SPVL_ERROR_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_create(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    options: *const spvl_plan_options,
    plan: *mut *mut spvl_plan,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce_from(context, program, plan, |context, Workspace { core, .. }, spvl_program { program, name, .. }| {
            with_planner!(with_options(context, options, |it| {
                Ok(spvl_plan { plan: core.plan(program, it)?, name: name.clone() })
            }))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_destroy(plan: *mut spvl_plan) {
    // SAFETY: the header's rules.
    unsafe { destroy(plan) }
}

/// Writes `size` bytes of a buffer of weights, from `offset` on, straight from the source of the program that the plan
/// was made from. Any range will do, so `out` can be a small staging buffer or mapped device memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_write_weights(
    context: *mut spvl_context,
    plan: Option<&spvl_plan>,
    program: Option<&spvl_program>,
    buffer: u32,
    offset: u64,
    out: *mut c_void,
    size: usize,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |_, workspace| {
            let (plan, program, out) = (required(plan)?, required(program)?, array_mut(out.cast::<u8>(), size)?);
            workspace.name = program.name.clone();
            with_planner!(Ok(workspace.core.write_weights(&plan.plan, &program.program, buffer, offset, out)?))
        })
    }
}
