// Every id and size, in three dimensions.
//
// groups: 2 1 3
// buffer ids index: 0*72
// expect ids: 14708896 14708897 14708900 14708901 14709152 14709153 14709156 14709157 14709408 14709409 14709412
// expect +: 14709413 14774432 14774433 14774436 14774437 14774688 14774689 14774692 14774693 14774944 14774945 14774948
// expect +: 14774949 14971040 14971041 14971044 14971045 14971296 14971297 14971300 14971301 14971552 14971553 14971556
// expect +: 14971557 15036576 15036577 15036580 15036581 15036832 15036833 15036836 15036837 15037088 15037089 15037092
// expect +: 15037093 15233184 15233185 15233188 15233189 15233440 15233441 15233444 15233445 15233696 15233697 15233700
// expect +: 15233701 15298720 15298721 15298724 15298725 15298976 15298977 15298980 15298981 15299232 15299233 15299236
// expect +: 15299237
gpu.module @kernels {
  gpu.func @main(%ids: memref<6x3x4xindex>)
      kernel attributes {known_block_size = array<i32: 2, 3, 2>} {
    %global_x = gpu.global_id x
    %thread_x = gpu.thread_id x
    %block_x = gpu.block_id x
    %size_x = gpu.block_dim x
    %grid_x = gpu.grid_dim x
    %digits_x = affine.linearize_index [%grid_x, %size_x, %block_x, %thread_x] by (4, 4, 4) : index
    %global_y = gpu.global_id y
    %thread_y = gpu.thread_id y
    %block_y = gpu.block_id y
    %size_y = gpu.block_dim y
    %grid_y = gpu.grid_dim y
    %digits_y = affine.linearize_index [%grid_y, %size_y, %block_y, %thread_y] by (4, 4, 4) : index
    %global_z = gpu.global_id z
    %thread_z = gpu.thread_id z
    %block_z = gpu.block_id z
    %size_z = gpu.block_dim z
    %grid_z = gpu.grid_dim z
    %digits_z = affine.linearize_index [%grid_z, %size_z, %block_z, %thread_z] by (4, 4, 4) : index
    %digits = affine.linearize_index [%digits_z, %digits_y, %digits_x] by (256, 256) : index
    memref.store %digits, %ids[%global_z, %global_y, %global_x] : memref<6x3x4xindex>
    gpu.return
  }
}
