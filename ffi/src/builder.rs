//! Making a program without text.

use crate::arguments::{array, checked_start, handle_slot, spvl_string};
use crate::context::{destroy, owner, produce, spvl_context};
use crate::diagnostic::SourceName;
use crate::lower::spvl_program;
use crate::status::{Failure, Result, SPVL_ERROR_MISUSE, misuse, spvl_status};
use core::ptr::NonNull;
use spvlower_core::{Builder, Context, TypeId, ValueId};

/// Adds functions and operations in the order of MLIR's text, and checks them as the parser would. Each call is a use
/// of its context. A refused call changes nothing, except that every call fails after `spvl_builder_end` has, or after
/// memory ran out. Wherever a call stores values, the pointer may be null.
pub struct spvl_builder(Option<Builder<'static>>);

/// A type of one builder.
pub type spvl_type = u32;
/// A value of one builder.
pub type spvl_value = u32;
/// What a call stores where it has no value to give.
pub const SPVL_NO_VALUE: spvl_value = 0xffff_ffff;

const FINISHED: Failure = misuse!("the builder is finished");

unsafe fn call(
    builder: *mut spvl_builder,
    work: impl FnOnce(&mut spvl_builder, &spvl_context, &mut Context<'static>) -> Result,
) -> spvl_status {
    let Some(mut builder) = NonNull::new(builder) else { return SPVL_ERROR_MISUSE };
    // SAFETY: the caller promises a live builder, which is only touched while its context is in this call.
    unsafe {
        let context = owner(builder);
        context.call(|workspace| {
            workspace.name = SourceName::new("<builder>");
            work(builder.as_mut(), context, &mut workspace.core)
        })
    }
}

/// Stores the values that a step gives. The step has read its inputs by then, so they may be the same array.
type Store<'a> = &'a mut dyn FnMut(&[ValueId]) -> Result;

/// Runs a step that stores `count` values at `out`.
unsafe fn step(
    builder: *mut spvl_builder,
    out: *mut spvl_value,
    count: usize,
    work: &dyn Fn(&mut Builder<'static>, &mut Context<'static>, Store) -> Result,
) -> spvl_status {
    let count = if out.is_null() { 0 } else { count };
    // SAFETY: the caller promises a live builder, and room for `count` values.
    unsafe {
        call(builder, |builder, _, core| {
            let out = checked_start(out, count)?;
            let mut store = |values: &[ValueId]| {
                (0..count).for_each(|index| out.add(index).write(values.get(index).map_or(SPVL_NO_VALUE, |id| id.0)));
                Ok(())
            };
            let done = builder.0.as_mut().ok_or(FINISHED).and_then(|builder| work(builder, core, &mut store));
            done.or_else(|failure| store(&[]).and(Err(failure)))
        })
    }
}

unsafe fn types<'a>(start: *const spvl_type, count: usize) -> Result<&'a [TypeId]> {
    // SAFETY: the caller's promise is passed on, and a `TypeId` is transparently a `u32`.
    unsafe { array(start.cast(), count) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_create(
    context: *mut spvl_context,
    builder: *mut *mut spvl_builder,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe { produce(context, builder, |workspace| Ok(spvl_builder(Some(workspace.core.builder())))) }
}

/// Destroys a builder, finished or not. Its program does not depend on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_destroy(builder: *mut spvl_builder) {
    // SAFETY: the header's rules.
    unsafe { destroy(builder) }
}

/// The type with this spelling, such as `memref<?xf16>`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_type(
    builder: *mut spvl_builder,
    spelling: spvl_string,
    result: *mut spvl_type,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        step(builder, result, 1, &|builder, core, store| store(&[ValueId(builder.ty(core, spelling.text()?)?.0)]))
    }
}

/// Gives the functions and operations that follow a `loc`, which diagnostics then show. An empty `file` means none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_location(
    builder: *mut spvl_builder,
    file: spvl_string,
    line: u32,
    column: u32,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(builder, |builder, _, core| {
            Ok(builder.0.as_mut().ok_or(FINISHED)?.location(core, file.text()?, line, column)?)
        })
    }
}

