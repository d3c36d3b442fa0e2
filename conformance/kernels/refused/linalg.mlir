// The error names the pass that removes the operation.
//
// error: convert-linalg-to-loops
gpu.module @kernels {
  gpu.func @main(%a: memref<2x2xf32>, %c: memref<2x2xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    linalg.matmul ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%c : memref<2x2xf32>)
    gpu.return
  }
}
