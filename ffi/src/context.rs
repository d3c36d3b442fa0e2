//! The context: memory, limits and the last failure.

use crate::arguments::{Growable, growable, handle_slot, required, spvl_string};
use crate::diagnostic::{Report, SourceName, spvl_diagnostic};
use crate::handle::{self, Handles};
use crate::memory::{Source, spvl_memory};
use crate::status::{
    Cause, Failure, OUT_OF_MEMORY, Result, SPVL_ERROR_MISUSE, SPVL_ERROR_OUT_OF_MEMORY, spvl_status, status,
};
use allocator_api2::alloc::{Allocator, Layout};
use core::cell::RefCell;
use core::ptr::NonNull;
use spvlower_core::{Context, Limits, Metered};

/// Owns working memory, the last diagnostic, and every handle that is made with it. One thread at a time may use it.
pub struct spvl_context {
    /// Borrowed during a call, which is how a call from one of its callbacks is caught.
    workspace: RefCell<Workspace>,
    report: RefCell<Report>,
    pub(crate) handles: Handles,
    /// The workspace and the handles borrow this, so they are emptied first.
    pub(crate) memory: Metered<Source>,
}

/// What one call works with.
pub(crate) struct Workspace {
    pub core: Context<'static>,
    pub name: SourceName,
}

impl spvl_context {
    /// Makes a handle of a value.
    pub(crate) fn adopt<T>(&self, value: T) -> Result<*mut T> {
        self.handles.adopt(value, NonNull::from(self).cast(), &self.memory)
    }

    /// Runs a call, and keeps the diagnostic if it fails.
    pub(crate) fn call(&self, work: impl FnOnce(&mut Workspace) -> Result) -> spvl_status {
        let Ok(mut workspace) = self.workspace.try_borrow_mut() else { return SPVL_ERROR_MISUSE };
        let done = work(&mut workspace);
        self.conclude(done, &mut workspace)
    }

    fn conclude(&self, done: Result, workspace: &mut Workspace) -> spvl_status {
        if let (Err(failure), Ok(mut report)) = (done, self.report.try_borrow_mut()) {
            report.record(failure, workspace.core.diagnostic(), &workspace.name);
        }
        // The core frees its working memory when it runs out. Do the same when a handle could not be allocated.
        if let Err(Failure(Cause { status: SPVL_ERROR_OUT_OF_MEMORY, text: Some(_) })) = done {
            workspace.core.release_memory();
        }
        workspace.name = SourceName::default();
        status(|| done)
    }
}

/// The context that owns a live handle.
pub(crate) unsafe fn owner<'a, T>(handle: NonNull<T>) -> &'a spvl_context {
    // SAFETY: `adopt` made the context its owner, and a handle never outlives its context.
    unsafe { handle::owner(handle).cast().as_ref() }
}

/// Destroys a handle, unless it is null or this is a callback of a call that may be using it.
pub(crate) unsafe fn destroy<T>(handle: *mut T) {
    let Some(handle) = NonNull::new(handle) else { return };
    // SAFETY: the caller promises a live handle, and gives it up.
    unsafe {
        let context = owner(handle);
        context.call(|_| {
            context.handles.destroy(handle, &context.memory);
            Ok(())
        });
    }
}

/// Runs a call on a context that may be null.
pub(crate) unsafe fn call(
    context: *mut spvl_context,
    work: impl FnOnce(&spvl_context, &mut Workspace) -> Result,
) -> spvl_status {
    // SAFETY: the caller promises null or a live context. It is only ever shared, since its handles point at it.
    unsafe { context.as_ref() }.map_or(SPVL_ERROR_MISUSE, |context| context.call(|workspace| work(context, workspace)))
}

/// Runs a call whose result becomes a handle of the context.
pub(crate) unsafe fn produce<T>(
    context: *mut spvl_context,
    handle: *mut *mut T,
    make: impl FnOnce(&mut Workspace) -> Result<T>,
) -> spvl_status {
    // SAFETY: the caller's promises are passed on.
    unsafe {
        let slot = handle_slot(handle);
        call(context, |context, workspace| {
            let slot = slot?;
            *slot = context.adopt(make(workspace)?)?;
            Ok(())
        })
    }
}

/// A context's limits on its input.
#[repr(C)]
pub struct spvl_limits {
    pub size: u32,
    /// How deeply regions, calls, types, attributes and expressions nest. Default 256.
    pub nesting: u32,
    /// Dimensions of a shape. Default 16; anything above 32 counts as 32.
    pub rank: u32,
    /// Lanes of one vector. Default 16384.
    pub lanes: u32,
    /// Bytes of source text. Default 256 MiB.
    pub input_bytes: u32,
    /// Steps that unrolling, inlining and splats may add, beyond 64 for each operation. Default 1048576.
    pub expansion: u32,
}

