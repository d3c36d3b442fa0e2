// C = A * B, staged through tiles of 4x4 in workgroup memory.
//
// groups: 2 2
// buffer a f32: 1 6 -9 -4 -2 4 -4 2 8 8 9 8 6 6 -6 -2 -2 9 8 -4 -6 2 -4 -9 -7 -2 2 -1 0 4 -2 -5 2 4 0 1 5 9 8 5 4 -8 -7
// buffer +: 7 -5 -4 -3 -8 -3 8 -8 2 3 4 -2 7 -5 3 -9 -9 4 -6 4 4 -7 8 9 6 -6 -8 -6 0 -7 5 -5 -5 9 -8 3 -5 1 1 0 7 0 9
// buffer +: -6 -3 -6 -5 6 4 9 -5 -2 7
// buffer b f32: 2 -5 5 -7 -2 7 -6 -2 3 8 9 7 7 8 -5 -1 9 -9 0 8 3 9 6 3 7 -9 -2 -4 4 6 9 -6 8 -3 6 -9 5 -9 5 -1 2 -9 3
// buffer +: -3 -1 0 -8 -3 -4 -9 7 6 -8 -9 -1 8 3 -3 4 -6 -4 -1 7 3 -8 -5 1 8 -6 1 2 5 -7 -1 1 7 -9 -3 -3 2 9 8 -2 -3 8
// buffer +: 1 9 -8 4 6 4 0 -6 2 -3 -5
// buffer c f32: 0*64
// expect c: -82 232 77 42 -89 11 -101 -103 -118 -103 111 1 -23 -60 -265 54 -48 -1 -63 105 -20 -38 -21 -2 218 -11 40 -83
// expect +: 243 217 157 -9 -77 -19 77 -80 30 -74 -91 50 46 -300 25 -83 -101 28 -42 61 -37 234 81 70 6 -175 -9 20 -145
// expect +: 136 130 151 -123 32 -82 88
!tile = memref<4x4xf32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @main(%a: memref<8x12xf32>, %b: memref<12x8xf32>, %c: memref<8x8xf32>)
      workgroup(%a_tile: !tile, %b_tile: !tile) kernel attributes {known_block_size = array<i32: 4, 4, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c12 = arith.constant 12 : index
    %c0_f32 = arith.constant 0.0 : f32
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %column = gpu.global_id x
    %row = gpu.global_id y
    %total = scf.for %start = %c0 to %c12 step %c4 iter_args(%so_far = %c0_f32) -> f32 {
      %a_column = arith.addi %start, %x : index
      %b_row = arith.addi %start, %y : index
      %from_a = memref.load %a[%row, %a_column] : memref<8x12xf32>
      %from_b = memref.load %b[%b_row, %column] : memref<12x8xf32>
      memref.store %from_a, %a_tile[%y, %x] : !tile
      memref.store %from_b, %b_tile[%y, %x] : !tile
      gpu.barrier
      %with_tile = scf.for %k = %c0 to %c4 step %c1 iter_args(%sum = %so_far) -> f32 {
        %left = memref.load %a_tile[%y, %k] : !tile
        %right = memref.load %b_tile[%k, %x] : !tile
        %next = math.fma %left, %right, %sum : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %with_tile : f32
    }
    memref.store %total, %c[%row, %column] : memref<8x8xf32>
    gpu.return
  }
}
