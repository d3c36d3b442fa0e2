//! The C library that CMake builds gives the modules that the other tests ran.
//!
//! `SPVLOWER_LIBRARY` names a `libspvlower.so` that was built from this tree. `scripts/test-embedding` sets it.

use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;
use spvlower::{
    SPVL_BIND_FLOAT, SPVL_BIND_INTEGER, SPVL_BIND_OFFSET, SPVL_BIND_SHAPE, SPVL_BIND_STRIDES, SPVL_OK, spvl_bind,
    spvl_cache_key, spvl_context, spvl_memory, spvl_module, spvl_options, spvl_status, spvl_string, spvl_target,
    spvl_write_fn,
};
use spvlower_conformance::{Class, Kernel, file_tests};
use spvlower_core::{Bind, BoolBits, Bound, Context, Entry, IndexBits, Options, cache_key};

/// All that a caller sees of one lowering.
#[derive(Debug, PartialEq)]
struct Answer {
    cache_key: [u8; 32],
    /// The words and the reflection, or the diagnostic.
    outcome: Result<(Vec<u32>, String), String>,
}

fn from_rust(kernel: &Kernel, options: &Options) -> Answer {
    let (mut context, mut text) = (Context::default(), Vec::new());
    let words = context.compile(kernel.source.as_bytes(), options).ok().map(|module| {
        module.write_json(&mut |piece| text.extend_from_slice(piece));
        module.words().to_vec()
    });
    if words.is_none() {
        context.diagnostic().render("kernel.mlir", &mut |piece| text.extend_from_slice(piece));
    }
    let text = String::from_utf8(text).unwrap();
    let outcome = words.map(|words| (words, text.clone())).ok_or(text);
    Answer { cache_key: cache_key(kernel.source.as_bytes(), options), outcome }
}

/// Calls a function of the loaded library, with the types that the call gives it.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $ty:ty),*) -> $result:ty) => {
        $library.get::<unsafe extern "C" fn($($ty),*) -> $result>(stringify!($name).as_bytes()).unwrap()($($argument),*)
    };
}

/// One context serves every kernel, as in an application.
struct Shipped {
    library: Library,
    context: *mut spvl_context,
}

impl Shipped {
    fn load() -> Self {
        let path = std::env::var_os("SPVLOWER_LIBRARY").expect("SPVLOWER_LIBRARY names libspvlower.so");
        let buffer = vec![0u8; 1 << 26].leak();
        let memory = spvl_memory {
            size: size_of::<spvl_memory>() as u32,
            reserved: 0,
            user_data: null_mut(),
            allocate: None,
            reallocate: None,
            deallocate: None,
            buffer: buffer.as_mut_ptr().cast(),
            buffer_size: buffer.len(),
        };
        let mut context = null_mut();
        // SAFETY: the library has no initialisers, the types are the header's, and the buffer is never freed.
        unsafe {
            let library = Library::new(path).unwrap();
            let build = call!(library, spvl_build_id() -> u64);
            assert_eq!(build, spvlower_core::BUILD_ID, "the library was built from other sources");
            let status =
                call!(library, spvl_context_create(&memory => &spvl_memory, &mut context => &mut _) -> spvl_status);
            assert_eq!(status, SPVL_OK);
            Self { library, context }
        }
    }

    fn answer(&self, kernel: &Kernel, class: &Class, options: &Options) -> Answer {
        type Context = *mut spvl_context;
        type Text = spvl_string;
        let (library, context, source) = (&self.library, self.context, string(&kernel.source));
        let (mut target, mut module) = (null_mut::<spvl_target>(), null_mut::<spvl_module>());
        let (mut key, target_text) = (spvl_cache_key { bytes: [0; 32] }, class.target());
        let binds: Vec<_> = options.bound.iter().map(bind).collect();
        // SAFETY: the types are the header's, and what each call is given outlives it.
        unsafe {
            let status = call!(library, spvl_target_parse(
                context => Context, string(&target_text) => Text, &mut target => &mut _) -> spvl_status);
            assert_eq!(status, SPVL_OK);
            let options = convert(options, target, &binds);
            let status = call!(library, spvl_get_cache_key(
                context => Context, source => Text, &options => &spvl_options, &mut key => &mut _) -> spvl_status);
            assert_eq!(status, SPVL_OK);
            let status = call!(library, spvl_compile(context => Context, source => Text, string("kernel.mlir") => Text,
                &options => &spvl_options, &mut module => &mut _) -> spvl_status);
            let outcome = if status == SPVL_OK { Ok(self.read(module)) } else { Err(self.diagnostic()) };
            call!(library, spvl_module_destroy(module => _) -> ());
            call!(library, spvl_target_destroy(target => _) -> ());
            Answer { cache_key: key.bytes, outcome }
        }
    }

