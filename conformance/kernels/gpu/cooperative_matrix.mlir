// A tile of a matmul on cooperative matrices.
//
// classes: extended
// valid: no software driver has cooperative matrices
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf16, "COp">
gpu.module @kernels {
  gpu.func @main(%a: memref<16x64xf16>, %b: memref<16x64xf16>, %c: memref<16x16xf16>)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %c0_f16 = arith.constant 0.0 : f16
    %zero = gpu.subgroup_mma_constant_matrix %c0_f16 : !c
    %sum = scf.for %k = %c0 to %c64 step %c16 iter_args(%partial = %zero) -> !c {
      %left = gpu.subgroup_mma_load_matrix %a[%c0, %k] {leadDimension = 64 : index} : memref<16x64xf16> -> !a
      %right = gpu.subgroup_mma_load_matrix %b[%c0, %k] {leadDimension = 64 : index, transpose}
          : memref<16x64xf16> -> !b
      %next = gpu.subgroup_mma_compute %left, %right, %partial : !a, !b -> !c
      scf.yield %next : !c
    }
    %bias = gpu.subgroup_mma_load_matrix %c[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !c
    %biased = gpu.subgroup_mma_elementwise addf %sum, %bias : (!c, !c) -> !c
    %first = gpu.subgroup_mma_extract_thread_local %biased[%c0] : !c -> f16
    %result = gpu.subgroup_mma_insert_thread_local %first, %biased[%c1] : f16, !c -> !c
    gpu.subgroup_mma_store_matrix %result, %c[%c0, %c0] {leadDimension = 16 : index} : !c, memref<16x16xf16>
    gpu.return
  }
}
