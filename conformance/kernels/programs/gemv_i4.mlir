// Signed 4-bit weights in blocks of eight with an f16 scale each, times an f16 vector.
//
// buffer weights i4: -4 0 5 3 -1 -7 4 7 -8 2 -3 6 -5 4 7 1 -2 3 0 -5 2 -2 -7 7 2 0 3 -5 -2 3 -4 2 0 -1 -4 -2 -1 -1 0 5
// buffer +: 5 6 -1 -3 4 3 -2 -3 0 4 -6 -7 -5 5 4 2 -5 -1 -4 -7 1 3 -4 3 6 -7 -1 3 -3 -7 -1 0 -8 6 -7 -8 -1 -8 -2 -2 0 1
// buffer +: -7 1 1 -3 -5 5 -8 -6 -2 2 -1 -6 1 -3
// buffer scales f16: 0.375 0.5625 0.4375 0.75 0.5 0.9375 0.5625 0.5625 0.6875 0.25 0.3125 0.0625
// buffer x f16: 2 1 1.5 -2.5 -0.25 1.5 -1 1.5 0.75 2.5 1.5 1.25 0.75 -1.25 -3 -1.75 1.25 -0.25 -0.5 1 -1 -2.75 -1.5 -2
// buffer y f32: 0*4
// expect y: -24.609375 14.1875 26.78125 -1.03125
gpu.module @kernels {
  gpu.func @main(%weights: memref<4x3x8xi4>, %scales: memref<4x3xf16>, %x: memref<3x8xf16>, %y: memref<4xf32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c0_f32 = arith.constant 0.0 : f32
    %row = gpu.global_id x
    %total = scf.for %block = %c0 to %c3 step %c1 iter_args(%sum = %c0_f32) -> f32 {
      %packed = vector.load %weights[%row, %block, %c0] : memref<4x3x8xi4>, vector<8xi4>
      %halves = vector.load %x[%block, %c0] : memref<3x8xf16>, vector<8xf16>
      %scale = memref.load %scales[%row, %block] : memref<4x3xf16>
      %w = arith.sitofp %packed : vector<8xi4> to vector<8xf32>
      %v = arith.extf %halves : vector<8xf16> to vector<8xf32>
      %s = arith.extf %scale : f16 to f32
      %products = arith.mulf %w, %v : vector<8xf32>
      %dot = vector.reduction <add>, %products : vector<8xf32> into f32
      %next = math.fma %dot, %s, %sum : f32
      scf.yield %next : f32
    }
    memref.store %total, %y[%row] : memref<4xf32>
    gpu.return
  }
}
