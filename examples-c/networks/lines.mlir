// Says which way the line in a picture of 8 by 8 runs: the chances of horizontal, vertical, falling and rising.
func.func @main(%picture: tensor<1x1x8x8xf32>) -> tensor<1x4xf32> {
  %zero = arith.constant 0.0 : f32
  %filters = arith.constant dense<[
    [[[-1.0, -1.0, -1.0], [2.0, 2.0, 2.0], [-1.0, -1.0, -1.0]]],
    [[[-1.0, 2.0, -1.0], [-1.0, 2.0, -1.0], [-1.0, 2.0, -1.0]]],
    [[[2.0, -1.0, -1.0], [-1.0, 2.0, -1.0], [-1.0, -1.0, 2.0]]],
    [[[-1.0, -1.0, 2.0], [-1.0, 2.0, -1.0], [2.0, -1.0, -1.0]]]]> : tensor<4x1x3x3xf32>

  %maps = tensor.empty() : tensor<1x4x6x6xf32>
  %blank = linalg.fill ins(%zero : f32) outs(%maps : tensor<1x4x6x6xf32>) -> tensor<1x4x6x6xf32>
  %responses = linalg.conv_2d_nchw_fchw ins(%picture, %filters : tensor<1x1x8x8xf32>, tensor<4x1x3x3xf32>)
                                        outs(%blank : tensor<1x4x6x6xf32>) -> tensor<1x4x6x6xf32>

  // Each filter's strongest response. Starting from zero makes it a ReLU too.
  %row = tensor.empty() : tensor<1x4xf32>
  %floor = linalg.fill ins(%zero : f32) outs(%row : tensor<1x4xf32>) -> tensor<1x4xf32>
  %scores = linalg.reduce { arith.maximumf } ins(%responses : tensor<1x4x6x6xf32>) outs(%floor : tensor<1x4xf32>)
                                             dimensions = [2, 3]

  %chances = linalg.softmax dimension(1) ins(%scores : tensor<1x4xf32>) outs(%row : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %chances : tensor<1x4xf32>
}
