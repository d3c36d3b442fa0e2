//! Kernels are listed before they are lowered, and their arguments are bound or pushed.

use spvlower_core::{Bound::*, *};

fn kernel(arguments: &str) -> String {
    format!(
        "gpu.module @m {{ gpu.func @k({arguments}) kernel attributes {{known_block_size = array<i32: 2, 1, 1>}} {{
           gpu.return
         }} }}"
    )
}

#[test]
fn kernels_are_listed_with_their_arguments() {
    let source = kernel("%x: memref<?x8xvector<2xf16>, strided<[?, -1], offset: ?>>, %by: vector<3xi8>, %n: index")
        + "gpu.module @other {
             gpu.func @k() kernel { gpu.return }
             gpu.func @helper() { gpu.return }
             gpu.func @odd(%a: f32) kernel { \"unknown.op\"() : () -> () gpu.return }
           }";
    let context = &mut Context::default();
    let program = context.parse(source.as_bytes()).unwrap();
    let kernels = context.kernels(&program).unwrap();
    let listed: Vec<_> =
        kernels.iter().map(|it| (it.name(), it.entry(), it.workgroup_size(), it.is_faulty())).collect();
    assert_eq!(
        listed,
        [("k", "m::k", Some([2, 1, 1]), false), ("k", "other::k", None, false), ("odd", "other::odd", None, true)]
    );

    let arguments: Vec<_> = kernels.get(0).unwrap().arguments().collect();
    let texts: Vec<_> = arguments.iter().map(|it| (it.name, it.element, it.is_memref, it.shape)).collect();
    assert_eq!(
        texts,
        [("x", "vector<2xf16>", true, &[DYNAMIC, 8][..]), ("by", "i8", false, &[3]), ("n", "index", false, &[])]
    );
    assert_eq!(arguments[0].ty, "memref<?x8xvector<2xf16>, strided<[?, -1], offset: ?>>");
    assert_eq!((arguments[0].offset, arguments[0].strides), (DYNAMIC, &[DYNAMIC, -1][..]));

    for kernel in kernels.iter() {
        let mut options = Options::default();
        (options.entry, options.workgroup_size) = (Entry::Named(kernel.entry()), Some([1; 3]));
        assert_eq!(context.lower(&program, &options).is_err(), kernel.is_faulty());
    }
}

const STRIDED: &str = "%x: memref<?x4xf32, strided<[?, 1], offset: ?>>, %y: memref<?xf32>, %by: i8";

fn binds<'a>(values: &[(u32, Bound<'a>)]) -> Vec<Bind<'a>> {
    values.iter().map(|&(argument, value)| Bind::new(argument, value)).collect()
}

