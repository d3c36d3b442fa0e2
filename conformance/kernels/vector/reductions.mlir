// Every kind of reduction, with and without an accumulator.
//
// buffer n_in i8: -101 77 5 127 -3 45 99
// buffer x_in f32: 1.5 -2 4 0.25 -8
// buffer y_in f16: 1 nan -2
// buffer out_i8 i8: 7*10
// buffer out_f32 f32: 7*6
// buffer out_f16 f16: 7 7
// buffer out_i1 i1: 1*4
gpu.module @kernels {
  gpu.func @main(%n_in: memref<7xi8>, %x_in: memref<5xf32>, %y_in: memref<3xf16>, %out_i8: memref<10xi8>,
                 %out_f32: memref<6xf32>, %out_f16: memref<2xf16>, %out_i1: memref<4xi1>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c3_f32 = arith.constant 3.0 : f32
    %c-1_i8 = arith.constant -1 : i8
    %n = affine.vector_load %n_in[0] : memref<7xi8>, vector<7xi8>
    %x = affine.vector_load %x_in[0] : memref<5xf32>, vector<5xf32>
    %y = affine.vector_load %y_in[0] : memref<3xf16>, vector<3xf16>
    %add = vector.reduction <add>, %n : vector<7xi8> into i8
    affine.store %add, %out_i8[0] : memref<10xi8>
    // expect out_i8[0]: -7
    %mul = vector.reduction <mul>, %n : vector<7xi8> into i8
    affine.store %mul, %out_i8[1] : memref<10xi8>
    // expect out_i8[1]: 23
    %minsi = vector.reduction <minsi>, %n : vector<7xi8> into i8
    affine.store %minsi, %out_i8[2] : memref<10xi8>
    // expect out_i8[2]: -101
    %minui = vector.reduction <minui>, %n : vector<7xi8> into i8
    affine.store %minui, %out_i8[3] : memref<10xi8>
    // expect out_i8[3]: 5
    %maxsi = vector.reduction <maxsi>, %n : vector<7xi8> into i8
    affine.store %maxsi, %out_i8[4] : memref<10xi8>
    // expect out_i8[4]: 127
    %maxui = vector.reduction <maxui>, %n : vector<7xi8> into i8
    affine.store %maxui, %out_i8[5] : memref<10xi8>
    // expect out_i8[5]: -3
    %and = vector.reduction <and>, %n : vector<7xi8> into i8
    affine.store %and, %out_i8[6] : memref<10xi8>
    // expect out_i8[6]: 1
    %or = vector.reduction <or>, %n : vector<7xi8> into i8
    affine.store %or, %out_i8[7] : memref<10xi8>
    // expect out_i8[7]: -1
    %xor = vector.reduction <xor>, %n : vector<7xi8> into i8
    affine.store %xor, %out_i8[8] : memref<10xi8>
    // expect out_i8[8]: 31
    %maxui_1 = vector.reduction <maxui>, %n, %c-1_i8 : vector<7xi8> into i8
    affine.store %maxui_1, %out_i8[9] : memref<10xi8>
    // expect out_i8[9]: -1
    %add_1 = vector.reduction <add>, %x, %c3_f32 : vector<5xf32> into f32
    affine.store %add_1, %out_f32[0] : memref<6xf32>
    // expect out_f32[0]: -1.25
    %mul_1 = vector.reduction <mul>, %x, %c3_f32 : vector<5xf32> into f32
    affine.store %mul_1, %out_f32[1] : memref<6xf32>
    // expect out_f32[1]: 72
    %minnumf = vector.reduction <minnumf>, %x, %c3_f32 : vector<5xf32> into f32
    affine.store %minnumf, %out_f32[2] : memref<6xf32>
    // expect out_f32[2]: -8
    %maxnumf = vector.reduction <maxnumf>, %x, %c3_f32 : vector<5xf32> into f32
    affine.store %maxnumf, %out_f32[3] : memref<6xf32>
    // expect out_f32[3]: 4
    %minimumf = vector.reduction <minimumf>, %x, %c3_f32 : vector<5xf32> into f32
    affine.store %minimumf, %out_f32[4] : memref<6xf32>
    // expect out_f32[4]: -8
    %maximumf = vector.reduction <maximumf>, %x, %c3_f32 : vector<5xf32> into f32
    affine.store %maximumf, %out_f32[5] : memref<6xf32>
    // expect out_f32[5]: 4
    %maxnumf_1 = vector.reduction <maxnumf>, %y : vector<3xf16> into f16
    affine.store %maxnumf_1, %out_f16[0] : memref<2xf16>
    // expect out_f16[0]: 1
    %minimumf_1 = vector.reduction <minimumf>, %y : vector<3xf16> into f16
    affine.store %minimumf_1, %out_f16[1] : memref<2xf16>
    // expect out_f16[1]: nan
    %zero = arith.constant dense<0> : vector<7xi8>
    %positive = arith.cmpi sgt, %n, %zero : vector<7xi8>
    %and_1 = vector.reduction <and>, %positive : vector<7xi1> into i1
    affine.store %and_1, %out_i1[0] : memref<4xi1>
    // expect out_i1[0]: 0
    %or_1 = vector.reduction <or>, %positive : vector<7xi1> into i1
    affine.store %or_1, %out_i1[1] : memref<4xi1>
    // expect out_i1[1]: 1
    %xor_1 = vector.reduction <xor>, %positive : vector<7xi1> into i1
    affine.store %xor_1, %out_i1[2] : memref<4xi1>
    // expect out_i1[2]: 1
    %add_2 = vector.reduction <add>, %positive : vector<7xi1> into i1
    affine.store %add_2, %out_i1[3] : memref<4xi1>
    // expect out_i1[3]: 1
    gpu.return
  }
}
