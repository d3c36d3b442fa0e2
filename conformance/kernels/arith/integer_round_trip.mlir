// An integer that goes through `f32` and back is rounded on the way.
//
// buffer words i32: 16777217 -16777217
// buffer longs i64: 4294967297 -4294967297
// expect words: 16777216 -16777216
// expect longs: 4294967296 -4294967296
gpu.module @kernels {
  gpu.func @main(%words: memref<2xi32>, %longs: memref<2xi64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = affine.load %words[0] : memref<2xi32>
    %1 = arith.uitofp %0 : i32 to f32
    %2 = arith.fptoui %1 : f32 to i32
    affine.store %2, %words[0] : memref<2xi32>
    %3 = affine.load %words[1] : memref<2xi32>
    %4 = arith.sitofp %3 : i32 to f32
    %5 = arith.fptosi %4 : f32 to i32
    affine.store %5, %words[1] : memref<2xi32>
    %6 = affine.load %longs[0] : memref<2xi64>
    %7 = arith.uitofp %6 : i64 to f32
    %8 = arith.fptoui %7 : f32 to i64
    affine.store %8, %longs[0] : memref<2xi64>
    %9 = affine.load %longs[1] : memref<2xi64>
    %10 = arith.sitofp %9 : i64 to f32
    %11 = arith.fptosi %10 : f32 to i64
    affine.store %11, %longs[1] : memref<2xi64>
    gpu.return
  }
}