/// Opens a `gpu.func` kernel, and stores one argument for each input. `attributes` is empty, or a dictionary such as
/// `{known_block_size = array<i32: 64, 1, 1>}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_kernel(
    builder: *mut spvl_builder,
    name: spvl_string,
    inputs: *const spvl_type,
    input_count: usize,
    attributes: spvl_string,
    arguments: *mut spvl_value,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        step(builder, arguments, input_count, &|builder, core, store| {
            store(builder.kernel(core, name.text()?, types(inputs, input_count)?, attributes.text()?)?)
        })
    }
}

/// Opens a `func.func`, and stores one argument for each input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_function(
    builder: *mut spvl_builder,
    name: spvl_string,
    inputs: *const spvl_type,
    input_count: usize,
    result_types: *const spvl_type,
    result_count: usize,
    arguments: *mut spvl_value,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        step(builder, arguments, input_count, &|builder, core, store| {
            let (inputs, results) = (types(inputs, input_count)?, types(result_types, result_count)?);
            store(builder.function(core, name.text()?, inputs, results)?)
        })
    }
}

/// Adds a constant of an integer or `index` type, or a vector of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_integer(
    builder: *mut spvl_builder,
    value_type: spvl_type,
    value: i64,
    result: *mut spvl_value,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        step(builder, result, 1, &|builder, core, store| store(&[builder.integer(core, TypeId(value_type), value)?]))
    }
}

/// Adds a constant of a float type, or a vector of them. The value is rounded to the type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_float(
    builder: *mut spvl_builder,
    value_type: spvl_type,
    value: f64,
    result: *mut spvl_value,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        step(builder, result, 1, &|builder, core, store| store(&[builder.float(core, TypeId(value_type), value)?]))
    }
}

/// Adds any operation by its MLIR name, with the operands of its generic form, and stores its results. `attributes` is
/// empty, or a dictionary such as `{predicate = ult}`. A branch names blocks by their position in the region:
/// `{successors = [1, 2]}`. An operation with regions stays open, and `spvl_builder_end` stores its results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_operation(
    builder: *mut spvl_builder,
    name: spvl_string,
    operands: *const spvl_value,
    operand_count: usize,
    result_types: *const spvl_type,
    result_count: usize,
    attributes: spvl_string,
    results: *mut spvl_value,
) -> spvl_status {
    // SAFETY: the header's rules, and a `ValueId` is transparently a `u32`.
    unsafe {
        step(builder, results, result_count, &|builder, core, store| {
            let (operands, types) = (array(operands.cast(), operand_count)?, types(result_types, result_count)?);
            store(builder.operation(core, name.text()?, operands, types, attributes.text()?)?)
        })
    }
}

/// Starts the next region of the open operation with its first block, and stores that block's arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_region(
    builder: *mut spvl_builder,
    argument_types: *const spvl_type,
    count: usize,
    arguments: *mut spvl_value,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        step(builder, arguments, count, &|builder, core, store| {
            store(builder.region(core, types(argument_types, count)?)?)
        })
    }
}

/// Starts another block in the open region, and stores its arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_block(
    builder: *mut spvl_builder,
    argument_types: *const spvl_type,
    count: usize,
    arguments: *mut spvl_value,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        step(builder, arguments, count, &|builder, core, store| {
            store(builder.block(core, types(argument_types, count)?)?)
        })
    }
}

/// Closes the innermost open operation and stores its first `count` results, or else closes the function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_end(
    builder: *mut spvl_builder,
    results: *mut spvl_value,
    count: usize,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe { step(builder, results, count, &|builder, core, store| store(builder.end(core)?)) }
}

/// Makes the program, for `spvl_lower`. Whether or not that succeeds, the builder can then only be destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_builder_finish(
    builder: *mut spvl_builder,
    program: *mut *mut spvl_program,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        let slot = handle_slot(program);
        call(builder, |builder, context, core| {
            let (slot, program) = (slot?, builder.0.take().ok_or(FINISHED)?.finish(core)?);
            *slot = context.adopt(spvl_program { program, name: SourceName::new("<builder>") })?;
            Ok(())
        })
    }
}
