//! Type conversion, and how to lay out a buffer.

use crate::arguments::{Growable, array, growable, required, spvl_string};
use crate::context::{destroy, produce, spvl_context};
use crate::diagnostic::SourceName;
use crate::feature::{self, spvl_feature};
use crate::options::{self, Binds, spvl_options};
use crate::status::{OUT_OF_MEMORY, failure, spvl_status, status};
use allocator_api2::{alloc::Allocator, boxed::Box};
use spvlower_core::{Features, Layout};

/// What a type becomes on a target. What its queries return lasts as long as it does.
pub struct spvl_layout {
    info: spvl_layout_info,
    features: Features,
    /// What `info.spirv_type` points to.
    _spelling: Box<[u8], &'static dyn Allocator>,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct spvl_layout_info {
    pub size: u32,
    /// The bound on the index of `spvl_layout_get_feature`.
    pub feature_count: u32,
    /// As the `spirv` dialect spells it.
    pub spirv_type: spvl_string,
    /// From one element to the next. A type that is not a memref is one element.
    pub element_bits: u64,
    /// Padded to four; 0 if a size is dynamic.
    pub bytes: u64,
    /// The words of the SPIR-V array; 0 if a size is dynamic.
    pub word_count: u64,
    /// The stride of the SPIR-V array; 0 if the type is not a memref.
    pub word_bytes: u32,
    /// 0 if an element takes several words, or the type is not a memref.
    pub elements_per_word: u32,
}

growable!(spvl_layout_info);

/// Converts a type, given as MLIR text, for the options' target, as `spvlower type` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_convert_type(
    context: *mut spvl_context,
    mlir_type: spvl_string,
    options: *const spvl_options,
    layout: *mut *mut spvl_layout,
) -> spvl_status {
    // SAFETY: the header's rules. The context is not null once the closure runs, and outlives its handles.
    unsafe {
        produce(context, layout, |workspace| {
            workspace.name = SourceName::new("<type>");
            let found = workspace.core.layout(mlir_type.text()?, &options::convert(options, &mut Binds::new())?)?;
            let (text, memory) = (found.spirv_type, &(*context).memory as &dyn Allocator);
            let mut spelling =
                Box::try_new_zeroed_slice_in(text.len() + 1, memory).map_err(|_| OUT_OF_MEMORY)?.assume_init();
            spelling.iter_mut().zip(text.bytes()).for_each(|(copy, byte): (&mut u8, _)| *copy = byte);
            let info = spvl_layout_info {
                size: 0,
                feature_count: feature::count(&found.features, None),
                spirv_type: spvl_string { data: spelling.as_ptr().cast(), size: text.len() },
                element_bits: found.element_bits,
                bytes: found.bytes.unwrap_or(0),
                word_count: found.length.map_or(0, u64::from),
                word_bytes: found.word_bytes,
                elements_per_word: found.elements_per_word,
            };
            Ok(spvl_layout { info, features: found.features, _spelling: spelling })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_layout_destroy(layout: *mut spvl_layout) {
    // SAFETY: the header's rules.
    unsafe { destroy(layout) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_layout_get_info(
    layout: Option<&spvl_layout>,
    info: *mut spvl_layout_info,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe { required(layout)?.info.write(info) })
}

/// One of the capabilities and extensions that the type takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_layout_get_feature(
    layout: Option<&spvl_layout>,
    index: u32,
    feature: *mut spvl_feature,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe { feature::nth(&required(layout)?.features, None, index)?.write(feature) })
}

/// The bytes of a dense buffer of the type's elements with this shape, padded to four. `SPVL_ERROR_LIMIT` if that
/// overflows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_layout_get_bytes(
    layout: Option<&spvl_layout>,
    shape: *const u64,
    rank: usize,
    bytes: *mut u64,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe {
        let found = Layout::dense_bytes(required(layout)?.info.element_bits, array(shape, rank)?);
        required(core::ptr::NonNull::new(bytes))?.write(found.ok_or(failure!(SPVL_ERROR_LIMIT, "the size overflows"))?);
        Ok(())
    })
}