/// The push constants as words, or the error of lowering or of filling them.
fn pushed(arguments: &str, bound: &[(u32, Bound)], values: &[(u32, Bound)]) -> Result<Vec<u32>, String> {
    let (context, bound, mut options) = (&mut Context::default(), binds(bound), Options::default());
    let target = context.target("vulkan1.3").unwrap();
    (options.bound, options.target) = (&bound, Some(&target));
    if context.compile(kernel(arguments).as_bytes(), &options).is_err() {
        return Err(context.diagnostic().message().into());
    }
    let (module, mut push) = (context.take_module(), [0xa5; 64]);
    let entry = module.entry_points().next().unwrap();
    let size = entry.fill_push_constants(&binds(values), &mut push).map_err(|error| error.to_string())?;
    assert_eq!((size, push[size]), (entry.push_constant_bytes() as usize, 0xa5));
    assert!(size == 0 || entry.fill_push_constants(&binds(values), &mut push[..size - 1]).is_err());
    Ok(push[..size].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

const ALL: [(u32, Bound); 5] =
    [(2, Integer(-2)), (1, Integer(7)), (0, Strides(&[-6, 1])), (0, Offset(30)), (0, Shape(&[5, 4]))];

#[test]
fn what_is_bound_leaves_the_push_constants() {
    assert_eq!(pushed(STRIDED, &[], &ALL).unwrap(), [5, 30, -6i32 as u32, 7, 0xfe]);
    assert_eq!(
        pushed(STRIDED, &[(0, Offset(30)), (0, Strides(&[DYNAMIC, 1]))], &ALL).unwrap(),
        [5, -6i32 as u32, 7, 0xfe]
    );
    assert_eq!(pushed(STRIDED, &ALL[1..], &ALL).unwrap(), [0xfe]);
    assert_eq!(pushed(STRIDED, &ALL, &[]).unwrap(), []);
}

#[test]
fn scalars_take_the_bits_of_their_types() {
    let arguments =
        "%a: f16, %x: memref<?xf32, #spirv.storage_class<PhysicalStorageBuffer>>, %b: i1, %c: complex<f32>, %d: i64";
    let values = [(0, Integer(-2)), (1, Address(3 << 32 | 16)), (1, Shape(&[9])), (2, Integer(1)), (3, Float(1.0))];
    let values = [&values[..], &[(3, Float(2.0)), (4, Integer(-5))]].concat();
    let expected = [16, 3, 9, 0xc000, 1, 0x3f80_0000, 0x4000_0000, 0, -5i32 as u32, u32::MAX];
    assert_eq!(pushed(arguments, &[], &values).unwrap(), expected);
}

#[test]
fn a_wrong_bind_is_refused() {
    let misfits = [
        (0, Strides(&[4])),
        (0, Strides(&[4, 2])),
        (0, Strides(&[1 << 31, 1])),
        (0, Offset(-1)),
        (0, Address(0)),
        (1, Offset(1)),
        (1, Strides(&[1])),
        (2, Offset(0)),
    ];
    for misfit in misfits {
        assert!(pushed(STRIDED, &[misfit], &ALL).unwrap_err().contains("does not fit its type"), "{misfit:?}");
    }
    assert!(pushed(STRIDED, &[(0, Offset(1)), (0, Offset(1))], &ALL).unwrap_err().contains("twice"));
    let too_far = [(0, Shape(&[5, 4])), (0, Strides(&[1 << 30, 1]))];
    assert!(pushed(STRIDED, &too_far, &ALL).unwrap_err().contains("addresses have 32 bits"));
}

#[test]
fn a_wrong_value_is_refused_with_its_argument() {
    let faults = [
        (0, (2, Integer(256)), "argument 2: its value does not fit"),
        (0, (2, Integer(-129)), "argument 2: its value does not fit"),
        (0, (2, Float(1.0)), "argument 2: it is an integer"),
        (0, (2, Shape(&[])), "argument 2: it is not a memref"),
        (0, (3, Integer(0)), "argument 3: the push constants have no value"),
        (1, (2, Integer(0)), "argument 2: it is given too many"),
        (1, (1, Integer(-1)), "argument 1: a size or offset is negative"),
        (1, (1, Integer(1 << 31)), "argument 1: a number does not fit"),
        (1, (1, Shape(&[7, 1])), "argument 1: it is not given as many"),
        (1, (1, Address(0)), "argument 1: it is not passed by its address"),
        (1, (1, Offset(1)), "argument 1: a size, stride or offset differs"),
        (2, (0, Strides(&[6, 2])), "argument 0: a size, stride or offset differs"),
        (2, (0, Offset(30)), "argument 0: a part of it is given twice"),
        (4, (0, Shape(&[5, 3])), "argument 0: a size, stride or offset differs"),
    ];
    for (position, value, reason) in faults {
        let mut values = ALL;
        values[position] = value;
        let error = pushed(STRIDED, &[], &values).unwrap_err();
        assert!(error.starts_with(reason), "{error}");
    }
    for missing in 0..ALL.len() {
        let error = pushed(STRIDED, &[], &[&ALL[..missing], &ALL[missing + 1..]].concat()).unwrap_err();
        assert!(error.starts_with(&format!("argument {}", ALL[missing].0)) && error.ends_with("missing"), "{error}");
    }
    assert!(pushed(STRIDED, &[(0, Offset(31))], &ALL).unwrap_err().contains("differs"));
}

#[test]
fn a_uniform_block_is_filled_and_opencl_is_refused() {
    let (context, mut options, mut block) = (&mut Context::default(), Options::default(), [0; 8]);
    let opencl = context.target("opencl1.2").unwrap();
    options.scalars = Scalars::Uniform;
    for (target, expected) in [(None, Some(4)), (Some(&opencl), None)] {
        options.target = target;
        let entry = context.compile(kernel("%n: i32").as_bytes(), &options).unwrap().entry_points().next().unwrap();
        assert_eq!(entry.fill_push_constants(&binds(&[(0, Integer(9))]), &mut block).ok(), expected);
    }
    assert_eq!(block[0], 9);
}
