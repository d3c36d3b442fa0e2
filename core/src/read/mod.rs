//! The readers, which turn a file into IR as clients of [`Builder`].

pub(crate) mod bytecode;
pub(crate) mod text;

use crate::base::{Limits, Reporter, Result, pools};
use crate::ir::{Builder, Ir, builder};

pools! {
    /// The readers' working memory.
    pub(crate) struct Scratch {
        pub builder: builder::State,
        pub text: text::Scratch,
        pub bytecode: bytecode::Scratch,
    }
}

/// Replaces `ir` with the program in `source`, which is MLIR text or bytecode.
pub(crate) fn parse(source: &[u8], ir: &mut Ir, scratch: &mut Scratch, limits: &Limits, reporter: &Reporter) -> Result {
    scratch.clear();
    let builder = Builder::new(ir, &mut scratch.builder, limits, reporter);
    if bytecode::is_bytecode(source) {
        bytecode::parse(source, builder, &mut scratch.bytecode).map(drop)
    } else {
        text::parse(source, builder, &mut scratch.text)
    }
}

#[cfg(all(test, feature = "plan"))]
#[test]
fn an_operation_of_each_record_is_read_and_verified() {
    use crate::ir::OpKind;
    let lease = crate::base::Lease::new(&allocator_api2::alloc::System);
    let (mut ir, mut scratch, reporter) = (Ir::new(lease.heap()), Scratch::new(lease.heap()), Reporter::default());
    let source = include_bytes!("../../tests/inputs/forms.mlir");
    let outcome = parse(source, &mut ir, &mut scratch, &Limits::default(), &reporter).and_then(|()| {
        let defects = ir.functions.iter().map(|function| function.defect);
        defects.chain(ir.globals.iter().map(|global| global.defect)).try_for_each(|defect| ir.check(defect, &reporter))
    });
    assert!(outcome.is_ok(), "{}", reporter.recover(crate::base::Failed).unwrap().message());
    for kind in OpKind::ALL {
        let mut written = ir.ops.iter().filter_map(|op| OpKind::from_name(ir.op_name(op).as_bytes()));
        let is_read = written.any(|own| core::ptr::eq(own.record(), kind.record()));
        assert!(is_read, "nothing like {} is in the file", kind.name());
    }
}
