// case: a loop swaps its tensors
// input 2: 1 2
// output 2: 5 10
func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %x) -> (tensor<2xi32>, tensor<2xi32>) {
    %s = arith.addi %a, %b : tensor<2xi32>
    scf.yield %b, %s : tensor<2xi32>, tensor<2xi32>
  }
  return %r#1 : tensor<2xi32>
}

// case: a while loop and a branch graph follow a scalar argument
// input 2: 1 2
// input: 3
// output 2: 8 16
func.func @main(%x: tensor<2xi32>, %n: i32) -> tensor<2xi32> {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:2 = scf.while (%t = %x, %left = %n) : (tensor<2xi32>, i32) -> (tensor<2xi32>, i32) {
    %more = arith.cmpi sgt, %left, %zero : i32
    scf.condition(%more) %t, %left : tensor<2xi32>, i32
  } do {
  ^bb0(%t: tensor<2xi32>, %left: i32):
    %twice = arith.addi %t, %t : tensor<2xi32>
    %fewer = arith.subi %left, %one : i32
    scf.yield %twice, %fewer : tensor<2xi32>, i32
  }
  %wrong = arith.cmpi ne, %r#1, %zero : i32
  cf.cond_br %wrong, ^end(%x : tensor<2xi32>), ^end(%r#0 : tensor<2xi32>)
^end(%y: tensor<2xi32>):
  return %y : tensor<2xi32>
}

// case: the device chooses between the sides of a branch
// input 2: 1 2
// input 2: 7 7
// output 2: 1 4
// output 2: 1 2
func.func @main(%x: tensor<2xf32>, %m: memref<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2.0 : f32
  %no = arith.constant false
  %v = tensor.extract %x[%c0] : tensor<2xf32>
  %e = math.exp %v : f32
  %small = arith.cmpf olt, %e, %two : f32
  %y = scf.if %small -> tensor<2xf32> {
    cf.assert %no, "this side is not taken"
    linalg.fill ins(%two : f32) outs(%m : memref<2xf32>)
    scf.yield %x : tensor<2xf32>
  } else {
    bufferization.materialize_in_destination %x in writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
    %s = arith.mulf %x, %x : tensor<2xf32>
    scf.yield %s : tensor<2xf32>
  }
  return %y : tensor<2xf32>
}

// case: a long loop of scalars, and one whose end only the device knows
// input: 27
// output: 100027
// output: 351
func.func @main(%n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %many = arith.constant 100000 : index
  %a = scf.for %i = %c0 to %many step %c1 iter_args(%total = %n) -> index {
    %s = arith.addi %total, %c1 : index
    scf.yield %s : index
  }
  %b = scf.for %i = %c0 to %n step %c1 iter_args(%total = %c0) -> index {
    %s = arith.addi %total, %i : index
    scf.yield %s : index
  }
  return %a, %b : index, index
}

// case: tiles of a forall, of which the last is short
// input 5: 1..6
// output 5: 1 4 9 16 25
func.func @main(%x: tensor<5xi32>) -> tensor<5xi32> {
  %y = scf.forall (%i) = (0) to (5) step (2) shared_outs(%o = %x) -> tensor<5xi32> {
    %n = affine.min affine_map<(i) -> (2, 5 - i)>(%i)
    %t = tensor.extract_slice %o[%i] [%n] [1] : tensor<5xi32> to tensor<?xi32>
    %s = arith.muli %t, %t : tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [%n] [1] : tensor<?xi32> into tensor<5xi32>
    }
  }
  return %y : tensor<5xi32>
}

// case: equal tiles of a forall run together
// input 100x3: 0..300
// input 3: 1 0 -1
// output 100: -2*100
// dispatches: 3
func.func @main(%a: tensor<100x3xi32>, %v: tensor<3xi32>) -> tensor<100xi32> {
  %zero = arith.constant dense<0> : tensor<100xi32>
  %y = scf.forall (%i) = (0) to (100) step (4) shared_outs(%o = %zero) -> tensor<100xi32> {
    %rows = tensor.extract_slice %a[%i, 0] [4, 3] [1, 1] : tensor<100x3xi32> to tensor<4x3xi32>
    %t = tensor.extract_slice %o[%i] [4] [1] : tensor<100xi32> to tensor<4xi32>
    %p = linalg.matvec ins(%rows, %v : tensor<4x3xi32>, tensor<3xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %o[%i] [4] [1] : tensor<4xi32> into tensor<100xi32>
    }
  }
  return %y : tensor<100xi32>
}

