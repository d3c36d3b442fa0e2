//! What a target lists, what a module then declares, and what it asks of a Vulkan device.

use spvlower_conformance::{Class, disassemble, kernels, validate};
use spvlower_core::{Capability, Context, Error, Extension, Module, Options, Target, Version};

fn compile(arguments: &str, body: &str, target: &Target) -> Result<Module<'static>, (Error, String)> {
    let source = format!(
        "gpu.module @m {{ gpu.func @k({arguments}) kernel attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
           %i = gpu.thread_id x
           {body}
           gpu.return
         }} }}"
    );
    let (mut context, mut options) = (Context::default(), Options::default());
    options.target = Some(target);
    match context.compile(source.as_bytes(), &options) {
        Ok(_) => Ok(context.take_module()),
        Err(error) => Err((error, context.diagnostic().message().to_owned())),
    }
}

fn preset(name: &str) -> Target {
    Target::preset(name).unwrap()
}

/// A target with every capability and extension of Vulkan's, whether or not its version can have them.
fn listing_everything(minor: u32, without: Option<Extension>) -> Target {
    use Capability::*;
    let mut target = Target::new(Version::new(1, minor).unwrap());
    for &capability in Capability::ALL {
        if ![Addresses, Kernel, Vector16, Float16Buffer, Groups, GenericPointer].contains(&capability) {
            target.add_capability(capability);
        }
    }
    Extension::ALL.iter().filter(|&&it| Some(it) != without).for_each(|&extension| target.add_extension(extension));
    target
}

#[test]
fn what_a_version_cannot_have_is_not_used() {
    let mut tried = Vec::new();
    let is_special = |name: &str| ["gpu/", "matrix/", "atomic/float_f32"].iter().any(|start| name.starts_with(start));
    for kernel in kernels().iter().filter(|kernel| is_special(&kernel.name)) {
        for (minor, class) in [(0, "bare"), (2, "full"), (3, "full")] {
            for without in Extension::ALL.iter().copied().map(Some).chain([None]) {
                let (target, class) = (listing_everything(minor, without), Class::named(class).unwrap());
                let words = kernel.with_options(class, |options| {
                    let (mut context, mut options) = (Context::default(), *options);
                    options.target = Some(&target);
                    let module = context.compile(kernel.source.as_bytes(), &options).ok()?;
                    assert!(module.version() <= target.version(), "{}", kernel.name);
                    assert!(module.features().extensions().all(|it| Some(it) != without), "{}", kernel.name);
                    Some(module.words().to_vec())
                });
                if let Some(words) = words.filter(|words| !tried.contains(words)) {
                    validate(&words, class).unwrap_or_else(|error| panic!("{} on 1.{minor}: {error}", kernel.name));
                    tried.push(words);
                }
            }
        }
    }
    assert!(tried.len() > 20, "only {} modules", tried.len());
}

#[test]
fn a_capability_needs_all_that_it_implies() {
    assert!(!listing_everything(2, None).allows(Capability::GroupNonUniformRotateKHR));
    assert!(listing_everything(3, None).allows(Capability::GroupNonUniformRotateKHR));
    assert!(!listing_everything(4, Some(Extension::VulkanMemoryModel)).allows(Capability::CooperativeMatrixKHR));
    assert!(listing_everything(5, Some(Extension::VulkanMemoryModel)).allows(Capability::CooperativeMatrixKHR));
}

#[test]
fn uniform_buffers_and_sets_have_limits() {
    let at = |set, ty| format!("{ty} {{spirv.interface_var_abi = #spirv.interface_var_abi<({set}, 0)>}}");
    let many = |count, ty: &str| (0..count).map(|n| format!("%a{n}: {ty}")).collect::<Vec<_>>().join(", ");
    let limits = [
        (many(1, "memref<4096xf32, 4>"), many(1, "memref<4097xf32, 4>"), "uniform buffer range"),
        (many(12, "memref<4xf32, 4>"), many(13, "memref<4xf32, 4>"), "uniform buffers"),
        (many(1, &at(3, "memref<4xf32>")), many(1, &at(4, "memref<4xf32>")), "descriptor sets"),
        // Arguments at one binding are one buffer.
        (many(5, &at(0, "memref<4xf32>")), many(5, "memref<4xf32>"), "storage buffers"),
    ];
    for (within, past, limit) in limits {
        compile(&within, "", &preset("android-2021")).unwrap();
        compile(&past, "", &preset("android-17")).unwrap();
        let (error, message) = compile(&past, "", &preset("android-2021")).err().unwrap();
        assert!(error == Error::Limit && message.starts_with(limit), "{message}");
    }
    let mixed = format!("%a: {}, %b: {}", at(0, "memref<4xf32>"), at(0, "memref<4xf32, 4>"));
    assert!(compile(&mixed, "", &preset("android-17")).err().unwrap().1.contains("both at set 0, binding 0"));
}

