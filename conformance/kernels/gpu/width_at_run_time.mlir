// A width that comes with the launch may pass the device's.
//
// classes: + latest full-8 extended extended-8
// push: i32 16
// buffer m i32: -1*16
// expect m: 8..16 0..8
gpu.module @kernels {
  gpu.func @main(%m: memref<16xi32>, %width: i32) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %eight = arith.constant 8 : i32
    %other, %valid = gpu.shuffle xor %x, %eight, %width : i32
    memref.store %other, %m[%t] : memref<16xi32>
    gpu.return
  }
}
