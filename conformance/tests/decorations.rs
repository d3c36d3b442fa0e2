//! What a module tells the driver about its buffers. No driver here reorders enough to show a missing decoration.

use spirv::MemorySemantics as Semantics;
use spvlower_conformance::{CLASSES, Class, Kernel, disassemble};

const COPY: &str = "%x = affine.load %a[0] : memref<4xi32> affine.store %x, %b[0] : memref<4xi32>";
const AGAIN: &str = "%y = affine.load %a[1] : memref<4xi32> affine.store %y, %b[1] : memref<4xi32>";

/// How often `Aliased`, `NonWritable` and `Coherent` decorate a kernel's buffers `%a` and `%b`.
fn decorations(flags: &str, attributes_of_a: &str, body: &str) -> [usize; 3] {
    let source = format!(
        "// valid: only its decorations matter
         // flags: --workgroup-size 4,1,1 {flags}
         gpu.module @m {{
           gpu.func @main(%a: memref<4xi32> {attributes_of_a}, %b: memref<4xi32>, %c: i1) kernel {{ {body} gpu.return }}
         }}"
    );
    let text = disassemble(&Kernel::parse("test", &source).unwrap()[0].lower(&CLASSES[0]).unwrap()).unwrap();
    ["Aliased", "NonWritable", "Coherent"].map(|name| text.lines().filter(|line| line.ends_with(name)).count())
}

const OVERLAPPING: [usize; 3] = [2, 0, 0];
const APART: [usize; 3] = [0, 1, 0];

#[test]
fn arguments_overlap_unless_that_is_ruled_out() {
    let body = format!("{COPY} {AGAIN}");
    assert_eq!(decorations("", "", &body), OVERLAPPING);
    assert_eq!(decorations("--no-alias", "", &body), APART);
    assert_eq!(decorations("--no-alias --may-alias 0,1", "", &body), OVERLAPPING);
    assert_eq!(decorations("", "{llvm.noalias}", &body), APART);
}

#[test]
fn distinct_objects_count_only_where_they_are_whole_and_sure_to_run() {
    let distinct = |first| format!("%p, %q = memref.distinct_objects {first}, %b : memref<4xi32>, memref<4xi32>");
    let body = format!("{COPY} {AGAIN}");
    assert_eq!(decorations("", "", &format!("{} {body}", distinct("%a"))), APART);
    assert_eq!(decorations("", "", &format!("scf.if %c {{ {} }} {body}", distinct("%a"))), OVERLAPPING);
    let part = "%h = memref.subview %a[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
                %p, %q = memref.distinct_objects %h, %b : memref<2xi32, strided<[1]>>, memref<4xi32>";
    assert_eq!(decorations("", "", &format!("{part} {body}")), OVERLAPPING);
}

#[test]
fn one_store_after_all_loads_pays_nothing() {
    assert_eq!(decorations("", "", COPY), APART);
    assert_eq!(decorations("", "", &format!("affine.for %i = 0 to 4 {{ {COPY} }}")), OVERLAPPING);
}

#[test]
fn a_barrier_makes_whatever_is_written_coherent() {
    let fill = "%z = arith.constant 0 : i32 affine.store %z, %b[0] : memref<4xi32> gpu.barrier
                affine.store %z, %b[1] : memref<4xi32>";
    assert_eq!(decorations("", "", fill)[2], 1);
    assert_eq!(decorations("", "", &format!("{COPY} gpu.barrier")), [2, 0, 2]);
    assert_eq!(decorations("--no-alias", "", &format!("{COPY} gpu.barrier")), [0, 1, 1]);
}

/// The module for a kernel of `%a` and `%b` in a storage class, whose accesses name them as plain memrefs.
fn in_class(class: &str, body: &str) -> String {
    let source = format!(
        "// valid: only its decorations matter
         // flags: --workgroup-size 4,1,1
         gpu.module @m {{ gpu.func @main(%a: memref<4xi32>, %b: memref<4xi32>) kernel {{ {body} gpu.return }} }}"
    );
    let source = source.replace("4xi32>", &format!("4xi32, #spirv.storage_class<{class}>>"));
    disassemble(&Kernel::parse("test", &source).unwrap()[0].lower(Class::named("addresses").unwrap()).unwrap()).unwrap()
}

#[test]
fn a_barrier_orders_images_and_buffers_at_addresses() {
    let ordered = format!("{COPY} gpu.barrier {AGAIN}");
    for class in ["Image", "PhysicalStorageBuffer"] {
        assert!(in_class(class, &ordered).contains("Coherent"), "{class}");
        assert!(!in_class(class, &format!("{COPY} {AGAIN}")).contains("Coherent"), "{class}");
    }
    let semantics = Semantics::ACQUIRE_RELEASE | Semantics::UNIFORM_MEMORY | Semantics::WORKGROUP_MEMORY;
    let has_barrier_with = |semantics: Semantics, class| {
        let (text, operand) = (in_class(class, &ordered), format!("%uint_{}", semantics.bits()));
        text.lines().any(|line| line.contains("OpControlBarrier") && line.ends_with(&operand))
    };
    assert!(has_barrier_with(semantics | Semantics::IMAGE_MEMORY, "Image"));
    assert!(has_barrier_with(semantics, "PhysicalStorageBuffer"));
}

#[test]
fn the_variables_of_one_buffer_are_aliased_if_it_is_written() {
    let wide = "%v = affine.vector_load %a[0] : memref<4xi32>, vector<4xi32>
                affine.vector_store %v, %b[0] : memref<4xi32>, vector<4xi32>";
    assert_eq!(decorations("--no-alias", "", wide), APART);
    assert_eq!(decorations("--no-alias", "", &format!("{wide} {COPY}")), [2, 2, 0]);
}