#[test]
fn atomics_ask_only_for_the_memory_that_they_use() {
    let add = |memory: &str, ty: &str| {
        format!(
            "%shared = memref.alloc() : memref<8xi64, 3>
             %x = memref.load %shared[%i] : memref<8xi64, 3>
             %old = memref.atomic_rmw addi %x, {memory}[%i] : (i64, {ty}) -> i64
             memref.store %old, %out[%i] : memref<8xi64>"
        )
    };
    let (in_buffer, in_workgroup) = (add("%sums", "memref<8xi64>"), add("%shared", "memref<8xi64, 3>"));
    let features = |body: &str, target: &Target| {
        let module = compile("%out: memref<8xi64>, %sums: memref<8xi64>", body, target)?;
        Ok::<Vec<_>, (Error, String)>(module.vulkan().unwrap().features().collect())
    };
    let everything = listing_everything(6, None);
    assert_eq!(features(&in_buffer, &preset("android-17")).unwrap(), ["shaderInt64", "shaderBufferInt64Atomics"]);
    assert_eq!(features(&in_workgroup, &everything).unwrap(), ["shaderInt64", "shaderSharedInt64Atomics"]);
    assert!(features(&in_workgroup, &preset("android-17")).unwrap_err().1.contains("shaderSharedInt64Atomics"));
}

#[test]
fn native_f16_asks_for_its_modes() {
    let modes = |from: &str, to: &str, target: &Target| {
        let body = format!(
            "%x = memref.load %from[%i] : memref<8x{from}>
             %y = arith.truncf %x : {from} to {to}
             memref.store %y, %to[%i] : memref<8x{to}>"
        );
        let module = compile(&format!("%from: memref<8x{from}>, %to: memref<8x{to}>"), &body, target).unwrap();
        validate(module.words(), Class::named("full").unwrap()).unwrap();
        let text = disassemble(module.words()).unwrap();
        ["DenormPreserve 16", "RoundingModeRTE 16"].map(|mode| text.contains(mode))
    };
    let mut target = listing_everything(3, None);
    assert_eq!([modes("f32", "f16", &target), modes("f64", "f16", &target)], [[true; 2]; 2]);
    assert_eq!([modes("f64", "f32", &target), modes("f32", "f16", &preset("android-2022"))], [[false; 2]; 2]);
    target.limits.f16_modes_tied_to_f64 = true;
    assert_eq!([modes("f32", "f16", &target), modes("f64", "f16", &target)], [[true; 2], [false; 2]]);
}

#[test]
fn matrices_are_reflected_and_get_full_subgroups() {
    let kernel = kernels().into_iter().find(|kernel| kernel.name == "matrix/integers").unwrap();
    for (minor, needs_a_flag) in [(5, true), (6, false)] {
        let (target, mut context, mut options) =
            (listing_everything(minor, None), Context::default(), Options::default());
        options.target = Some(&target);
        let module = context.compile(kernel.source.as_bytes(), &options).unwrap();
        assert_eq!(module.version().minor() < 6, needs_a_flag);
        assert_eq!(module.vulkan().unwrap().features().any(|it| it == "computeFullSubgroups"), needs_a_flag);
        let mut json = Vec::new();
        module.write_json(&mut |piece| json.extend(piece));
        let json = String::from_utf8(json).unwrap();
        assert!(json.contains(r#"{"m": 8, "n": 8, "k": 8, "a": "si8", "b": "si8", "c": "si32"}"#), "{json}");
        assert!(json.contains(r#"{"m": 8, "n": 8, "k": 8, "a": "ui8", "b": "ui8", "c": "ui32"}"#), "{json}");
        assert!(json.contains(r#"{"m": 8, "n": 8, "k": 0, "a": "", "b": "", "c": "i32"}"#), "{json}");
    }
}
