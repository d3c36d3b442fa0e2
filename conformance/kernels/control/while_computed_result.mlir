// A result that is computed before the test, in a loop that each invocation leaves in its own time.
//
// buffer turns_in i32: 0 3 1 2 5 0 4 1
// buffer start_in f32: 10..18
// buffer out_f32 f32: 7*8
gpu.module @kernels {
  gpu.func @main(%turns_in: memref<8xi32>, %start_in: memref<8xf32>, %out_f32: memref<8xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0.5_f32 = arith.constant 0.5 : f32
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %i = gpu.global_id x
    %turns = affine.load %turns_in[%i] : memref<8xi32>
    %start = affine.load %start_in[%i] : memref<8xf32>
    %last:3 = scf.while (%left = %turns, %x = %start) : (i32, f32) -> (i32, f32, f32) {
      %sum = arith.addf %x, %c0.5_f32 : f32
      %more = arith.cmpi sgt, %left, %c0_i32 : i32
      %sign = arith.sitofp %more : i1 to f32
      scf.condition(%more) %left, %sum, %sign : i32, f32, f32
    } do {
  ^body(%left: i32, %sum: f32, %sign: f32):
      %fewer = arith.subi %left, %c1_i32 : i32
      scf.yield %fewer, %sign : i32, f32
    }
    affine.store %last#1, %out_f32[%i] : memref<8xf32>
    // expect out_f32[0]: 10.5 -0.5*4 15.5 -0.5 -0.5
    gpu.return
  }
}
