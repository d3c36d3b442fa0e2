// An atomic returns what the element held before.
//
// buffer bytes i8: -1 127 -128 5
// buffer floats f32: 1 2 3 4
// buffer x_in i8: 1 1 -1 -9
// buffer out_i8 i8: 7*8
// buffer out_i32 i32: 7*4
// buffer out_f32 f32: 7*8
// expect bytes: 0 -128 -1 -9
// expect floats: 1.5 2.5 3.5 4.5
gpu.module @kernels {
  gpu.func @main(%bytes: memref<4xi8>, %floats: memref<4xf32>, %x_in: memref<4xi8>, %out_i8: memref<8xi8>,
                 %out_i32: memref<4xi32>, %out_f32: memref<8xf32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0.5_f32 = arith.constant 0.5 : f32
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<4xi8>
    %old = memref.atomic_rmw addi %x, %bytes[%i] : (i8, memref<4xi8>) -> i8
    affine.store %old, %out_i8[%i] : memref<8xi8>
    // expect out_i8[0]: -1 127 -128 5
    %extsi = arith.extsi %old : i8 to i32
    affine.store %extsi, %out_i32[%i] : memref<4xi32>
    // expect out_i32[0]: -1 127 -128 5
    %mins = memref.atomic_rmw mins %x, %bytes[%i] : (i8, memref<4xi8>) -> i8
    affine.store %mins, %out_i8[%i + 4] : memref<8xi8>
    // expect out_i8[4]: 0 -128 127 -4
    %addf = memref.atomic_rmw addf %c0.5_f32, %floats[%i] : (f32, memref<4xf32>) -> f32
    affine.store %addf, %out_f32[%i] : memref<8xf32>
    // expect out_f32[0]: 1 2 3 4
    %load = memref.load %floats[%i] : memref<4xf32>
    affine.store %load, %out_f32[%i + 4] : memref<8xf32>
    // expect out_f32[4]: 1.5 2.5 3.5 4.5
    gpu.return
  }
}
