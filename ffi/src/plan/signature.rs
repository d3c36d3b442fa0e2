//! The inputs and outputs of a program.

use crate::arguments::*;
use crate::module::SPVL_NO_ARGUMENT;
use crate::status::{spvl_status, status};
#[cfg(feature = "plan")]
use spvlower_core::{Port, ScalarKind, Signature};

/// The inputs and outputs of a program. What its queries return lasts as long as it does.
// A plan lends its signature as this type. cbindgen does not see the attribute, and so leaves the type opaque.
#[cfg_attr(true, repr(transparent))]
pub struct spvl_signature(#[cfg(feature = "plan")] pub(super) Signature<'static>);

/// The `buffer` of an input or output before planning.
pub const SPVL_NO_BUFFER: u32 = 0xffff_ffff;

/// One of `SPVL_SCALAR_*`: what kind of number a scalar is.
pub type spvl_scalar_kind = u32;
/// A signless or signed integer, other than `i1`.
pub const SPVL_SCALAR_INTEGER: spvl_scalar_kind = 0;
/// An unsigned integer, such as `ui8`.
pub const SPVL_SCALAR_UNSIGNED: spvl_scalar_kind = 1;
/// `i1`.
pub const SPVL_SCALAR_BOOL: spvl_scalar_kind = 2;
/// `index`.
pub const SPVL_SCALAR_INDEX: spvl_scalar_kind = 3;
/// A float of any format.
pub const SPVL_SCALAR_FLOAT: spvl_scalar_kind = 4;

#[repr(C)]
pub struct spvl_signature_info {
    pub size: u32,
    /// One for each argument, in order.
    pub input_count: u32,
    /// The results, then each memref argument.
    pub output_count: u32,
    /// Always 0. It keeps the struct free of padding.
    pub reserved: u32,
    /// The function's name.
    pub name: spvl_string,
}

/// An input or an output. Its buffer is dense and row-major, and a scalar is a buffer of one element.
#[repr(C)]
pub struct spvl_port {
    pub size: u32,
    /// The argument that it is, or `SPVL_NO_ARGUMENT` for a result.
    pub argument: u32,
    /// Its sizes. Before planning, one that is not known yet is -1.
    pub shape: *const i64,
    pub rank: usize,
    /// The type of its scalars as MLIR spells it, such as `f16`.
    pub scalar_type: spvl_string,
    pub scalar_kind: spvl_scalar_kind,
    /// The width of a scalar: 24 for `i24`.
    pub bits: u32,
    /// The bits that a scalar takes in a buffer: 32 for `i24`.
    pub stored_bits: u32,
    /// The scalars in one element: the lanes of a vector, 2 for a complex number, else 1.
    pub lanes: u32,
    pub is_complex: spvl_bool,
    /// Its buffer in the plan, or `SPVL_NO_BUFFER`.
    pub buffer: u32,
    /// Whether the plan holds only for the values that this input had, or was bound to, when it was made.
    pub is_fixed: spvl_bool,
    /// Always 0. It keeps the struct free of padding.
    pub reserved: u32,
}

growable!(spvl_signature_info, spvl_port);

#[cfg(feature = "plan")]
impl From<Port<'_>> for spvl_port {
    fn from(Port { element, shape, argument, buffer, is_fixed, .. }: Port) -> Self {
        Self {
            size: 0,
            argument: argument.unwrap_or(SPVL_NO_ARGUMENT),
            shape: shape.as_ptr(),
            rank: shape.len(),
            scalar_type: spvl_string::terminated(element.scalar.as_str()),
            scalar_kind: match element.kind {
                ScalarKind::Unsigned => SPVL_SCALAR_UNSIGNED,
                ScalarKind::Bool => SPVL_SCALAR_BOOL,
                ScalarKind::Index => SPVL_SCALAR_INDEX,
                ScalarKind::Float => SPVL_SCALAR_FLOAT,
                _ => SPVL_SCALAR_INTEGER,
            },
            bits: element.bits,
            stored_bits: element.stored_bits,
            lanes: element.lanes,
            is_complex: element.is_complex.into(),
            buffer: buffer.unwrap_or(SPVL_NO_BUFFER),
            is_fixed: is_fixed.into(),
            reserved: 0,
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_signature_get_info(
    signature: Option<&spvl_signature>,
    info: *mut spvl_signature_info,
) -> spvl_status {
    status(|| {
        with_planner!({
            let it = &required(signature)?.0;
            let (input_count, output_count) = (it.inputs().len() as u32, it.outputs().len() as u32);
            let name = spvl_string::terminated(it.name());
            // SAFETY: the header's rules.
            unsafe { spvl_signature_info { size: 0, input_count, output_count, reserved: 0, name }.write(info) }
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_signature_get_input(
    signature: Option<&spvl_signature>,
    index: u32,
    port: *mut spvl_port,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe {
        with_planner!(spvl_port::from(required(signature)?.0.input(index).ok_or(OUT_OF_RANGE)?).write(port))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_signature_get_output(
    signature: Option<&spvl_signature>,
    index: u32,
    port: *mut spvl_port,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe {
        with_planner!(spvl_port::from(required(signature)?.0.output(index).ok_or(OUT_OF_RANGE)?).write(port))
    })
}
