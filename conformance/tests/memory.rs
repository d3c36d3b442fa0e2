//! Running out of memory is an ordinary error, wherever it happens.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::NonNull;

use allocator_api2::alloc::AllocError;
use spvlower_conformance::oracle::TensorProgram;
use spvlower_conformance::{Class, bytecode, kernels};
use spvlower_core::{Allocator, BufferKind, Context, Error, FixedBuffer, Metered, Options, PlanOptions};

/// Refuses one allocation, after granting so many.
struct FailsOnce(Cell<Option<usize>>);

// SAFETY: every block comes from the system's allocator and goes back to it.
unsafe impl Allocator for FailsOnce {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        if self.0.replace(self.0.get().and_then(|left| left.checked_sub(1))) == Some(0) {
            return Err(AllocError);
        }
        assert_ne!(layout.size(), 0);
        // SAFETY: the size is not zero.
        let block = NonNull::new(unsafe { System.alloc(layout) }).ok_or(AllocError)?;
        Ok(NonNull::slice_from_raw_parts(block, layout.size()))
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(block.as_ptr(), layout) }
    }
}

/// A file test, as text or as bytecode.
struct Input {
    name: String,
    source: Vec<u8>,
}

fn compile(context: &mut Context, kernel: &Input, options: &Options) -> Result<Vec<u32>, Error> {
    let words = context.compile(&kernel.source, options).map(|module| module.words().to_vec());
    words.inspect_err(|&error| assert_eq!(context.diagnostic().error(), error, "{}", kernel.name))
}

/// Each kernel on one of its classes, with the right module. Every eighth also comes as bytecode.
fn each_kernel(test: impl Fn(&Input, &Options, Result<Vec<u32>, Error>)) {
    for (n, kernel) in kernels().iter().enumerate() {
        let class: &Class = kernel.classes[n % kernel.classes.len()];
        let binary = (n % 8 == 0).then(|| bytecode(&kernel.source, 6).ok()).flatten();
        for (form, source) in [("text", Some(kernel.source.clone().into_bytes())), ("bytecode", binary)] {
            let Some(input) = source.map(|source| Input { name: format!("{} as {form}", kernel.name), source }) else {
                continue;
            };
            kernel.with_options(class, |options| test(&input, options, Ok(kernel.lower(class).unwrap())));
        }
    }
}

#[test]
fn any_allocation_may_fail() {
    each_kernel(|kernel, options, right| {
        // Kernels allocate in much the same places, so each tries a quarter of its allocations.
        for granted in (kernel.source.len() % 4..).step_by(4) {
            let allocator = Metered::new(FailsOnce(Cell::new(Some(granted))));
            let mut context = Context::new(&allocator);
            let first = compile(&mut context, kernel, options);
            if allocator.inner().0.get().is_some() {
                return assert!(first == right && granted > 3, "{}", kernel.name);
            }
            assert_eq!(first.err(), Some(Error::OutOfMemory), "{}, allocation {granted}", kernel.name);
            assert!(compile(&mut context, kernel, options) == right, "{}, after allocation {granted}", kernel.name);
            drop(context);
            assert_eq!(allocator.live(), 0, "{}, allocation {granted}", kernel.name);
        }
    });
}

#[test]
fn a_fixed_buffer_may_have_any_size() {
    each_kernel(|kernel, options, right| {
        let mut memory = Vec::<u8>::with_capacity(1 << 24);
        for size in std::iter::successors(Some(0), |size| Some(size + size / 8 + 61)) {
            let allocator = Metered::new(FixedBuffer::new(&mut memory.spare_capacity_mut()[..size]));
            let outcome = compile(&mut Context::new(&allocator), kernel, options);
            assert_eq!(allocator.live(), 0, "{} in {size} bytes", kernel.name);
            if outcome != Err(Error::OutOfMemory) {
                return assert!(outcome == right, "{} in {size} bytes", kernel.name);
            }
        }
    });
}

