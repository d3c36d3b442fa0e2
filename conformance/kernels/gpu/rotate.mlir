// Rotation within a subgroup of 8, by shuffles or through memory where the target has no instruction for it.
//
// classes: + latest full-8 extended extended-8
// buffer m i16: 10..18
// expect m: 13 14 15 16 17 10 11 12
gpu.module @kernels {
  gpu.func @main(%m: memref<8xi16>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.thread_id x
    %own = memref.load %m[%i] : memref<8xi16>
    %other, %valid = gpu.rotate %own, 3, 8 : i16
    %kept = arith.select %valid, %other, %own : i16
    memref.store %kept, %m[%i] : memref<8xi16>
    gpu.return
  }
}
