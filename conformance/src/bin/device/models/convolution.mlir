// A 3x3 convolution and a 2x2 max pooling, which starts from zero and so is a ReLU too.
func.func @main(%x: tensor<1x16x34x34xf32>, %filters: tensor<32x16x3x3xf32>) -> tensor<1x32x16x16xf32> {
  %large = arith.constant dense<0.0> : tensor<1x32x32x32xf32>
  %small = arith.constant dense<0.0> : tensor<1x32x16x16xf32>
  %window = tensor.empty() : tensor<2x2xf32>
  %maps = linalg.conv_2d_nchw_fchw ins(%x, %filters : tensor<1x16x34x34xf32>, tensor<32x16x3x3xf32>)
                                   outs(%large : tensor<1x32x32x32xf32>) -> tensor<1x32x32x32xf32>
  %y = linalg.pooling_nchw_max {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
         ins(%maps, %window : tensor<1x32x32x32xf32>, tensor<2x2xf32>)
         outs(%small : tensor<1x32x16x16xf32>) -> tensor<1x32x16x16xf32>
  return %y : tensor<1x32x16x16xf32>
}