#[test]
fn a_warm_context_allocates_nothing() {
    each_kernel(|kernel, options, right| {
        let allocator = FailsOnce(Cell::new(None));
        let mut context = Context::new(&allocator);
        compile(&mut context, kernel, options).unwrap();
        allocator.0.set(Some(0));
        assert!(compile(&mut context, kernel, options) == right, "{}", kernel.name);
    });
}

/// Converts, prints and queries a layout.
fn texts(context: &mut Context) -> Result<Vec<u8>, Error> {
    let (functions, kernels) = (include_bytes!("../opt/functions.mlir"), include_bytes!("../opt/kernels.mlir"));
    let mut all = context.opt(functions, ["-convert-std-to-spirv"], &mut |_| {})?.to_vec();
    all.extend(context.opt(kernels, ["-convert-gpu-to-spirv", "-spirv-update-vce"], &mut |_| {})?);
    let (target, mut options) = (context.target("android-2021")?, Options::default());
    (options.target, options.entry) = (Some(&target), spvlower_core::Entry::Named("fill"));
    all.extend(context.compile_to_mlir(kernels, &options)?.0.bytes());
    all.extend(context.layout("memref<?xvector<3xf16>>", &options)?.spirv_type.bytes());
    Ok(all)
}

#[test]
fn any_allocation_for_text_may_fail_and_a_warm_context_needs_none() {
    let right = texts(&mut Context::default());
    assert!(right.is_ok());
    for granted in 0.. {
        let allocator = FailsOnce(Cell::new(Some(granted)));
        let mut context = Context::new(&allocator);
        let first = texts(&mut context);
        assert!(
            first == if allocator.0.get().is_some() { right.clone() } else { Err(Error::OutOfMemory) },
            "{granted}"
        );
        if allocator.0.replace(first.is_ok().then_some(0)).is_some() {
            return assert!(texts(&mut context) == right);
        }
        assert!(texts(&mut context) == right, "after allocation {granted}");
    }
}

/// Plans a program, and gives all that the plan holds: its description, its modules and its weights.
fn plan(context: &mut Context, source: &str, inputs: &[spvlower_core::Input]) -> Result<Vec<u8>, Error> {
    let (program, mut options, mut all) = (context.parse(source.as_bytes())?, PlanOptions::default(), Vec::new());
    options.inputs = inputs;
    context.signature(&program, &options)?;
    let plan = context.plan(&program, &options)?;
    plan.write_json(&mut |text| all.extend(text));
    all.extend(plan.modules().flat_map(|module| module.words()).flat_map(|word| word.to_le_bytes()));
    for (number, buffer) in (0..).zip(plan.buffers()).filter(|(_, buffer)| buffer.kind == BufferKind::Weights) {
        let mut weights = vec![0; buffer.bytes as usize];
        context.write_weights(&plan, &program, number, 0, &mut weights)?;
        all.extend(weights);
    }
    Ok(all)
}

#[test]
fn any_allocation_for_a_plan_may_fail() {
    // The time grows with the square of a program's length.
    let programs = (0..).map(|seed| (seed, TensorProgram::from_seed(seed)));
    for (seed, program) in programs.filter(|(_, program)| (10..20).contains(&program.text.lines().count())).take(3) {
        let inputs: Vec<_> = program.shapes().map(|shape| spvlower_core::Input::new(shape, None)).collect();
        let right = Ok(plan(&mut Context::default(), &program.text, &inputs).unwrap());
        for granted in 0.. {
            let allocator = Metered::new(FailsOnce(Cell::new(Some(granted))));
            let mut context = Context::new(&allocator);
            let first = plan(&mut context, &program.text, &inputs);
            if allocator.inner().0.get().is_some() {
                assert!(first == right && granted > 3, "seed {seed}");
                break;
            }
            assert_eq!(first.err(), Some(Error::OutOfMemory), "seed {seed}, allocation {granted}");
            if granted % 8 == 0 {
                assert!(plan(&mut context, &program.text, &inputs) == right, "seed {seed}, after allocation {granted}");
            }
            drop(context);
            assert_eq!(allocator.live(), 0, "seed {seed}, allocation {granted}");
        }
    }
}
