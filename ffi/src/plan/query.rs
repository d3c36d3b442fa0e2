//! A plan's modules, buffers, dispatches and assertions.

use super::signature::spvl_signature;
use crate::arguments::*;
use crate::diagnostic::SourceName;
use crate::module::spvl_module;
use crate::status::{Result, spvl_status, status};
use core::ptr::{from_ref, null};
#[cfg(feature = "plan")]
use spvlower_core::{BufferKind, Dispatch, Plan};

/// All that it takes to run a program: make its buffers, write its weights and run its set-up once. Each run is then
/// its other dispatches, with a barrier before and after them. What its queries return lasts as long as it does.
pub struct spvl_plan {
    #[cfg(feature = "plan")]
    pub(super) plan: Plan<'static>,
    pub(super) name: SourceName,
}

/// One of `SPVL_BUFFER_*`: what a buffer of a plan holds.
pub type spvl_buffer_kind = u32;
/// A tensor or scalar argument, which is never written.
pub const SPVL_BUFFER_INPUT: spvl_buffer_kind = 0;
/// A result. It must not overlap any other buffer.
pub const SPVL_BUFFER_OUTPUT: spvl_buffer_kind = 1;
/// A memref argument, which is updated in place. It must not overlap any other buffer.
pub const SPVL_BUFFER_IN_OUT: spvl_buffer_kind = 2;
/// Constants, which `spvl_plan_write_weights` writes once, before any dispatch. Dispatches may write here too.
pub const SPVL_BUFFER_WEIGHTS: spvl_buffer_kind = 3;
/// Memory for one run. It needs no initial value.
pub const SPVL_BUFFER_SCRATCH: spvl_buffer_kind = 4;
/// One word, which the host sets to 0 before the set-up and before each run. After each it is 0, or the number of an
/// assertion that failed.
pub const SPVL_BUFFER_ASSERTIONS: spvl_buffer_kind = 5;

#[repr(C)]
pub struct spvl_plan_info {
    pub size: u32,
    pub module_count: u32,
    pub buffer_count: u32,
    /// All dispatches, the set-up included.
    pub dispatch_count: u32,
    /// The first so many dispatches depend only on weights, and run once. The rest are one run.
    pub setup_count: u32,
    pub assertion_count: u32,
    pub warning_count: u32,
}

/// A storage buffer that the host provides.
#[repr(C)]
pub struct spvl_buffer {
    pub size: u32,
    pub kind: spvl_buffer_kind,
    /// A multiple of four. It is 0 for an empty tensor, which no dispatch binds.
    pub bytes: u64,
}

/// One launch of a kernel.
#[repr(C)]
pub struct spvl_dispatch {
    pub size: u32,
    /// The index of its module, which has one entry point.
    pub module: u32,
    /// They start at offset 0.
    pub push_constants: *const u32,
    pub push_constant_bytes: u32,
    /// Its bindings count from 0, and are storage buffers in descriptor set 0.
    pub binding_count: u32,
    pub groups: [u32; 3],
    /// Whether the reads and writes of earlier dispatches must be complete, and visible, first.
    pub barrier: spvl_bool,
}

/// The part of a buffer that a dispatch binds.
#[repr(C)]
pub struct spvl_buffer_range {
    pub size: u32,
    /// The index of the buffer.
    pub buffer: u32,
    /// A multiple of 256, which suits every device.
    pub offset: u64,
    pub bytes: u64,
    pub written: spvl_bool,
    /// Always 0. It keeps the struct free of padding.
    pub reserved: u32,
}

/// A `cf.assert` of a plan, which is checked on the device.
#[repr(C)]
pub struct spvl_plan_assertion {
    pub size: u32,
    /// From 1; 0 if the program is not text.
    pub line: u32,
    pub column: u32,
    /// Always 0. It keeps the struct free of padding.
    pub reserved: u32,
    pub message: spvl_string,
}

growable!(spvl_plan_info, spvl_buffer, spvl_dispatch, spvl_buffer_range, spvl_plan_assertion);

