// Reductions over one subgroup of four active lanes.
//
// classes: + latest full-8 extended extended-8
// buffer n_in i32: 7 -3 13 5
// buffer bytes_in i8: 100 -1 100 2 100 -128 1 4
// buffer x_in f32: 1.5 -2 nan 4
// buffer out_i32 i32: 7*44
// buffer out_i8 i8: 7*8
// buffer out_f32 f32: 7*8
// buffer out_i1 i1: 1*4
gpu.module @kernels {
  gpu.func @main(%n_in: memref<4xi32>, %bytes_in: memref<8xi8>, %x_in: memref<4xf32>, %out_i32: memref<44xi32>,
                 %out_i8: memref<8xi8>, %out_f32: memref<8xf32>, %out_i1: memref<4xi1>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0_i32 = arith.constant 0 : i32
    %i = gpu.global_id x
    %n = affine.load %n_in[%i] : memref<4xi32>
    %bytes = affine.vector_load %bytes_in[%i * 2] : memref<8xi8>, vector<2xi8>
    %x = affine.load %x_in[%i] : memref<4xf32>
    %add = gpu.subgroup_reduce add %n : (i32) -> i32
    affine.store %add, %out_i32[%i] : memref<44xi32>
    // expect out_i32[0]: 22*4
    %mul = gpu.subgroup_reduce mul %n : (i32) -> i32
    affine.store %mul, %out_i32[%i + 4] : memref<44xi32>
    // expect out_i32[4]: -1365*4
    %minsi = gpu.subgroup_reduce minsi %n : (i32) -> i32
    affine.store %minsi, %out_i32[%i + 8] : memref<44xi32>
    // expect out_i32[8]: -3*4
    %minui = gpu.subgroup_reduce minui %n : (i32) -> i32
    affine.store %minui, %out_i32[%i + 12] : memref<44xi32>
    // expect out_i32[12]: 5*4
    %maxsi = gpu.subgroup_reduce maxsi %n : (i32) -> i32
    affine.store %maxsi, %out_i32[%i + 16] : memref<44xi32>
    // expect out_i32[16]: 13*4
    %maxui = gpu.subgroup_reduce maxui %n : (i32) -> i32
    affine.store %maxui, %out_i32[%i + 20] : memref<44xi32>
    // expect out_i32[20]: -3*4
    %xor = gpu.subgroup_reduce xor %n : (i32) -> i32
    affine.store %xor, %out_i32[%i + 24] : memref<44xi32>
    // expect out_i32[24]: -14*4
    %and = gpu.subgroup_reduce and %n : (i32) -> i32
    affine.store %and, %out_i32[%i + 28] : memref<44xi32>
    // expect out_i32[28]: 5*4
    %or = gpu.subgroup_reduce or %n : (i32) -> i32
    affine.store %or, %out_i32[%i + 32] : memref<44xi32>
    // expect out_i32[32]: -1*4
    %add_1 = gpu.subgroup_reduce add %bytes : (vector<2xi8>) -> vector<2xi8>
    affine.vector_store %add_1, %out_i8[%i * 2] : memref<8xi8>, vector<2xi8>
    // expect out_i8[0]: 45 -123 45 -123 45 -123 45 -123
    %maxnumf = gpu.subgroup_reduce maxnumf %x : (f32) -> f32
    affine.store %maxnumf, %out_f32[%i] : memref<8xf32>
    // expect out_f32[0]: 4*4
    %minimumf = gpu.subgroup_reduce minimumf %x : (f32) -> f32
    affine.store %minimumf, %out_f32[%i + 4] : memref<8xf32>
    // expect out_f32[4]: nan*4
    %negative = arith.cmpi slt, %n, %c0_i32 : i32
    %or_1 = gpu.subgroup_reduce or %negative : (i1) -> i1
    affine.store %or_1, %out_i1[%i] : memref<4xi1>
    // expect out_i1[0]: 1*4
    %add_2 = gpu.subgroup_reduce add %n cluster(size = 2) : (i32) -> i32
    affine.store %add_2, %out_i32[%i + 36] : memref<44xi32>
    // expect out_i32[36]: 4 4 18 18
    %add_3 = gpu.subgroup_reduce add %n cluster(size = 2, stride = 2) : (i32) -> i32
    affine.store %add_3, %out_i32[%i + 40] : memref<44xi32>
    // expect out_i32[40]: 20 2 20 2
    gpu.return
  }
}
