// Marks the samples that are both valid and loud, and writes their signs.
gpu.module @kernels {
  gpu.func @main(%samples: memref<1048576xf16>, %valid: memref<1048576xi1>, %kept: memref<1048576xi1>,
                 %signs: memref<1048576xf16>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %threshold = arith.constant 1.25 : f16
    %i = gpu.global_id x
    %sample = memref.load %samples[%i] : memref<1048576xf16>
    %is_valid = memref.load %valid[%i] : memref<1048576xi1>
    %level = math.absf %sample : f16
    %is_loud = arith.cmpf ogt, %level, %threshold : f16
    %keep = arith.andi %is_valid, %is_loud : i1
    memref.store %keep, %kept[%i] : memref<1048576xi1>
    %unit = arith.uitofp %keep : i1 to f16
    %sign = math.copysign %unit, %sample : f16
    memref.store %sign, %signs[%i] : memref<1048576xf16>
    gpu.return
  }
}
