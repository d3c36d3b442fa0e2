// case: a product takes in its bias and its activation
// input 2x3: 1 2 3 -4 -5 -6
// input 3x2: 1 0 0 1 1 1
// output 2x2: 14 25 0 9
// dispatches: 1
func.func @main(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %zero = arith.constant dense<0.0> : tensor<2x2xf32>
  %bias = arith.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %p = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %rows = linalg.broadcast ins(%bias : tensor<2xf32>) outs(%zero : tensor<2x2xf32>) dimensions = [0]
  %s = arith.addf %p, %rows : tensor<2x2xf32>
  %y = arith.maximumf %s, %zero : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// case: register tiles overhang both edges
// input 131x2: 1*262
// input 2x67: 0..67 1*67
// output 67: 1..68
// output: 298418
func.func @main(%a: tensor<131x2xi32>, %b: tensor<2x67xi32>) -> (tensor<67xi32>, tensor<i32>) {
  %zero = arith.constant dense<0> : tensor<131x67xi32>
  %none = arith.constant dense<0> : tensor<i32>
  %p = linalg.matmul ins(%a, %b : tensor<131x2xi32>, tensor<2x67xi32>) outs(%zero : tensor<131x67xi32>) -> tensor<131x67xi32>
  %last = tensor.extract_slice %p[130, 0] [1, 67] [1, 1] : tensor<131x67xi32> to tensor<67xi32>
  %sum = linalg.reduce { arith.addi } ins(%p : tensor<131x67xi32>) outs(%none : tensor<i32>) dimensions = [0, 1]
  return %last, %sum : tensor<67xi32>, tensor<i32>
}

// case: padding is no copy
// input 3: 1 2 3
// output 3: 210 321 32
// dispatches: 1
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %zero = arith.constant 0.0 : f32
  %o = arith.constant dense<0.0> : tensor<3xf32>
  %k = arith.constant dense<[1.0, 10.0, 100.0]> : tensor<3xf32>
  %p = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<3xf32> to tensor<5xf32>
  %y = linalg.conv_1d ins(%p, %k : tensor<5xf32>, tensor<3xf32>) outs(%o : tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// case: softmax along the first axis
// input 2x2: 0 1000 1 1000
// output 2x2: 0.26894142 0.5 0.73105858 0.5
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = linalg.softmax dimension(0) ins(%x : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// case: a long maximum is regrouped, and keeps its initial value
// input 2x70001: -70001..0 0..70001
// output 2: 5 70000
func.func @main(%x: tensor<2x70001xi32>) -> tensor<2xi32> {
  %o = arith.constant dense<5> : tensor<2xi32>
  %y = linalg.reduce { arith.maxsi } ins(%x : tensor<2x70001xi32>) outs(%o : tensor<2xi32>) dimensions = [1]
  return %y : tensor<2xi32>
}

// case: a long reduction that is not associative runs in order, over several dispatches
// input 70001: 0..70001
// output: 35000
func.func @main(%x: tensor<70001xi32>) -> tensor<i32> {
  %o = arith.constant dense<0> : tensor<i32>
  %y = linalg.reduce ins(%x : tensor<70001xi32>) outs(%o : tensor<i32>) dimensions = [0] (%v: i32, %total: i32) {
    %d = arith.subi %v, %total : i32
    linalg.yield %d : i32
  }
  return %y : tensor<i32>
}

// case: outputs that overlap, skip elements, or are transposed
// input 2x2: 1 2 3 4
// input 4: 10 20 30 40
// output 4: 11 25 34 40
// output 4: 1 20 4 40
// output 2x2: 1 3 2 4
func.func @main(%x: tensor<2x2xi32>, %o: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<2x2xi32>) {
  %sums = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i + j)>],
      iterator_types = ["reduction", "reduction"]} ins(%x : tensor<2x2xi32>) outs(%o : tensor<4xi32>) {
  ^bb0(%v: i32, %old: i32):
    %s = arith.addi %v, %old : i32
    linalg.yield %s : i32
  } -> tensor<4xi32>
  %two = tensor.extract_slice %x[0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %even = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>, affine_map<(i) -> (2 * i)>],
      iterator_types = ["parallel"]} ins(%two, %x : tensor<2xi32>, tensor<2x2xi32>) outs(%o : tensor<4xi32>) {
  ^bb0(%unused: i32, %v: i32, %old: i32):
    linalg.yield %v : i32
  } -> tensor<4xi32>
  %turned = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>],
      iterator_types = ["parallel", "parallel"]} ins(%x : tensor<2x2xi32>) outs(%x : tensor<2x2xi32>) {
  ^bb0(%v: i32, %old: i32):
    linalg.yield %v : i32
  } -> tensor<2x2xi32>
  return %sums, %even, %turned : tensor<4xi32>, tensor<4xi32>, tensor<2x2xi32>
}

// case: a body has a loop, a branch and a call
// input 4: 1 2 3 4
// output 4: 0 1 9 36
func.func private @square(%v: i32) -> i32 {
  %s = arith.muli %v, %v : i32
  return %s : i32
}
func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<4xi32>) {
  ^bb0(%unused: i32):
    %i = linalg.index 0 : index
    %n = tensor.dim %x, %c0 : tensor<4xi32>
    %before = scf.for %j = %c0 to %n step %c1 iter_args(%total = %zero) -> i32 {
      %counts = arith.cmpi ult, %j, %i : index
      %next = scf.if %counts -> i32 {
        %v = tensor.extract %x[%j] : tensor<4xi32>
        %s = arith.addi %total, %v : i32
        scf.yield %s : i32
      } else {
        scf.yield %total : i32
      }
      scf.yield %next : i32
    }
    %s = func.call @square(%before) : (i32) -> i32
    linalg.yield %s : i32
  } -> tensor<4xi32>
  return %y : tensor<4xi32>
}

// case: what depends only on weights is computed before the run
// input 3x2: 1..7
// output 3x2: 2 6 6 12 10 18
// dispatches: 1
func.func @main(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %k = arith.constant dense<[2.5, 3.5]> : tensor<2xf32>
  %r = math.floor %k : tensor<2xf32>
  %b = linalg.broadcast ins(%r : tensor<2xf32>) outs(%x : tensor<3x2xf32>) dimensions = [0]
  %y = arith.mulf %x, %b : tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// case: a body reads unsigned integers through a cast
// input 2: 200 1
// output 2: 200 1
func.func @main(%x: tensor<2xui8>) -> tensor<2xi32> {
  %e = tensor.empty() : tensor<2xi32>
  %y = linalg.map ins(%x : tensor<2xui8>) outs(%e : tensor<2xi32>) (%v: ui8, %unused: i32) {
    %bits = builtin.unrealized_conversion_cast %v : ui8 to i8
    %wide = arith.extui %bits : i8 to i32
    linalg.yield %wide : i32
  }
  return %y : tensor<2xi32>
}
