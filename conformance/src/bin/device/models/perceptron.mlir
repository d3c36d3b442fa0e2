// Two dense layers with a ReLU between them, on a batch of 64.
func.func @main(%x: tensor<64x256xf32>, %w1: tensor<256x512xf32>, %w2: tensor<512x128xf32>) -> tensor<64x128xf32> {
  %wide = arith.constant dense<0.0> : tensor<64x512xf32>
  %narrow = arith.constant dense<0.0> : tensor<64x128xf32>
  %sums = linalg.matmul ins(%x, %w1 : tensor<64x256xf32>, tensor<256x512xf32>)
                        outs(%wide : tensor<64x512xf32>) -> tensor<64x512xf32>
  %hidden = arith.maximumf %sums, %wide : tensor<64x512xf32>
  %y = linalg.matmul ins(%hidden, %w2 : tensor<64x512xf32>, tensor<512x128xf32>)
                     outs(%narrow : tensor<64x128xf32>) -> tensor<64x128xf32>
  return %y : tensor<64x128xf32>
}
