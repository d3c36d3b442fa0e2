// Reductions over a workgroup whose size is no power of two, with and without subgroups.
//
// groups: 2
// buffer n_in i32: 9 9 7 39 -45 29 7 43 -43 -27 45 33 -47 3 41 -39 -33 -33 -37 -11 -9 19
// buffer x_in f32: -2 -1 1.75 -2 -1 1 -2 1.25 -1.5 1.5 -1.25 0.5 -2 1 1.5 -0.75 -1.75 0.75 1.75 1 1.5 -0.25
// buffer out_i32 i32: 7*132
// buffer out_f32 f32: 7*44
gpu.module @kernels {
  gpu.func @main(%n_in: memref<22xi32>, %x_in: memref<22xf32>, %out_i32: memref<132xi32>, %out_f32: memref<44xf32>)
      kernel attributes {known_block_size = array<i32: 11, 1, 1>} {
    %i = gpu.global_id x
    %n = affine.load %n_in[%i] : memref<22xi32>
    %x = affine.load %x_in[%i] : memref<22xf32>
    %add = gpu.all_reduce add %n uniform {} : (i32) -> i32
    affine.store %add, %out_i32[%i] : memref<132xi32>
    // expect out_i32[0]: 73*11 -113*11
    %mul = gpu.all_reduce mul %n uniform {} : (i32) -> i32
    affine.store %mul, %out_i32[%i + 22] : memref<132xi32>
    // expect out_i32[22]: 1108558935*11 1970377177*11
    %minsi = gpu.all_reduce minsi %n uniform {} : (i32) -> i32
    affine.store %minsi, %out_i32[%i + 44] : memref<132xi32>
    // expect out_i32[44]: -45*11 -47*11
    %maxui = gpu.all_reduce maxui %n uniform {} : (i32) -> i32
    affine.store %maxui, %out_i32[%i + 66] : memref<132xi32>
    // expect out_i32[66]: -27*11 -9*11
    %xor = gpu.all_reduce xor %n {} : (i32) -> i32
    affine.store %xor, %out_i32[%i + 88] : memref<132xi32>
    // expect out_i32[88]: -33*11 -55*11
    %add_1 = gpu.all_reduce add %x uniform {} : (f32) -> f32
    affine.store %add_1, %out_f32[%i] : memref<44xf32>
    // expect out_f32[0]: -5.25*11 3.25*11
    %maximumf = gpu.all_reduce maximumf %x uniform {} : (f32) -> f32
    affine.store %maximumf, %out_f32[%i + 22] : memref<44xf32>
    // expect out_f32[22]: 1.75*22
    %custom = gpu.all_reduce %n uniform {
  ^combine(%a: i32, %b: i32):
      %either = arith.ori %a, %b : i32
      "gpu.yield"(%either) : (i32) -> ()
    } : (i32) -> i32
    affine.store %custom, %out_i32[%i + 110] : memref<132xi32>
    // expect out_i32[110]: -1*22
    gpu.return
  }
}
