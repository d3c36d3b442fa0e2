// Marks the samples that are both valid and loud, and writes their signs.
//
// groups: 5
// push: index 37 37 37, f16 1.25
// buffer samples f16: 1.25 2 -2.5 0 -2.75 0.5 -2.5 -0.5 -1.25 0 2 2.75 0.5 -1 1.25 1.25 -1.25 1.25 0.5 -0.25 -0.75
// buffer +: -2.75 -1.5 0.75 -3 2.25 -2.5 -2.25 1 -0.5 0.25 -2.25 2.25 1.75 -0.75 1.5 -2.75
// buffer mask i1: 0 0 0 1 0*7 1 1 0 1 0 1 1 0 0 0 1 1 0 0 1 0 1 1 1 0*4 1 0 0
// buffer signs f16: 9*37
// expect mask: 0*11 1 0*9 1 1 0 0 1 0 1 0*9
// expect signs: 0*11 1 0*9 -1 -1 0 0 1 0 -1 0*9
gpu.module @kernels {
  gpu.func @main(%samples: memref<?xf16>, %mask: memref<?xi1>, %signs: memref<?xf16>, %threshold: f16)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.global_id x
    %count = memref.dim %samples, %c0 : memref<?xf16>
    %inside = arith.cmpi ult, %i, %count : index
    scf.if %inside {
      %sample = vector.load %samples[%i] : memref<?xf16>, vector<1xf16>
      %valid = vector.load %mask[%i] : memref<?xi1>, vector<1xi1>
      %level = math.absf %sample : vector<1xf16>
      %limit = vector.broadcast %threshold : f16 to vector<1xf16>
      %quiet = arith.cmpf ole, %level, %limit : vector<1xf16>
      %keep = arith.cmpi ugt, %valid, %quiet : vector<1xi1>
      vector.store %keep, %mask[%i] : memref<?xi1>, vector<1xi1>
      %unit = arith.uitofp %keep : vector<1xi1> to vector<1xf16>
      %sign = math.copysign %unit, %sample : vector<1xf16>
      vector.store %sign, %signs[%i] : memref<?xf16>, vector<1xf16>
    }
    gpu.return
  }
}
