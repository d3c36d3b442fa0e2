// Constants that do not fit an `index` of 32 bits, where the result does.
//
// buffer m i64: 5 0*5
// expect m: 5 5 5 1 4294967301 4
gpu.module @kernels {
  gpu.func @main(%m: memref<6xi64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c4294967294 = arith.constant 4294967294 : index
    %c4294967301 = arith.constant 4294967301 : index
    %x = affine.load %m[0] : memref<6xi64>
    %i = arith.index_cast %x : i64 to index
    %greatest = arith.constant 9223372036854775807 : index
    %least = index.constant -9223372036854775808
    %min = arith.minsi %i, %greatest : index
    %out1 = arith.index_cast %min : index to i64
    affine.store %out1, %m[1] : memref<6xi64>
    %max = index.maxs %least, %i
    %out2 = arith.index_cast %max : index to i64
    affine.store %out2, %m[2] : memref<6xi64>
    %less = arith.cmpi slt, %i, %c4294967301 : index
    %flag = arith.extui %less : i1 to i64
    affine.store %flag, %m[3] : memref<6xi64>
    %out4 = arith.index_cast %c4294967301 : index to i64
    affine.store %out4, %m[4] : memref<6xi64>
    %masked = arith.andi %i, %c4294967294 : index
    %out5 = arith.index_cast %masked : index to i64
    affine.store %out5, %m[5] : memref<6xi64>
    gpu.return
  }
}
