// case: a chain of views and arithmetic is one kernel
// input 2x3: 1..7
// output 4: 4 9 25 36
// dispatches: 1
func.func @main(%x: tensor<?x?xf32>) -> tensor<4xf32> {
  %s = tensor.extract_slice %x[0, 1] [2, 2] [1, 1] : tensor<?x?xf32> to tensor<2x2xf32>
  %f = tensor.collapse_shape %s [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %y = arith.mulf %f, %f : tensor<4xf32>
  return %y : tensor<4xf32>
}

// case: an argument, a constant and one tensor twice are results
// input 3: 1 2 3
// output 3: 1 2 3
// output 3: 2 4 6
// output 3: 2 4 6
// output 3: 7 -8 0
// output: 3
func.func @main(%x: tensor<?xi8>) -> (tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<3xi4>, index) {
  %c0 = arith.constant 0 : index
  %k = arith.constant dense<[7, -8, 0]> : tensor<3xi4>
  %y = arith.addi %x, %x : tensor<?xi8>
  %n = tensor.dim %x, %c0 : tensor<?xi8>
  return %x, %y, %y, %k, %n : tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<3xi4>, index
}

// case: empty tensors
// input 0:
// input 2: 5 6
// output 0:
// output 2: 5 6
// output 2: 9 9
func.func @main(%e: tensor<?xi32>, %x: tensor<2xi32>) -> (tensor<?xi32>, tensor<?xi32>, tensor<?xi32>) {
  %nine = arith.constant 9 : i32
  %y = arith.muli %e, %e : tensor<?xi32>
  %j = tensor.concat dim(0) %y, %x : (tensor<?xi32>, tensor<2xi32>) -> tensor<?xi32>
  %p = tensor.pad %e low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<?xi32> to tensor<?xi32>
  return %y, %j, %p : tensor<?xi32>, tensor<?xi32>, tensor<?xi32>
}

// case: a shape comes from the values of an input, through a reduction
// input 2: 2 3
// output 6: 0 1 4 9 16 25
func.func @main(%sizes: tensor<2xi64>) -> tensor<?xindex> {
  %one = arith.constant dense<1> : tensor<i64>
  %all = linalg.reduce { arith.muli } ins(%sizes : tensor<2xi64>) outs(%one : tensor<i64>) dimensions = [0]
  %count = tensor.extract %all[] : tensor<i64>
  %n = arith.index_cast %count : i64 to index
  %y = tensor.generate %n {
  ^bb0(%i: index):
    %square = arith.muli %i, %i : index
    tensor.yield %square : index
  } : tensor<?xindex>
  return %y : tensor<?xindex>
}

// case: the offset of a slice stays on the device
// input 6: 10..16
// input: 3
// output 2: 13 14
// output 6: 10 11 12 10 11 15
func.func @main(%x: tensor<6xi16>, %at: index) -> (tensor<2xi16>, tensor<6xi16>) {
  %s = tensor.extract_slice %x[%at] [2] [1] : tensor<6xi16> to tensor<2xi16>
  %h = tensor.extract_slice %x[0] [2] [1] : tensor<6xi16> to tensor<2xi16>
  %y = tensor.insert_slice %h into %x[%at] [2] [1] : tensor<2xi16> into tensor<6xi16>
  return %s, %y : tensor<2xi16>, tensor<6xi16>
}

// case: many parts are joined
// input 1: 1
// input 2: 2 3
// output 9: 1 2 3 1 2 3 2 3 1
func.func @main(%a: tensor<1xi8>, %b: tensor<2xi8>) -> tensor<9xi8> {
  %y = tensor.concat dim(0) %a, %b, %a, %b, %b, %a
      : (tensor<1xi8>, tensor<2xi8>, tensor<1xi8>, tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<9xi8>
  return %y : tensor<9xi8>
}

// case: elements are inserted, listed and splatted
// input 100: 0..100
// input: 7
// output 100: 0..7 -1 8..100
// output 3: 7 -1 7
// output 2: 7 7
func.func @main(%x: tensor<100xi32>, %at: index) -> (tensor<100xi32>, tensor<3xi32>, tensor<2xi32>) {
  %none = arith.constant -1 : i32
  %y = tensor.insert %none into %x[%at] : tensor<100xi32>
  %old = tensor.extract %x[%at] : tensor<100xi32>
  %new = tensor.extract %y[%at] : tensor<100xi32>
  %list = tensor.from_elements %old, %new, %old : tensor<3xi32>
  %same = tensor.splat %old : tensor<2xi32>
  return %y, %list, %same : tensor<100xi32>, tensor<3xi32>, tensor<2xi32>
}

// case: gather and scatter
// input 3x2: 1..7
// input 2x1: 2 0
// output 2x2: 5 6 1 2
// output 3x2: 2 4 3 4 10 12
func.func @main(%x: tensor<3x2xf32>, %rows: tensor<2x1xindex>) -> (tensor<2x2xf32>, tensor<3x2xf32>) {
  %g = tensor.gather %x[%rows] gather_dims([0]) : (tensor<3x2xf32>, tensor<2x1xindex>) -> tensor<2x2xf32>
  %d = arith.addf %g, %g : tensor<2x2xf32>
  %s = tensor.scatter %d into %x[%rows] scatter_dims([0]) unique
      : (tensor<2x2xf32>, tensor<3x2xf32>, tensor<2x1xindex>) -> tensor<3x2xf32>
  return %g, %s : tensor<2x2xf32>, tensor<3x2xf32>
}

// case: pack and unpack
// input 2x3: 1..7
// output 2x2x2: 1 2 4 5 3 0 6 0
// output 2x3: 1..7
func.func @main(%x: tensor<2x3xi32>) -> (tensor<2x2x2xi32>, tensor<2x3xi32>) {
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<2x2x2xi32>
  %p = linalg.pack %x padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
      into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
      into %x : tensor<2x2x2xi32> -> tensor<2x3xi32>
  return %p, %u : tensor<2x2x2xi32>, tensor<2x3xi32>
}

// case: operations with two results, and other readings of the same bits
// input 2: -1 3
// output 2: -2 0
// output 2: 4294967295 3
func.func @main(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xui32>) {
  %low, %high = arith.mului_extended %x, %x : tensor<2xi32>
  %u = tensor.bitcast %x : tensor<2xi32> to tensor<2xui32>
  return %high, %u : tensor<2xi32>, tensor<2xui32>
}

// case: weights of several types share a binding
// input 3: 1 2 3
// output 3: 112 221 331
// dispatches: 1
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = arith.constant dense<[1, -1, -2]> : tensor<3xi4>
  %b = arith.constant dense<[10, 20, 30]> : tensor<3xi8>
  %c = arith.constant dense<[100.0, 200.0, 300.0]> : tensor<3xf16>
  %d = arith.constant dense<[true, true, false]> : tensor<3xi1>
  %y = linalg.map ins(%x, %a, %b, %c, %d : tensor<3xf32>, tensor<3xi4>, tensor<3xi8>, tensor<3xf16>, tensor<3xi1>)
      outs(%x : tensor<3xf32>) (%p: f32, %q: i4, %r: i8, %s: f16, %t: i1, %unused: f32) {
    %qf = arith.sitofp %q : i4 to f32
    %rf = arith.sitofp %r : i8 to f32
    %sf = arith.extf %s : f16 to f32
    %0 = arith.addf %p, %qf : f32
    %1 = arith.addf %0, %rf : f32
    %2 = arith.addf %1, %sf : f32
    %3 = math.absf %2 : f32
    %4 = arith.select %t, %2, %3 : f32
    linalg.yield %4 : f32
  }
  return %y : tensor<3xf32>
}

// case: one operation has more arguments than an old phone has bindings
// input 2: 1 2
// input 2: 10 20
// input 2: 100 200
// input 2: 1000 2000
// input: 5
// output 2: 1116 2227
func.func @main(%a: tensor<2xi32>, %b: tensor<2xi32>, %c: tensor<2xi32>, %d: tensor<2xi32>, %e: i32) -> tensor<2xi32> {
  %y = linalg.map ins(%a, %b, %c, %d : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>)
      outs(%a : tensor<2xi32>) (%p: i32, %q: i32, %r: i32, %s: i32, %unused: i32) {
    %0 = arith.addi %p, %q : i32
    %1 = arith.addi %r, %s : i32
    %2 = arith.addi %0, %1 : i32
    %3 = arith.addi %2, %e : i32
    linalg.yield %3 : i32
  }
  return %y : tensor<2xi32>
}
