//! The builder gives the bytes that the same kernel gives as text, and refuses misuse.

use spvlower_core::{Builder, Context, Error, Options, TypeId, ValueId};

const SIZE: &str = "{known_block_size = [8, 1, 1]}";

fn assert_same(builder: Builder, cx: &mut Context, text: &str) {
    let program = builder.finish(cx).unwrap();
    let built = cx.lower(&program, &Options::default()).unwrap().words().to_vec();
    assert_eq!(built, cx.compile(text.as_bytes(), &Options::default()).unwrap().words());
}

#[test]
fn regions_constants_and_calls() -> Result<(), Error> {
    let cx = &mut Context::default();
    let mut b = cx.builder();
    let [index, bit, lanes, buffer] = ["index", "i1", "vector<2xf16>", "memref<?xf16>"].map(|ty| b.ty(cx, ty).unwrap());
    let x = b.kernel(cx, "main", &[buffer], SIZE)?[0];
    let i = b.operation(cx, "gpu.global_id", &[], &[index], "{dimension = x}")?[0];
    let (one, start) = (b.integer(cx, index, 1)?, b.float(cx, lanes, 1.1)?);
    b.operation(cx, "scf.for", &[one, i, one, start], &[lanes], "")?;
    let carried = b.region(cx, &[index, lanes])?[1];
    let next = b.operation(cx, "func.call", &[carried], &[lanes], "{callee = @square}")?[0];
    b.operation(cx, "scf.yield", &[next], &[], "")?;
    let power = b.end(cx)?[0];
    let is_late = b.operation(cx, "arith.cmpi", &[i, one], &[bit], "{predicate = ugt}")?[0];
    b.operation(cx, "scf.if", &[is_late], &[], "")?;
    b.region(cx, &[])?;
    b.operation(cx, "vector.store", &[power, x, i], &[], "")?;
    b.end(cx)?;
    b.operation(cx, "gpu.return", &[], &[], "")?;
    b.end(cx)?;
    let base = b.function(cx, "square", &[lanes], &[lanes])?[0];
    let square = b.operation(cx, "arith.mulf", &[base, base], &[lanes], "{fastmath = #arith.fastmath<fast>}")?[0];
    b.operation(cx, "func.return", &[square], &[], "")?;
    b.end(cx)?;
    let text = "
        gpu.func @main(%x: memref<?xf16>) kernel attributes {known_block_size = [8, 1, 1]} {
          %i = gpu.global_id x
          %one = arith.constant 1 : index
          %start = arith.constant dense<1.1> : vector<2xf16>
          %power = scf.for %k = %one to %i step %one iter_args(%carried = %start) -> vector<2xf16> {
            %next = func.call @square(%carried) : (vector<2xf16>) -> vector<2xf16>
            scf.yield %next : vector<2xf16>
          }
          %is_late = arith.cmpi ugt, %i, %one : index
          scf.if %is_late { vector.store %power, %x[%i] : memref<?xf16>, vector<2xf16> }
          gpu.return
        }
        func.func @square(%base: vector<2xf16>) -> vector<2xf16> {
          %square = arith.mulf %base, %base fastmath<fast> : vector<2xf16>
          return %square : vector<2xf16>
        }";
    assert_same(b, cx, text);
    Ok(())
}

