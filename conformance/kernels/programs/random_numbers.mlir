// A 64-bit linear congruential generator, whose high bits become floats in [0, 1).
//
// buffer states i64: 1 -1 81985529216486895
// buffer samples f32: 9*12
// expect states: 7062582979898595269 7739682275686472611 -2156492117880428397
// expect samples: 0.42320913 0.5094074 0.64835936 0.38286334 0.7332081 0.69399005 0.5622872 0.41956902 0.17534143
// expect +: 0.7894419 0.5236713 0.8830963
gpu.module @kernels {
  gpu.func @main(%states: memref<3xi64>, %samples: memref<3x4xf32>)
      kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c40_i64 = arith.constant 40 : i64
    %c1442695040888963407_i64 = arith.constant 1442695040888963407 : i64
    %c6364136223846793005_i64 = arith.constant 6364136223846793005 : i64
    %i = gpu.global_id x
    %seed = memref.load %states[%i] : memref<3xi64>
    %unit = arith.constant 0x33800000 : f32
    %last = scf.for %k = %c0 to %c4 step %c1 iter_args(%state = %seed) -> i64 {
      %product = arith.muli %state, %c6364136223846793005_i64 : i64
      %next = arith.addi %product, %c1442695040888963407_i64 : i64
      %high = arith.shrui %next, %c40_i64 : i64
      %whole = arith.uitofp %high : i64 to f32
      %sample = arith.mulf %whole, %unit : f32
      memref.store %sample, %samples[%i, %k] : memref<3x4xf32>
      scf.yield %next : i64
    }
    memref.store %last, %states[%i] : memref<3xi64>
    gpu.return
  }
}
