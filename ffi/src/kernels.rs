//! A program's kernels and their arguments, before any is lowered.

use crate::arguments::*;
use crate::context::{destroy, produce, spvl_context};
use crate::lower::spvl_program;
use crate::status::{Result, spvl_status, status};
use spvlower_core::{Kernel, KernelList};

/// The kernels of a program. What its queries return lasts as long as it does.
pub struct spvl_kernel_list(KernelList<'static>);

/// A kernel as its source states it.
#[repr(C)]
pub struct spvl_kernel {
    pub size: u32,
    /// Zeros if the source gives none, so that the options must.
    pub workgroup_size: [u32; 3],
    /// The name of its function.
    pub name: spvl_string,
    /// `module::kernel`, which selects it as `spvl_options::entry` even if another module has its name.
    pub entry: spvl_string,
    pub argument_count: u32,
    /// It could not be read or verified. Lowering it says why, and its arguments may be missing.
    pub is_faulty: spvl_bool,
}

/// An argument of a kernel. A size, stride or offset that is `SPVL_DYNAMIC` must be bound or pushed.
#[repr(C)]
pub struct spvl_argument {
    pub size: u32,
    pub is_memref: spvl_bool,
    /// A memref's offset, in elements.
    pub offset: i64,
    /// `x` for `%x`. It is empty if the program does not name it.
    pub name: spvl_string,
    /// As MLIR spells it, such as `memref<?x8xf16>`.
    pub type_name: spvl_string,
    /// The type of a memref's elements, of a vector's lanes or of a complex number's parts. A scalar has its own.
    pub element_type: spvl_string,
    /// The sizes of a memref or a vector.
    pub shape: *const i64,
    pub rank: usize,
    /// A memref's strides, in elements. There are none if its type has no layout, and so is dense and row-major.
    pub strides: *const i64,
    pub stride_count: usize,
}

growable!(spvl_kernel, spvl_argument);

/// Lists the kernels of a program. It needs no target, and lowers nothing. The list may outlive the program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_kernel_list_create(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    list: *mut *mut spvl_kernel_list,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce(context, list, |workspace| Ok(spvl_kernel_list(workspace.core.kernels(&required(program)?.program)?)))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_kernel_list_destroy(list: *mut spvl_kernel_list) {
    // SAFETY: the header's rules.
    unsafe { destroy(list) }
}

/// The number of kernels; 0 for a null list.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_kernel_list_count(list: Option<&spvl_kernel_list>) -> u32 {
    list.map_or(0, |list| list.0.iter().len() as u32)
}

fn find(list: Option<&spvl_kernel_list>, kernel: u32) -> Result<Kernel<'_>> {
    required(list)?.0.get(kernel).ok_or(OUT_OF_RANGE)
}

/// One of the kernels, in the order of the source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_kernel_list_get_kernel(
    list: Option<&spvl_kernel_list>,
    index: u32,
    kernel: *mut spvl_kernel,
) -> spvl_status {
    status(|| {
        let it = find(list, index)?;
        let found = spvl_kernel {
            size: 0,
            workgroup_size: it.workgroup_size().unwrap_or([0; 3]),
            name: spvl_string::terminated(it.name()),
            entry: spvl_string::terminated(it.entry()),
            argument_count: it.arguments().len() as u32,
            is_faulty: it.is_faulty().into(),
        };
        // SAFETY: the header's rules.
        unsafe { found.write(kernel) }
    })
}

/// One of a kernel's arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_kernel_list_get_argument(
    list: Option<&spvl_kernel_list>,
    kernel: u32,
    index: u32,
    argument: *mut spvl_argument,
) -> spvl_status {
    status(|| {
        let it = find(list, kernel)?.arguments().nth(index as usize).ok_or(OUT_OF_RANGE)?;
        let found = spvl_argument {
            size: 0,
            is_memref: it.is_memref.into(),
            offset: it.offset,
            name: spvl_string::terminated(it.name),
            type_name: spvl_string::terminated(it.ty),
            element_type: spvl_string::terminated(it.element),
            shape: it.shape.as_ptr(),
            rank: it.shape.len(),
            strides: it.strides.as_ptr(),
            stride_count: it.strides.len(),
        };
        // SAFETY: the header's rules.
        unsafe { found.write(argument) }
    })
}
