// Euclid's algorithm, and a loop whose two regions carry different types.
//
// buffer a_in i32: 48 17 0 1071
// buffer b_in i32: 18 0 5 462
// buffer out_i32 i32: 7*4
// buffer out_f32 f32: 7*4
// buffer out_i1 i1: 1*4
gpu.module @kernels {
  gpu.func @main(%a_in: memref<4xi32>, %b_in: memref<4xi32>, %out_i32: memref<4xi32>, %out_f32: memref<4xf32>,
                 %out_i1: memref<4xi1>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0.5_f32 = arith.constant 0.5 : f32
    %c4_f32 = arith.constant 4.0 : f32
    %c0_i32 = arith.constant 0 : i32
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<4xi32>
    %b = affine.load %b_in[%i] : memref<4xi32>
    %gcd:2 = scf.while (%x = %a, %y = %b) : (i32, i32) -> (i32, i32) {
      %more = arith.cmpi ne, %y, %c0_i32 : i32
      scf.condition(%more) %x, %y : i32, i32
    } do {
  ^body(%x: i32, %y: i32):
      %rest = arith.remui %x, %y : i32
      scf.yield %y, %rest : i32, i32
    }
    affine.store %gcd#0, %out_i32[%i] : memref<4xi32>
    // expect out_i32[0]: 6 17 5 21
    %halved:2 = scf.while (%n = %a) : (i32) -> (f32, i1) {
      %real = arith.sitofp %n : i32 to f32
      %half = arith.mulf %real, %c0.5_f32 : f32
      %large = arith.cmpf ogt, %half, %c4_f32 : f32
      %odd = arith.trunci %n : i32 to i1
      scf.condition(%large) %half, %odd : f32, i1
    } do {
  ^body(%half: f32, %odd: i1):
      %whole = arith.fptosi %half : f32 to i32
      scf.yield %whole : i32
    }
    affine.store %halved#0, %out_f32[%i] : memref<4xf32>
    // expect out_f32[0]: 3 4 0 4
    affine.store %halved#1, %out_i1[%i] : memref<4xi1>
    // expect out_i1[0]: 0*4
    gpu.return
  }
}
