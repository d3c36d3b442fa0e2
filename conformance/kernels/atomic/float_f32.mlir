// Each kind of atomic on f32, with values whose sums and products are exact in any order.
//
// classes: + extended
// buffer m f32: 0.5 1 -9 9 nan nan 0 0 0 3
// buffer x_in f32: 2 -0.5 4 1 -2 0.25 -1 2
// buffer y_in f32: 1 2 nan 3 -4 5 nan 0
// expect m: 6.25 -4 4 -2 5 -4 nan nan 1.5 3
gpu.module @kernels {
  gpu.func @main(%m: memref<10xf32>, %x_in: memref<8xf32>, %y_in: memref<8xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c8 = arith.constant 8 : index
    %c1.5_f32 = arith.constant 1.5 : f32
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xf32>
    %y = affine.load %y_in[%i] : memref<8xf32>
    %added = memref.atomic_rmw addf %x, %m[%c0] : (f32, memref<10xf32>) -> f32
    %multiplied = memref.atomic_rmw mulf %x, %m[%c1] : (f32, memref<10xf32>) -> f32
    %maximum = memref.atomic_rmw maximumf %x, %m[%c2] : (f32, memref<10xf32>) -> f32
    %minimum = memref.atomic_rmw minimumf %x, %m[%c3] : (f32, memref<10xf32>) -> f32
    %maxnum = memref.atomic_rmw maxnumf %y, %m[%c4] : (f32, memref<10xf32>) -> f32
    %minnum = memref.atomic_rmw minnumf %y, %m[%c5] : (f32, memref<10xf32>) -> f32
    %spreads_up = memref.atomic_rmw maximumf %y, %m[%c6] : (f32, memref<10xf32>) -> f32
    %spreads_down = memref.atomic_rmw minimumf %y, %m[%c7] : (f32, memref<10xf32>) -> f32
    %assigned = memref.atomic_rmw assign %c1.5_f32, %m[%c8] : (f32, memref<10xf32>) -> f32
    gpu.return
  }
}