// case: a loop over the elements of a tensor counts them
// input 30: 0*10 2*15 1*5
// output 3: 10 5 15
func.func @main(%x: tensor<30xindex>) -> tensor<3xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 30 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant dense<0> : tensor<3xi32>
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%counts = %zero) -> tensor<3xi32> {
    %bin = tensor.extract %x[%i] : tensor<30xindex>
    %old = tensor.extract %counts[%bin] : tensor<3xi32>
    %new = arith.addi %old, %one : i32
    %next = tensor.insert %new into %counts[%bin] : tensor<3xi32>
    scf.yield %next : tensor<3xi32>
  }
  return %y : tensor<3xi32>
}

// case: an assertion in a body fails on the device
// input 3: 0 5 1
// error 11: failed on the device: no such row
func.func @main(%rows: tensor<3xindex>) -> tensor<3xindex> {
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %y = linalg.map ins(%rows : tensor<3xindex>) outs(%rows : tensor<3xindex>) (%row: index, %unused: index) {
    %small = arith.cmpi ult, %row, %c9 : index
    cf.assert %small, "this one holds"
    %exists = arith.cmpi ult, %row, %c3 : index
    cf.assert %exists, "no such row"
    %v = tensor.extract %rows[%row] : tensor<3xindex>
    linalg.yield %v : index
  }
  return %y : tensor<3xindex>
}

// case: the assertions of two kernels have different numbers
// input: 1
// input: 0
// error 7: failed on the device: the second
func.func @main(%a: i1, %b: i1) {
  cf.assert %a, "the first"
  cf.assert %b, "the second"
  return
}

// case: nested parallel loops update tiles of a memref, each through memory of its own
// input 4x4: 0..16
// output 4x4: 0 5 4 9 5 10 9 14 16 21 20 25 21 26 25 30
// dispatches: 3
func.func @main(%x: memref<4x4xi32>) {
  affine.parallel (%i) = (0) to (4) step (2) {
    scf.forall (%j) = (0) to (4) step (2) {
      %tile = memref.subview %x[%i, %j] [2, 2] [1, 1] : memref<4x4xi32> to memref<2x2xi32, strided<[4, 1], offset: ?>>
      %own = memref.alloc() : memref<2x2xi32>
      linalg.transpose ins(%tile : memref<2x2xi32, strided<[4, 1], offset: ?>>) outs(%own : memref<2x2xi32>) permutation = [1, 0]
      linalg.add ins(%own, %tile : memref<2x2xi32>, memref<2x2xi32, strided<[4, 1], offset: ?>>)
          outs(%tile : memref<2x2xi32, strided<[4, 1], offset: ?>>)
    }
  }
  return
}

// case: each turn of a forall updates its own copy of one tensor
// input 3: 1 2 3
// output 3x3: 9 2 3 1 9 3 1 2 9
func.func @main(%x: tensor<3xi32>) -> tensor<3x3xi32> {
  %nine = arith.constant dense<9> : tensor<1xi32>
  %e = tensor.empty() : tensor<3x3xi32>
  %y = scf.forall (%i) in (3) shared_outs(%o = %e) -> tensor<3x3xi32> {
    %row = tensor.insert_slice %nine into %x[%i] [1] [1] : tensor<1xi32> into tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %o[%i, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<3x3xi32>
    }
  }
  return %y : tensor<3x3xi32>
}

// case: an assertion under a branch in a body
// input 3: 0 5 9
// error 11: failed on the device: too large
func.func @main(%x: tensor<3xi32>) -> tensor<3xi32> {
  %zero = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %y = linalg.map ins(%x : tensor<3xi32>) outs(%x : tensor<3xi32>) (%v: i32, %unused: i32) {
    %counts = arith.cmpi ne, %v, %zero : i32
    scf.if %counts {
      %small = arith.cmpi ult, %v, %nine : i32
      cf.assert %small, "too large"
    }
    linalg.yield %v : i32
  }
  return %y : tensor<3xi32>
}

// case: an assertion about weights fails in the set-up
// error 7: failed on the device: a weight is zero
func.func @main() {
  %k = arith.constant dense<[1, 0, 2]> : tensor<3xi32>
  %y = linalg.map ins(%k : tensor<3xi32>) outs(%k : tensor<3xi32>) (%v: i32, %unused: i32) {
    %zero = arith.constant 0 : i32  %counts = arith.cmpi ne, %v, %zero : i32
    cf.assert %counts, "a weight is zero"
    linalg.yield %v : i32
  }
  return
}
