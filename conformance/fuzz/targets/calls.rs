//! Sequences of C calls on a fixed buffer, with any handles, sizes and enumerants. A built kernel must be valid.
#![no_main]

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use arbitrary::{Arbitrary, Unstructured};
use libfuzzer_sys::fuzz_target;
use spvlower::*;
use spvlower_conformance::{Class, Kernel, kernels, validate};

static KERNELS: LazyLock<Vec<Kernel>> =
    LazyLock::new(|| kernels().into_iter().filter(|it| it.source.len() < 1500).collect());

const TYPES: &str = "index|f32|i1|i32|i8|i64|f16|vector<4xf32>|vector<4xi1>|vector<2x3xi8>|memref<?xf32>|memref<8xi8>|\
                     memref<4x?xi64>|memref<f32, 3>|complex<f32>|tensor<2xf32>|(i1) -> i1|!other.type|memref<";
const OPERATIONS: &str = "gpu.return|func.return|func.call|gpu.global_id|gpu.barrier|memref.load|memref.store|memref.alloca|\
                          memref.dim|memref.atomic_rmw|memref.generic_atomic_rmw|memref.atomic_yield|arith.addi|arith.mulf|\
                          arith.cmpi|arith.select|arith.index_cast|arith.constant|ub.poison|ub.unreachable|scf.if|scf.for|\
                          scf.while|scf.condition|scf.yield|scf.execute_region|scf.index_switch|cf.br|cf.cond_br|cf.switch|\
                          affine.apply|vector.broadcast|vector.extract|vector.reduction|vector.mask|gpu.all_reduce|nonsense";
const ATTRIBUTES: &str = "||||{dimension = x}|{predicate = slt}|{successors = [1]}|{successors = [1, 2]}|{callee = @f}|\
                          {kind = addi}|{op = add}|{value = 1.0 : f32}|{cases = [3]}|{static_position = [1]}|\
                          {case_values = [0], successors = [2, 1]}|{map = affine_map<(i) -> (i mod 3)>}|{unclosed";

/// A handle of each kind is null or live.
#[derive(Arbitrary, Debug)]
enum Call {
    Limits([u8; 5], Size),
    Preset(u8),
    Target(u8, u8, u16),
    Options {
        size: Size,
        enumerants: [u8; 7],
        workgroup: [u8; 3],
        bind: Option<(u8, u8, i64)>,
    },
    Compile(u8, u16),
    Parse(u8, u16),
    Lower,
    Layout(u8, Vec<u64>),
    Query(u8, u8, Size),
    Destroy(u8),
    Pack(u8, Vec<u8>, u8),
    Builder,
    Kernel(Vec<u8>),
    Function(Vec<u8>, Vec<u8>),
    Constant(u8, i8, bool),
    /// Operands count back from the latest value.
    Operation(u8, [Option<u8>; 3], Option<u8>, u8),
    Region(Option<u8>, Option<u8>),
    Block(Option<u8>),
    End(u8),
    Finish,
}

/// The `size` of a struct: its own, unless another is given.
#[derive(Arbitrary, Debug, Clone, Copy)]
struct Size(Option<u8>);

/// A zeroed struct that starts with its size, with room for any size that it may claim.
#[repr(C)]
struct Sized<T>(T, [u8; 256]);

impl Size {
    fn of<T>(self) -> Sized<T> {
        // SAFETY: the structs of the ABI are valid when zeroed, and start with a `u32`.
        unsafe {
            let mut sized: Sized<T> = std::mem::zeroed();
            (&raw mut sized).cast::<u32>().write(self.0.map_or(size_of::<T>() as u32, u32::from));
            sized
        }
    }
}

fn string(text: &str) -> spvl_string {
    spvl_string { data: text.as_ptr().cast(), size: text.len() }
}

fn pick(list: &str, n: u8) -> spvl_string {
    string(list.split('|').cycle().nth(n.into()).unwrap())
}

/// A file test, which is cut short if `cut` is inside it.
fn source(kernel: u8, cut: u16) -> spvl_string {
    let text = string(&KERNELS[usize::from(kernel) % KERNELS.len()].source);
    spvl_string { size: text.size.min(cut.into()), ..text }
}

/// Picks among the builder's types, and now and then a handle that is not its own.
fn types(known: &[u32], picks: impl IntoIterator<Item = u8>) -> Vec<u32> {
    picks.into_iter().take(8).map(|pick| known.get(usize::from(pick % 20)).copied().unwrap_or(pick.into())).collect()
}

unsafe extern "C" fn discard(_: *mut c_void, _: *const std::ffi::c_char, _: usize) {}

struct Caller {
    context: *mut spvl_context,
    target: *mut spvl_target,
    program: *mut spvl_program,
    module: *mut spvl_module,
    layout: *mut spvl_layout,
    builder: *mut spvl_builder,
    options: Sized<spvl_options>,
    bind: Option<spvl_bind>,
    types: Vec<u32>,
    values: Vec<u32>,
}

impl Caller {
    fn options(&mut self) -> *const spvl_options {
        let options = &mut self.options.0;
        options.target = self.target;
        (options.binds, options.bind_count) = self.bind.as_ref().map_or((null(), 0), |bind| (bind, 1));
        (&raw const self.options).cast()
    }

