// A tile of a matmul, with B stored by columns. `b_transpose` says so again, and changes nothing.
//
// classes: extended extended-8
// buffer a f16: 0 0 2 3 -3 -2 2 3 -2 -1 3 -1 -2 2 -2 -1 1 0 -3 -3 3 2 2 0 2 -1 0 2 -3 -1 -3 0
// buffer +: 3 -3 -1 -1 3 -2 0 -2 -3 2 -3 -2 0 0 -3 3 2 3 -3 2 -1 0 3 -2 2 -2 -1 3 -1 0 -1 -3
// buffer +: -1 1 0 2 -1 1 2 3 -1 -3 2 0 3 0 -1 -3 0 1 2 2 -2 1 2 -2 -1 2 1 0 1 0 3 2
// buffer +: -3 -2 0 2 -3 1 2 2 3 -2 0 2 -1 -2 0 -3 -2 2 1 3 2 3 -1 0 1 -2 3 -3 2 1 -2 2
// buffer b f16: -1 2 3 -2 0 -2 1 1 2 2 3 3 3 -2 -3 0 -1 3 2 -1 1 1 3 -3 0 1 0 3 3 2 0 3
// buffer +: -3 1 -2 -2 1 2 3 -2 3 2 -1 -3 2 2 0 -2 -2 -1 2 -1 -3 1 2 -2 0 -1 0 -3 1 -2 0 -1
// buffer +: 1 -3 -1 1 2 -1 -3 2 0 1 -2 0 3 3 -1 1 -3 2 -2 -1 3 0 3 -2 2 3 -3 -2 -2 -2 -1 -3
// buffer +: 3 -2 3 2 -2 1 2 -3 -3 -1 -3 -1 0 1 1 0 -2 1 0 2 1 2 1 -1 -2 0 1 -1 -2 -3 -3 -2
// buffer c f32: -2 -4 -6 -4 4 -4 8 1 -7 9 7 5 -7 6 4 5 4 2 -3 8 9 4 -3 0 1 -8 -8 0 1 -5 -4 -7
// buffer +: 8 0 -4 5 9 -4 8 5 6 0 8 -7 -8 9 0 -2 4 -4 3 7 6 -7 9 4 4 -6 8 -2 8 -5 -8 6
// expect c: 3 -20 -29 1 -5 -29 18 13 -3 10 19 -9 -18 35 -19 18 -12 1 -10 -2 39 12 20 -2 -1 0 1 -7 -21 16 0 3
// expect +: 20 -4 -2 15 4 -17 4 19 7 27 9 6 -24 -1 24 -5 10 -23 6 25 -12 0 2 17 8 6 20 3 11 -14 -20 24
!a = !gpu.mma_matrix<8x8xf16, "AOp">
!b = !gpu.mma_matrix<8x8xf16, "BOp">
!c = !gpu.mma_matrix<8x8xf32, "COp">
gpu.module @kernels {
  gpu.func @main(%a: memref<8x16xf16>, %b: memref<8x16xf16>, %c: memref<8x8xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c0_f32 = arith.constant 0.0 : f32
    %zero = gpu.subgroup_mma_constant_matrix %c0_f32 : !c
    %sum = scf.for %k = %c0 to %c16 step %c8 iter_args(%partial = %zero) -> !c {
      %left = gpu.subgroup_mma_load_matrix %a[%c0, %k] {leadDimension = 16 : index} : memref<8x16xf16> -> !a
      %right = gpu.subgroup_mma_load_matrix %b[%c0, %k] {leadDimension = 16 : index, transpose}
          : memref<8x16xf16> -> !b
      %next = gpu.subgroup_mma_compute %left, %right, %partial {b_transpose} : !a, !b -> !c
      scf.yield %next : !c
    }
    %bias = gpu.subgroup_mma_load_matrix %c[%c0, %c0] {leadDimension = 8 : index} : memref<8x8xf32> -> !c
    %biased = gpu.subgroup_mma_elementwise addf %sum, %bias : (!c, !c) -> !c
    %first = gpu.subgroup_mma_extract_thread_local %biased[%c0] : !c -> f32
    %result = gpu.subgroup_mma_insert_thread_local %first, %biased[%c0] : f32, !c -> !c
    gpu.subgroup_mma_store_matrix %result, %c[%c0, %c0] {leadDimension = 8 : index} : !c, memref<8x8xf32>
    gpu.return
  }
}
