// A case that no `index` of 32 bits can equal is never taken.
//
// buffer m i64: 1 0*5
// expect m[1]: 2
gpu.module @kernels {
  gpu.func @main(%m: memref<6xi64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %x = affine.load %m[0] : memref<6xi64>
    %i = arith.index_cast %x : i64 to index
    %chosen = scf.index_switch %i -> index
    case 4294967297 {
      scf.yield %c1 : index
    }
    default {
      scf.yield %c2 : index
    }
    %out1 = arith.index_cast %chosen : index to i64
    affine.store %out1, %m[1] : memref<6xi64>
    gpu.return
  }
}