#[cfg(feature = "plan")]
impl spvl_plan {
    pub(super) fn dispatch(&self, index: u32) -> Result<Dispatch<'_>> {
        let found = match index.checked_sub(self.plan.setup().len() as u32) {
            Some(position) => self.plan.dispatch(position),
            None => self.plan.setup_dispatch(index),
        };
        found.ok_or(OUT_OF_RANGE)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_get_info(plan: Option<&spvl_plan>, info: *mut spvl_plan_info) -> spvl_status {
    status(|| {
        with_planner!({
            let plan = &required(plan)?.plan;
            let found = spvl_plan_info {
                size: 0,
                module_count: plan.modules().count() as u32,
                buffer_count: plan.buffers().len() as u32,
                dispatch_count: (plan.setup().len() + plan.dispatches().len()) as u32,
                setup_count: plan.setup().len() as u32,
                assertion_count: plan.assertions().len() as u32,
                warning_count: plan.warnings().count() as u32,
            };
            // SAFETY: the header's rules.
            unsafe { found.write(info) }
        })
    })
}

/// The plan's inputs and outputs, with their shapes and buffers; null for a null plan. It belongs to the plan.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_plan_signature(plan: Option<&spvl_plan>) -> *const spvl_signature {
    let found: Result<_> = with_planner!(required(plan).map(|it| from_ref(it.plan.signature()).cast()));
    found.unwrap_or(null())
}

/// One of the plan's distinct modules; null if the index is out of range. It belongs to the plan.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_plan_module(plan: Option<&spvl_plan>, index: u32) -> *const spvl_module {
    let found: Result<_> =
        with_planner!(required(plan.and_then(|it| it.plan.module(index))).map(|it| from_ref(it).cast()));
    found.unwrap_or(null())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_get_buffer(
    plan: Option<&spvl_plan>,
    index: u32,
    buffer: *mut spvl_buffer,
) -> spvl_status {
    status(|| {
        with_planner!({
            let it = required(plan)?.plan.buffers().get(index as usize).ok_or(OUT_OF_RANGE)?;
            let kind = match it.kind {
                BufferKind::Input => SPVL_BUFFER_INPUT,
                BufferKind::Output => SPVL_BUFFER_OUTPUT,
                BufferKind::InOut => SPVL_BUFFER_IN_OUT,
                BufferKind::Weights => SPVL_BUFFER_WEIGHTS,
                BufferKind::Assertions => SPVL_BUFFER_ASSERTIONS,
                _ => SPVL_BUFFER_SCRATCH,
            };
            // SAFETY: the header's rules.
            unsafe { spvl_buffer { size: 0, kind, bytes: it.bytes }.write(buffer) }
        })
    })
}

/// One of the dispatches, in the order in which they run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_get_dispatch(
    plan: Option<&spvl_plan>,
    index: u32,
    dispatch: *mut spvl_dispatch,
) -> spvl_status {
    status(|| {
        with_planner!({
            let it = required(plan)?.dispatch(index)?;
            let found = spvl_dispatch {
                size: 0,
                module: it.module,
                push_constants: it.push_constants.as_ptr(),
                push_constant_bytes: size_of_val(it.push_constants) as u32,
                binding_count: it.bindings.len() as u32,
                groups: it.groups,
                barrier: it.barrier.into(),
            };
            // SAFETY: the header's rules.
            unsafe { found.write(dispatch) }
        })
    })
}

/// What a dispatch has at one of its bindings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_get_range(
    plan: Option<&spvl_plan>,
    dispatch: u32,
    binding: u32,
    range: *mut spvl_buffer_range,
) -> spvl_status {
    status(|| {
        with_planner!({
            let it = required(plan)?.dispatch(dispatch)?.bindings.get(binding as usize).ok_or(OUT_OF_RANGE)?;
            let (buffer, offset, bytes, written) = (it.buffer, it.offset, it.bytes, it.written.into());
            // SAFETY: the header's rules.
            unsafe { spvl_buffer_range { size: 0, buffer, offset, bytes, written, reserved: 0 }.write(range) }
        })
    })
}

/// The assertion that a failed run leaves this number for. Numbers count from 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_plan_get_assertion(
    plan: Option<&spvl_plan>,
    number: u32,
    assertion: *mut spvl_plan_assertion,
) -> spvl_status {
    status(|| {
        with_planner!({
            let it = required(plan)?.plan.assertion(number).ok_or(OUT_OF_RANGE)?;
            let (line, column, message) = (it.source.line, it.source.column, spvl_string::terminated(it.message));
            // SAFETY: the header's rules.
            unsafe { spvl_plan_assertion { size: 0, line, column, reserved: 0, message }.write(assertion) }
        })
    })
}
