// A kernel whose shuffles are 32 wide has subgroups of 32, whatever the device has. Each row is one operation.
//
// classes: + latest full-8 extended extended-8
// buffer m i32: -1*576
// expect m[0]: 16..32 0..16 48..64 32..48
// expect m[64]: 3*32 35*32
// expect m[128]: 1..32 0 33..64 32
// expect m[192]: 496*32 1520*32
// expect m[256]: 0..32 0..32
// expect m[320]: 0*32 1*32
// expect m[384]: 32*64
// expect m[448]: 2*64
// expect m[512]: 0*32 32*32
gpu.module @kernels {
  gpu.func @main(%m: memref<9x64xi32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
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
    %width = arith.constant 32 : i32
    %half = arith.constant 16 : i32
    %three = arith.constant 3 : i32
    %xor, %xor_valid = gpu.shuffle xor %x, %half, %width : i32
    %picked, %picked_valid = gpu.shuffle idx %x, %three, %width : i32
    %turned, %turned_valid = gpu.rotate %x, 1, 32 : i32
    %first = gpu.subgroup_broadcast %x, first_active_lane : i32
    memref.store %xor, %m[%c0, %t] : memref<9x64xi32>
    memref.store %picked, %m[%c1, %t] : memref<9x64xi32>
    memref.store %turned, %m[%c2, %t] : memref<9x64xi32>
    memref.store %sum, %m[%c3, %t] : memref<9x64xi32>
    memref.store %lane, %m[%c4, %t] : memref<9x64xi32>
    memref.store %group, %m[%c5, %t] : memref<9x64xi32>
    memref.store %size, %m[%c6, %t] : memref<9x64xi32>
    memref.store %groups, %m[%c7, %t] : memref<9x64xi32>
    memref.store %first, %m[%c8, %t] : memref<9x64xi32>
    gpu.return
  }
}
