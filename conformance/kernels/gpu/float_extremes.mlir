// The minima and maxima of a subgroup treat NaN and the two zeros as `arith`'s do.
//
// classes: + extended
// buffer x f32: 0 -0 nan -3
// buffer m f32: 7*16
// expect m: nan*4 -3*4 0*4 -0*4
gpu.module @kernels {
  gpu.func @main(%x: memref<4xf32>, %m: memref<4x4xf32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %t = gpu.thread_id x
    %own = memref.load %x[%t] : memref<4xf32>
    %pair = arith.andi %t, %c1 : index
    %zero = memref.load %x[%pair] : memref<4xf32>
    %maximum = gpu.subgroup_reduce maximumf %own : (f32) -> f32
    %minnum = gpu.subgroup_reduce minnumf %own : (f32) -> f32
    %greater_zero = gpu.subgroup_reduce maximumf %zero : (f32) -> f32
    %lesser_zero = gpu.subgroup_reduce minimumf %zero : (f32) -> f32
    memref.store %maximum, %m[%c0, %t] : memref<4x4xf32>
    memref.store %minnum, %m[%c1, %t] : memref<4x4xf32>
    memref.store %greater_zero, %m[%c2, %t] : memref<4x4xf32>
    memref.store %lesser_zero, %m[%c3, %t] : memref<4x4xf32>
    gpu.return
  }
}
