// An argument in workgroup memory takes no binding, and the next one keeps its number.
//
// buffer m i16 at 1: 1 2 3
// expect m: 3 2 1
gpu.module @kernels {
  gpu.func @main(%tile: memref<3xi16, 3>, %m: memref<3xi16>) kernel
      attributes {known_block_size = array<i32: 3, 1, 1>} {
    %i = gpu.thread_id x
    %value = affine.load %m[%i] : memref<3xi16>
    affine.store %value, %tile[2 - %i] : memref<3xi16, 3>
    gpu.barrier
    %mirrored = affine.load %tile[%i] : memref<3xi16, 3>
    affine.store %mirrored, %m[%i] : memref<3xi16>
    gpu.return
  }
}
