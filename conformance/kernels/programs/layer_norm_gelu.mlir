// Layer normalisation of a row of bf16 by one workgroup, then GELU.
//
// tolerance: 1e-2 1e-3
// groups: 2
// buffer x bf16: 0.875 -2.5 -1.125 -0.75 1.25 0 -2.75 -1.75 -3.125 3.75 1.5 1.5 0.875 -2.5 -2 -1.875 -1.5 1.625 -4.375
// buffer +: 2.5 -2.625 -2.375 -1 0.25
// buffer y bf16: 9*24
// expect y: 0.402 -0.147 -0.144 -0.098 0.582 0.0713 -0.134 -0.17 -0.11 1.945 0.707 0.707 0.863 -0.17 -0.151 -0.14 -0.09
// expect +: 1.3 -0.074 1.805 -0.17 -0.169 0.0225 0.523
gpu.module @kernels {
  gpu.func @main(%x: memref<2x12xbf16>, %y: memref<2x12xbf16>)
      kernel attributes {known_block_size = array<i32: 12, 1, 1>} {
    %c0.5_f32 = arith.constant 0.5 : f32
    %c0.70710678_f32 = arith.constant 0.70710678 : f32
    %c12_f32 = arith.constant 12.0 : f32
    %row = gpu.block_id x
    %column = gpu.thread_id x
    %stored = memref.load %x[%row, %column] : memref<2x12xbf16>
    %value = arith.extf %stored : bf16 to f32
    %sum = gpu.all_reduce add %value uniform {} : (f32) -> f32
    %mean = arith.divf %sum, %c12_f32 : f32
    %centred = arith.subf %value, %mean : f32
    %square = arith.mulf %centred, %centred : f32
    %squares = gpu.all_reduce add %square uniform {} : (f32) -> f32
    %variance = arith.divf %squares, %c12_f32 : f32
    %epsilon = arith.constant 1.0e-5 : f32
    %padded = arith.addf %variance, %epsilon : f32
    %scale = math.rsqrt %padded : f32
    %normal = arith.mulf %centred, %scale : f32
    %argument = arith.mulf %normal, %c0.70710678_f32 : f32
    %erf = math.erf %argument : f32
    %gate = math.fma %erf, %c0.5_f32, %c0.5_f32 : f32
    %gelu = arith.mulf %normal, %gate : f32
    %result = arith.truncf %gelu : f32 to bf16
    memref.store %result, %y[%row, %column] : memref<2x12xbf16>
    gpu.return
  }
}
