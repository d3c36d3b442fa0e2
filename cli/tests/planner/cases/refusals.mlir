// case: dynamic shapes disagree
// input 2: 1 2
// input 3: 1 2 3
// error 6: the shapes disagree
func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %y = linalg.add ins(%a, %b : tensor<?xi32>, tensor<?xi32>) outs(%a : tensor<?xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}

// case: a window is wider than its input
// input 2: 1 2
// error 5: operand 0 is read at 2 in a dimension of size 2
func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
  %y = linalg.conv_1d ins(%x, %x : tensor<?xi32>, tensor<?xi32>) outs(%x : tensor<?xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}

// case: a slice is out of bounds
// input 2: 1 2
// error 5: this slice goes beyond dimension 0
func.func @main(%x: tensor<?xi32>) -> tensor<2xi32> {
  %y = tensor.extract_slice %x[1] [2] [1] : tensor<?xi32> to tensor<2xi32>
  return %y : tensor<2xi32>
}

// case: an assertion about a shape is settled while planning
// input 2: 1 2
// error 8: error: this assertion fails: must be empty
func.func @main(%x: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %empty = arith.cmpi eq, %n, %c0 : index
  cf.assert %empty, "must be empty"
  return
}

// case: a shape depends on what the device computes
// input: 1
// error 8: this shape depends on what math.exp computes
func.func @main(%x: f32) -> tensor<?xi32> {
  %e = math.exp %x : f32
  %i = arith.fptosi %e : f32 to i32
  %n = arith.index_cast %i : i32 to index
  %y = tensor.empty(%n) : tensor<?xi32>
  return %y : tensor<?xi32>
}

// case: recursion
// error 4: `main` calls itself
func.func @main() {
  func.call @main() : () -> ()
  return
}

// case: a loop never ends
// error 6: the `expansion` limit
func.func @main() {
  cf.br ^again
^again:
  cf.br ^again
}

// case: a resource is missing
// error 4: weights
func.func @main() -> tensor<2xf32> {
  %k = arith.constant dense_resource<weights> : tensor<2xf32>
  return %k : tensor<2xf32>
}

// case: a kernel has no group counts
// error 4: --groups
gpu.module @kernels {
  gpu.func @main() kernel { gpu.return }
}

// case: two arguments of a kernel are one buffer
// groups: 1 1 1
// input: 1
// input: 2
// error 7: arguments 0 and 1 have one binding
gpu.module @kernels {
  gpu.func @main(%a: memref<i32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
                 %b: memref<i32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>})
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} { gpu.return }
}
