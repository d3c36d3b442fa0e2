// What Vulkan asks of a matrix's address and of its workgroup, and the ways to show that an address is aligned.
//
// classes: extended-8
// push: index 4
// buffer out f32: 0*96
//
// case: unknown_address
// flags: --entry anywhere
// error: not known to be aligned
//
// case: unaligned_address
// flags: --entry anywhere --bind 1=2
// error: address is not aligned: Vulkan needs it to be a multiple of 16 bytes, or 4 scalars
//
// case: multiple
// flags: --entry multiple
// expect out[16]: 1*64
//
// case: assumed
// flags: --entry assumed
// expect out[4]: 1*64
//
// case: unaligned_rows
// flags: --entry odd_rows
// error: `leadDimension` is not aligned
//
// case: partial_subgroups
// flags: --entry multiple --workgroup-size 4,2,1
// error: a multiple of the subgroup size, 8, but it is 4
//
// case: partial_promised_subgroups
// classes: extended
// flags: --entry multiple --subgroup-size 16
// error: a multiple of the subgroup size, 16, but it is 8
!c = !gpu.mma_matrix<8x8xf32, "COp">
!tile = memref<64xf32, strided<[1], offset: ?>>
gpu.module @kernels {
  gpu.func @anywhere(%out: memref<96xf32>, %at: index) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %ones = gpu.subgroup_mma_constant_matrix %one : !c
    gpu.subgroup_mma_store_matrix %ones, %out[%at] {leadDimension = 8 : index} : !c, memref<96xf32>
    gpu.return
  }
  gpu.func @multiple(%out: memref<96xf32>, %at: index) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c4 = arith.constant 4 : index
    %start = arith.muli %at, %c4 : index
    %one = arith.constant 1.0 : f32
    %ones = gpu.subgroup_mma_constant_matrix %one : !c
    gpu.subgroup_mma_store_matrix %ones, %out[%start] {leadDimension = 8 : index} : !c, memref<96xf32>
    gpu.return
  }
  gpu.func @assumed(%out: memref<96xf32>, %at: index) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %tile = memref.subview %out[%at] [64] [1] : memref<96xf32> to !tile
    %aligned = memref.assume_alignment %tile, 16 : !tile
    %one = arith.constant 1.0 : f32
    %ones = gpu.subgroup_mma_constant_matrix %one : !c
    gpu.subgroup_mma_store_matrix %ones, %aligned[%c0] {leadDimension = 8 : index} : !c, !tile
    gpu.return
  }
  gpu.func @odd_rows(%out: memref<96xf32>, %at: index) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1.0 : f32
    %ones = gpu.subgroup_mma_constant_matrix %one : !c
    gpu.subgroup_mma_store_matrix %ones, %out[%c0] {leadDimension = 9 : index} : !c, memref<96xf32>
    gpu.return
  }
}
