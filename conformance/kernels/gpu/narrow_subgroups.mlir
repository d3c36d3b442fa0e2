// A kernel whose shuffles are 4 wide has subgroups of 4, whatever the device has. Each row is one operation.
//
// classes: + latest full-8 extended extended-8
// buffer m i32: -1*144
// expect m[0]: 2..4 0..2 6..8 4..6 10..12 8..10 14..16 12..14
// expect m[16]: 3*4 7*4 11*4 15*4
// expect m[32]: 1..4 0 5..8 4 9..12 8 13..16 12
// expect m[48]: 6*4 22*4 38*4 54*4
// expect m[64]: 0..4 0..4 0..4 0..4
// expect m[80]: 0*4 1*4 2*4 3*4
// expect m[96]: 4*16
// expect m[112]: 4*16
// expect m[128]: 0*4 4*4 8*4 12*4
gpu.module @kernels {
  gpu.func @main(%m: memref<9x16xi32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c8 = arith.constant 8 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %lane_index = gpu.lane_id
    %lane = arith.index_cast %lane_index : index to i32
    %group_index = gpu.subgroup_id : index
    %group = arith.index_cast %group_index : index to i32
    %size_index = gpu.subgroup_size : index
    %size = arith.index_cast %size_index : index to i32
    %groups_index = gpu.num_subgroups : index
    %groups = arith.index_cast %groups_index : index to i32
    %sum = gpu.subgroup_reduce add %x : (i32) -> i32
    %width = arith.constant 4 : i32
    %half = arith.constant 2 : i32
    %three = arith.constant 3 : i32
    %xor, %xor_valid = gpu.shuffle xor %x, %half, %width : i32
    %picked, %picked_valid = gpu.shuffle idx %x, %three, %width : i32
    %turned, %turned_valid = gpu.rotate %x, 1, 4 : i32
    %first = gpu.subgroup_broadcast %x, first_active_lane : i32
    memref.store %xor, %m[%c0, %t] : memref<9x16xi32>
    memref.store %picked, %m[%c1, %t] : memref<9x16xi32>
    memref.store %turned, %m[%c2, %t] : memref<9x16xi32>
    memref.store %sum, %m[%c3, %t] : memref<9x16xi32>
    memref.store %lane, %m[%c4, %t] : memref<9x16xi32>
    memref.store %group, %m[%c5, %t] : memref<9x16xi32>
    memref.store %size, %m[%c6, %t] : memref<9x16xi32>
    memref.store %groups, %m[%c7, %t] : memref<9x16xi32>
    memref.store %first, %m[%c8, %t] : memref<9x16xi32>
    gpu.return
  }
}
