// Cooperative matrices bring Vulkan's memory model, which has its own marks for the accesses that barriers order.
//
// classes: extended
// address x i32: 0..8
// image picture i32 R32_SINT 8: 0*8
// buffer matrix f32: 0*64
// expect picture: 0..8
// expect x: 7 6 5 4 3 2 1 0
// expect matrix: 1*64
!x = memref<8xi32, #spirv.storage_class<PhysicalStorageBuffer>>
!picture = memref<8xi32, #spirv.storage_class<Image>>
!c = !gpu.mma_matrix<8x8xf32, "COp">
gpu.module @kernels {
  gpu.func @main(%x: !x, %picture: !picture, %matrix: memref<8x8xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.thread_id x
    %own = memref.load %x[%i] : !x
    memref.store %own, %picture[%i] : !picture
    gpu.barrier
    %other = affine.load %picture[7 - symbol(%i)] : !picture
    memref.store %other, %x[%i] : !x
    %c0 = arith.constant 0 : index
    %one = arith.constant 1.0 : f32
    %ones = gpu.subgroup_mma_constant_matrix %one : !c
    gpu.subgroup_mma_store_matrix %ones, %matrix[%c0, %c0] {leadDimension = 8 : index} : !c, memref<8x8xf32>
    gpu.return
  }
}
