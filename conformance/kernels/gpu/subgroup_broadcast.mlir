// One lane's value for all.
//
// classes: + latest
// buffer n_in i32: 7 -3 13 5
// buffer out_i32 i32: 7*8
gpu.module @kernels {
  gpu.func @main(%n_in: memref<4xi32>, %out_i32: memref<8xi32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c2_i32 = arith.constant 2 : i32
    %i = gpu.global_id x
    %n = affine.load %n_in[%i] : memref<4xi32>
    %subgroup_broadcast = gpu.subgroup_broadcast %n, first_active_lane : i32
    affine.store %subgroup_broadcast, %out_i32[%i] : memref<8xi32>
    // expect out_i32[0]: 7*4
    %subgroup_broadcast_1 = gpu.subgroup_broadcast %n, specific_lane %c2_i32 : i32
    affine.store %subgroup_broadcast_1, %out_i32[%i + 4] : memref<8xi32>
    // expect out_i32[4]: 13*4
    gpu.return
  }
}
