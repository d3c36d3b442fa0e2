// One head of attention over 256 tokens. The keys are given transposed.
func.func @main(%q: tensor<256x64xf32>, %k: tensor<64x256xf32>, %v: tensor<256x64xf32>) -> tensor<256x64xf32> {
  %square = arith.constant dense<0.0> : tensor<256x256xf32>
  %rows = arith.constant dense<0.0> : tensor<256x64xf32>
  %scores = linalg.matmul ins(%q, %k : tensor<256x64xf32>, tensor<64x256xf32>)
                          outs(%square : tensor<256x256xf32>) -> tensor<256x256xf32>
  %weights = linalg.softmax dimension(1) ins(%scores : tensor<256x256xf32>)
                                         outs(%square : tensor<256x256xf32>) -> tensor<256x256xf32>
  %y = linalg.matmul ins(%weights, %v : tensor<256x256xf32>, tensor<256x64xf32>)
                     outs(%rows : tensor<256x64xf32>) -> tensor<256x64xf32>
  return %y : tensor<256x64xf32>
}