impl spvl_limits {
    fn convert(&self) -> Limits {
        let mut limits = Limits::default();
        let set = |limit: &mut u32, value| *limit = if value == 0 { *limit } else { value };
        set(&mut limits.nesting, self.nesting);
        set(&mut limits.rank, self.rank);
        set(&mut limits.lanes, self.lanes);
        set(&mut limits.input_bytes, self.input_bytes);
        set(&mut limits.expansion, self.expansion);
        limits
    }
}

/// The memory that a context and its handles take.
#[repr(C)]
pub struct spvl_memory_use {
    pub size: u32,
    pub reserved: u32,
    pub live_bytes: u64,
    /// The most that was live at once.
    pub peak_bytes: u64,
    /// How far into a fixed buffer the context has reached: a buffer of this size and the same alignment serves the
    /// same calls. It is 0 with callbacks.
    pub buffer_bytes: u64,
}

growable!(spvl_limits, spvl_memory_use);

/// Makes a context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_context_create(
    memory: *const spvl_memory,
    context: *mut *mut spvl_context,
) -> spvl_status {
    // SAFETY: the header's rules. The allocator gets its final address before the core borrows it, and
    // `spvl_context_destroy` ends that borrow first.
    status(|| unsafe {
        let slot = handle_slot(context)?;
        let memory = Metered::new(Source::new(&spvl_memory::read(memory)?)?);
        let new: *mut spvl_context =
            memory.allocate(Layout::new::<spvl_context>()).map_err(|_| OUT_OF_MEMORY)?.cast().as_ptr();
        (&raw mut (*new).memory).write(memory);
        let core = Context::new(&(*new).memory);
        (&raw mut (*new).workspace).write(RefCell::new(Workspace { core, name: SourceName::default() }));
        (&raw mut (*new).report).write(RefCell::default());
        (&raw mut (*new).handles).write(Handles::default());
        *slot = new;
        Ok(())
    })
}

/// Destroys a context and every handle that it still owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_context_destroy(context: *mut spvl_context) {
    let Some(block) = NonNull::new(context) else { return };
    // SAFETY: the header's rules. Whatever borrows the allocator is done with it before that is moved out of its block.
    unsafe {
        let Ok(mut workspace) = (*context).workspace.try_borrow_mut() else { return };
        (*context).handles.destroy_all(&(*context).memory);
        workspace.core.release_memory();
        // The workspace owns no memory now. Leaving it borrowed refuses any call from the final `deallocate`.
        core::mem::forget(workspace);
        (&raw const (*context).memory).read().deallocate(block.cast(), Layout::new::<spvl_context>());
    }
}

/// Sets the limits of later calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_context_set_limits(
    context: *mut spvl_context,
    limits: *const spvl_limits,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |_, workspace| spvl_limits::read(limits).map(|given| workspace.core.limits = given.convert()))
    }
}

/// Reports the memory that is in use, and the most that was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_context_get_memory_use(
    context: Option<&spvl_context>,
    memory_use: *mut spvl_memory_use,
) -> spvl_status {
    status(|| {
        let memory = &required(context)?.memory;
        let (live_bytes, peak_bytes) = (memory.live() as u64, memory.peak() as u64);
        let buffer_bytes = if let Source::Buffer(buffer) = memory.inner() { buffer.peak() as u64 } else { 0 };
        // SAFETY: the header's rules.
        unsafe { spvl_memory_use { size: 0, reserved: 0, live_bytes, peak_bytes, buffer_bytes }.write(memory_use) }
    })
}

/// Gives back the working memory that the context keeps between calls. Its handles stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_context_release_memory(context: *mut spvl_context) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |context, workspace| {
            workspace.core.release_memory();
            context.handles.free_spare(&context.memory);
            Ok(())
        })
    }
}

fn last_failure(context: Option<&spvl_context>) -> Option<spvl_diagnostic> {
    Some(context?.report.try_borrow().ok()?.view())
}

/// Says why the last call that failed with this context, or with one of its builders, did so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_context_get_diagnostic(
    context: Option<&spvl_context>,
    diagnostic: *mut spvl_diagnostic,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe { required(last_failure(context))?.write(diagnostic) })
}

/// The `text` of that diagnostic; empty if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_context_diagnostic_text(context: Option<&spvl_context>) -> spvl_string {
    last_failure(context).map_or(spvl_string::terminated(""), |diagnostic| diagnostic.text)
}