    /// Makes a builder's call that stores so many values.
    fn gives(&mut self, count: usize, call: impl FnOnce(*mut u32) -> spvl_status) -> spvl_status {
        let mut values = vec![u32::MAX; count];
        let status = call(values.as_mut_ptr());
        self.values.extend(values.into_iter().filter(|_| status == SPVL_OK));
        status
    }

    unsafe fn call(&mut self, call: Call) -> spvl_status {
        let (context, builder, name) = (self.context, self.builder, string("f"));
        let known = self.types.clone();
        // SAFETY: every pointer is null or valid, which is all that the header asks.
        unsafe {
            match call {
                Call::Limits(numbers, size) => {
                    let mut limits = size.of::<spvl_limits>();
                    let it = &mut limits.0;
                    [it.nesting, it.rank, it.lanes, it.input_bytes, it.expansion] = numbers.map(u32::from);
                    spvl_context_set_limits(context, (&raw const limits).cast())
                }
                Call::Preset(n) => spvl_target_parse(context, spvl_preset_name(n.into()), &mut self.target),
                Call::Target(major, minor, capability) => {
                    spvl_target_create(context, major.into(), minor.into(), &mut self.target);
                    spvl_target_add_capability(self.target.as_mut(), capability.into())
                }
                Call::Options { size, enumerants, workgroup, bind } => {
                    self.options = size.of();
                    let it = &mut self.options.0;
                    [
                        it.all_entries,
                        it.scalars,
                        it.fastmath,
                        it.narrow_floats,
                        it.bool_bits,
                        it.index_bits,
                        it.type_rules,
                    ] = enumerants.map(u32::from);
                    it.workgroup_size = workgroup.map(u32::from);
                    self.bind = bind.map(|(argument, kind, integer)| spvl_bind {
                        argument: argument.into(),
                        kind: kind.into(),
                        integer,
                        real: integer as f64,
                        shape: null(),
                        rank: 0,
                    });
                    SPVL_OK
                }
                Call::Compile(kernel, cut) => {
                    spvl_compile(context, source(kernel, cut), name, self.options(), &mut self.module)
                }
                Call::Parse(kernel, cut) => spvl_parse(context, source(kernel, cut), name, &mut self.program),
                Call::Lower => spvl_lower(context, self.program.as_ref(), self.options(), &mut self.module),
                Call::Layout(ty, shape) => {
                    spvl_convert_type(context, pick(TYPES, ty), self.options(), &mut self.layout);
                    spvl_layout_get_bytes(self.layout.as_ref(), shape.as_ptr(), shape.len(), &mut 0)
                }
                Call::Query(what, index, size) => self.query(what, index.into(), size),
                Call::Destroy(what) => {
                    match what % 5 {
                        0 => spvl_target_destroy(std::mem::take(&mut self.target)),
                        1 => spvl_program_destroy(std::mem::take(&mut self.program)),
                        2 => spvl_module_destroy(std::mem::take(&mut self.module)),
                        3 => spvl_layout_destroy(std::mem::take(&mut self.layout)),
                        _ => spvl_builder_destroy(std::mem::take(&mut self.builder)),
                    }
                    SPVL_OK
                }
                Call::Pack(packing, mut values, room) => {
                    let mut buffer = vec![0u8; room.into()];
                    spvl_pack(
                        packing.into(),
                        values.as_ptr().cast(),
                        values.len(),
                        buffer.as_mut_ptr().cast(),
                        buffer.len(),
                    );
                    spvl_unpack(
                        packing.into(),
                        buffer.as_ptr().cast(),
                        buffer.len(),
                        values.as_mut_ptr().cast(),
                        values.len(),
                    )
                }
                Call::Builder => {
                    spvl_builder_create(context, &mut self.builder);
                    self.values.clear();
                    self.types = vec![0; TYPES.split('|').count()];
                    let spellings = TYPES.split('|').zip(&mut self.types);
                    spellings.map(|(ty, out)| spvl_builder_type(self.builder, string(ty), out)).last().unwrap()
                }
                Call::Kernel(inputs) => {
                    let (inputs, size) = (types(&known, inputs), string("{known_block_size = [4, 1, 1]}"));
                    self.gives(inputs.len(), |out| {
                        spvl_builder_kernel(builder, string("k"), inputs.as_ptr(), inputs.len(), size, out)
                    })
                }
                Call::Function(inputs, results) => {
                    let (inputs, results) = (types(&known, inputs), types(&known, results));
                    self.gives(inputs.len(), |out| {
                        spvl_builder_function(
                            builder,
                            name,
                            inputs.as_ptr(),
                            inputs.len(),
                            results.as_ptr(),
                            results.len(),
                            out,
                        )
                    })
                }
                Call::Constant(ty, value, true) => {
                    self.gives(1, |out| spvl_builder_float(builder, types(&known, [ty])[0], value.into(), out))
                }
                Call::Constant(ty, value, false) => {
                    self.gives(1, |out| spvl_builder_integer(builder, types(&known, [ty])[0], value.into(), out))
                }
                Call::Operation(operation, operands, result, attributes) => {
                    let value =
                        |back: u8| self.values.iter().rev().nth(usize::from(back % 8)).copied().unwrap_or(back.into());
                    let (operands, results): (Vec<_>, _) =
                        (operands.into_iter().flatten().map(value).collect(), types(&known, result));
                    let (name, attributes) = (pick(OPERATIONS, operation), pick(ATTRIBUTES, attributes));
                    self.gives(results.len(), |out| {
                        spvl_builder_operation(
                            builder,
                            name,
                            operands.as_ptr(),
                            operands.len(),
                            results.as_ptr(),
                            results.len(),
                            attributes,
                            out,
                        )
                    })
                }
                Call::Region(first, second) => {
                    let types = types(&known, first.into_iter().chain(second));
                    self.gives(types.len(), |out| spvl_builder_region(builder, types.as_ptr(), types.len(), out))
                }
                Call::Block(argument) => {
                    let types = types(&known, argument);
                    self.gives(types.len(), |out| spvl_builder_block(builder, types.as_ptr(), types.len(), out))
                }
                Call::End(count) => {
                    self.gives((count % 2).into(), |out| spvl_builder_end(builder, out, (count % 2).into()))
                }
                Call::Finish => self.finish(),
            }
        }
    }

