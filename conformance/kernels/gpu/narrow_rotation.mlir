// A rotation that is narrower than the subgroup turns only its first lanes.
//
// classes: + latest full-8 extended extended-8
// buffer m i32: -1*8
// expect m: 1 2 3 0 -1*4
gpu.module @kernels {
  gpu.func @main(%m: memref<8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %width = arith.constant 8 : i32
    %one = arith.constant 1 : i32
    %other, %is_there = gpu.shuffle xor %x, %one, %width : i32
    %turned, %valid = gpu.rotate %x, 1, 4 : i32
    scf.if %valid {
      memref.store %turned, %m[%t] : memref<8xi32>
    }
    gpu.return
  }
}