#[test]
fn branches_and_refused_calls() -> Result<(), Error> {
    let cx = &mut Context::default();
    let mut b = cx.builder();
    let [bit, word, buffer] = ["i1", "i32", "memref<i32>"].map(|ty| b.ty(cx, ty).unwrap());
    assert_eq!(b.integer(cx, word, 1), Err(Error::Usage));
    assert_eq!(b.end(cx), Err(Error::Usage));
    assert_eq!(b.ty(cx, "memref<4x"), Err(Error::Syntax));
    assert_eq!(cx.diagnostic().location().unwrap().column, 10);
    let &[out, flag] = b.kernel(cx, "main", &[buffer, bit], SIZE)? else { panic!() };
    let seven = b.integer(cx, word, 7)?;

    assert_eq!(b.kernel(cx, "inner", &[], ""), Err(Error::Usage));
    assert_eq!(b.region(cx, &[]), Err(Error::Usage));
    assert_eq!(b.integer(cx, TypeId(word.0 + 3), 0), Err(Error::Usage));
    assert_eq!(b.integer(cx, bit, 2), Err(Error::Invalid));
    assert_eq!(b.float(cx, word, 0.5), Err(Error::Invalid));
    assert_eq!(b.operation(cx, "math.absi", &[ValueId(seven.0 + 1)], &[word], ""), Err(Error::Usage));
    assert_eq!(b.operation(cx, "arith.addi", &[seven, flag], &[word], ""), Err(Error::Invalid));
    assert_eq!(b.operation(cx, "cf.br", &[], &[], "{successors = [1], "), Err(Error::Syntax));
    assert_eq!(b.operation(cx, "arith.adi", &[seven, seven], &[word], ""), Err(Error::Unsupported));
    assert_eq!(cx.diagnostic().help(), Some("did you mean `arith.addi`?"));

    b.operation(cx, "cf.cond_br", &[flag, seven], &[], "{successors = [1, 2]}")?;
    let stored = b.block(cx, &[word])?[0];
    b.operation(cx, "memref.store", &[stored, out], &[], "")?;
    b.operation(cx, "cf.br", &[], &[], "{successors = [2]}")?;
    b.block(cx, &[])?;
    b.operation(cx, "gpu.return", &[], &[], "")?;
    b.end(cx)?;
    let text = "
        gpu.func @main(%out: memref<i32>, %flag: i1) kernel attributes {known_block_size = [8, 1, 1]} {
          %seven = arith.constant 7 : i32
          cf.cond_br %flag, ^store(%seven : i32), ^exit
        ^store(%stored: i32):
          memref.store %stored, %out[] : memref<i32>
          cf.br ^exit
        ^exit:
          gpu.return
        }";
    assert_same(b, cx, text);
    Ok(())
}

#[test]
fn a_value_does_not_leave_its_region() -> Result<(), Error> {
    let cx = &mut Context::default();
    let mut b = cx.builder();
    let bit = b.ty(cx, "i1")?;
    let flag = b.kernel(cx, "main", &[bit], SIZE)?[0];
    b.operation(cx, "scf.if", &[flag], &[], "")?;
    assert_eq!(b.integer(cx, bit, 1), Err(Error::Usage));
    b.region(cx, &[])?;
    let inner = b.integer(cx, bit, 1)?;
    b.end(cx)?;
    b.operation(cx, "arith.andi", &[flag, inner], &[bit], "")?;
    b.operation(cx, "gpu.return", &[], &[], "")?;
    assert_eq!(b.end(cx), Err(Error::Invalid));
    assert!(cx.diagnostic().message().contains("operand 1 of `arith.andi`"));
    assert_eq!(b.finish(cx).err(), Some(Error::Usage));
    Ok(())
}

#[test]
fn finishing_checks_the_whole() -> Result<(), Error> {
    let cx = &mut Context::default();
    for (closes, error) in [(false, Error::Usage), (true, Error::Invalid)] {
        let mut b = cx.builder();
        b.kernel(cx, "main", &[], SIZE)?;
        b.operation(cx, "func.call", &[], &[], "{callee = @missing}")?;
        b.operation(cx, "gpu.return", &[], &[], "")?;
        if closes {
            b.end(cx)?;
        }
        assert_eq!(b.finish(cx).err(), Some(error));
    }
    Ok(())
}

#[test]
fn the_handles_of_another_builder_are_refused() {
    let (cx, other_context) = (&mut Context::default(), Context::default());
    let mut builders = [cx.builder(), cx.builder(), other_context.builder()];
    let handles = builders.each_mut().map(|builder| {
        let word = builder.ty(cx, "i32").unwrap();
        (word, builder.kernel(cx, "k", &[word], "").unwrap()[0])
    });
    let ([builder, ..], [(word, argument), foreign @ ..]) = (&mut builders, handles);
    for (ty, value) in foreign {
        assert_eq!(builder.integer(cx, ty, 1), Err(Error::Usage));
        assert_eq!(builder.operation(cx, "math.absi", &[value], &[word], ""), Err(Error::Usage));
    }
    assert_eq!(builder.operation(cx, "math.absi", &[ValueId(word.0)], &[word], ""), Err(Error::Usage));
    assert!(builder.operation(cx, "math.absi", &[argument], &[word], "").is_ok());
}