    unsafe fn query(&mut self, what: u8, index: u32, size: Size) -> spvl_status {
        macro_rules! ask {
            ($function:ident($($argument:expr),*) -> $answer:ty) => {{
                let mut answer = size.of::<$answer>();
                // SAFETY: each handle is null or live, and the answer has room for its size.
                unsafe { $function($($argument,)* (&raw mut answer).cast()) }
            }};
        }
        match what % 12 {
            0 => ask!(spvl_context_get_diagnostic(self.context.as_ref()) -> spvl_diagnostic),
            1 => ask!(spvl_context_get_memory_use(self.context.as_ref()) -> spvl_memory_use),
            2 => ask!(spvl_module_get_info(self.module.as_ref()) -> spvl_module_info),
            3 => ask!(spvl_module_get_feature(self.module.as_ref(), index) -> spvl_feature),
            4 => ask!(spvl_module_get_entry_point(self.module.as_ref(), index) -> spvl_entry_point),
            5 => ask!(spvl_module_get_binding(self.module.as_ref(), 0, index) -> spvl_binding),
            6 => ask!(spvl_module_get_slot(self.module.as_ref(), 0, index) -> spvl_slot),
            7 => ask!(spvl_layout_get_info(self.layout.as_ref()) -> spvl_layout_info),
            8 => ask!(spvl_layout_get_feature(self.layout.as_ref(), index) -> spvl_feature),
            9 => ask!(spvl_target_get_limits(self.target.as_ref()) -> spvl_device_limits),
            10 => ask!(spvl_target_get_feature(self.target.as_ref(), index) -> spvl_feature),
            // SAFETY: the module is null or live.
            _ => unsafe { spvl_module_write_json(self.module.as_ref(), Some(discard), null_mut()) },
        }
    }

    /// Closes the kernel that is being built, and validates it if it lowers.
    unsafe fn finish(&mut self) -> spvl_status {
        // SAFETY: as in `call`.
        unsafe {
            self.call(Call::Operation(0, [None; 3], None, 0));
            self.call(Call::End(0));
            spvl_builder_finish(self.builder, &mut self.program);
            let status = spvl_lower(self.context, self.program.as_ref(), null(), &mut self.module);
            if status == SPVL_OK {
                let words = std::slice::from_raw_parts(
                    spvl_module_words(self.module.as_ref()),
                    spvl_module_word_count(self.module.as_ref()),
                );
                validate(words, Class::named("buffer-block").unwrap()).unwrap();
            }
            status
        }
    }
}

fuzz_target!(|bytes: &[u8]| {
    let mut input = Unstructured::new(bytes);
    let mut buffer = Vec::<u8>::with_capacity(usize::from(input.arbitrary::<u16>().unwrap_or(0)) * 8);
    let mut memory = Size(None).of::<spvl_memory>().0;
    (memory.buffer, memory.buffer_size) = (buffer.as_mut_ptr().cast(), buffer.capacity());
    // SAFETY: a caller of null handles is valid, and the buffer outlives the context.
    unsafe {
        let (target, program, module, layout, builder) = Default::default();
        let (options, bind, types, values) = (Size(None).of(), None, Vec::new(), Vec::new());
        let mut caller =
            Caller { context: null_mut(), target, program, module, layout, builder, options, bind, types, values };
        spvl_context_create(&memory, &mut caller.context);
        // Most calls are a builder's, so one has a kernel open from the start.
        let opening = [Call::Builder, Call::Kernel(vec![10, 11, 0, 1, 2, 3])];
        let calls = std::iter::from_fn(|| input.arbitrary().ok().filter(|_| !input.is_empty()));
        for call in opening.into_iter().chain(calls) {
            assert!(caller.call(call) <= SPVL_ERROR_MISUSE);
        }
        spvl_context_destroy(caller.context);
    }
});