    /// The words and the reflection of a live module.
    unsafe fn read(&self, module: *mut spvl_module) -> (Vec<u32>, String) {
        let mut json = Vec::<u8>::new();
        // SAFETY: the types are the header's, and `append` is given the vector that it expects.
        unsafe {
            let words = call!(self.library, spvl_module_words(module => _) -> *const u32);
            let count = call!(self.library, spvl_module_word_count(module => _) -> usize);
            let status = call!(self.library, spvl_module_write_json(
                module => _, Some(append) => spvl_write_fn, (&raw mut json).cast() => *mut c_void) -> spvl_status);
            assert_eq!(status, SPVL_OK);
            (std::slice::from_raw_parts(words, count).to_vec(), String::from_utf8(json).unwrap())
        }
    }

    fn diagnostic(&self) -> String {
        // SAFETY: the type is the header's, and the text lasts until the next failure.
        unsafe {
            let text = call!(self.library, spvl_context_diagnostic_text(self.context => _) -> spvl_string);
            String::from_utf8(std::slice::from_raw_parts(text.data.cast(), text.size).to_vec()).unwrap()
        }
    }
}

unsafe extern "C" fn append(text: *mut c_void, data: *const c_char, size: usize) {
    // SAFETY: `read` passes its vector, and the library `size` bytes.
    unsafe { (*text.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(data.cast(), size)) }
}

fn string(text: &str) -> spvl_string {
    spvl_string { data: text.as_ptr().cast(), size: text.len() }
}

fn bind(bind: &Bind) -> spvl_bind {
    let empty = spvl_bind { argument: bind.argument, kind: 0, integer: 0, real: 0.0, shape: null(), rank: 0 };
    match bind.value {
        Bound::Integer(integer) => spvl_bind { kind: SPVL_BIND_INTEGER, integer, ..empty },
        Bound::Float(real) => spvl_bind { kind: SPVL_BIND_FLOAT, real, ..empty },
        Bound::Shape(sizes) => spvl_bind { kind: SPVL_BIND_SHAPE, shape: sizes.as_ptr(), rank: sizes.len(), ..empty },
        Bound::Offset(integer) => spvl_bind { kind: SPVL_BIND_OFFSET, integer, ..empty },
        Bound::Strides(all) => spvl_bind { kind: SPVL_BIND_STRIDES, shape: all.as_ptr(), rank: all.len(), ..empty },
        other => panic!("the C API cannot bind {other:?}"),
    }
}

/// An option that is lost here changes the cache key, and so fails the test.
fn convert(options: &Options, target: *const spvl_target, binds: &[spvl_bind]) -> spvl_options {
    spvl_options {
        size: size_of::<spvl_options>() as u32,
        all_entries: (options.entry == Entry::All).into(),
        target,
        entry: string(if let Entry::Named(name) = options.entry { name } else { "" }),
        binds: binds.as_ptr(),
        bind_count: binds.len(),
        may_alias: options.may_alias.as_ptr(),
        may_alias_count: options.may_alias.len(),
        workgroup_size: options.workgroup_size.unwrap_or_default(),
        scalars: options.scalars as u32,
        fastmath: options.fastmath.bits(),
        narrow_floats: options.narrow_floats as u32,
        bool_bits: if options.bool_bits == BoolBits::One { 1 } else { 8 },
        index_bits: if options.index_bits == IndexBits::SixtyFour { 64 } else { 32 },
        type_rules: options.type_rules as u32,
        no_narrow_emulation: options.no_narrow_emulation.into(),
        no_alias: options.no_alias.into(),
        subgroup_size: options.subgroup_size.unwrap_or(0),
        f64: options.f64 as u32,
        asserts: options.asserts as u32,
        dynamic_shared_memory: options.dynamic_shared_memory.unwrap_or(0),
        debug_info: options.debug_info.into(),
    }
}

#[test]
#[ignore = "needs the library that CMake builds: scripts/test-embedding runs it"]
fn every_file_test_gives_the_same_answer_through_the_c_abi() {
    let shipped = Shipped::load();
    let (mut lowered, mut refused) = (0, 0);
    for kernel in file_tests() {
        for class in &kernel.classes {
            kernel.with_options(class, |options| {
                let answer = shipped.answer(&kernel, class, options);
                assert_eq!(answer, from_rust(&kernel, options), "{}@{}", kernel.name, class.name);
                *if answer.outcome.is_ok() { &mut lowered } else { &mut refused } += 1;
            });
        }
    }
    println!("{lowered} modules and {refused} refusals are the same");
    assert!(lowered > 0 && refused > 0);
}
