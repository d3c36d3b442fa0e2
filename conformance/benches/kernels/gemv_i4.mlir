// Signed 4-bit weights in blocks of eight with an f16 scale each, times an f16 vector.
gpu.module @kernels {
  gpu.func @main(%weights: memref<2048x128x8xi4>, %scales: memref<2048x128xf16>, %x: memref<128x8xf16>,
                 %y: memref<2048xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %zero = arith.constant 0.0 : f32
    %row = gpu.global_id x
    %total = scf.for %block = %c0 to %c128 step %c1 iter_args(%sum = %zero) -> f32 {
      %packed = vector.load %weights[%row, %block, %c0] : memref<2048x128x8xi4>, vector<8xi4>
      %halves = vector.load %x[%block, %c0] : memref<128x8xf16>, vector<8xf16>
      %scale = memref.load %scales[%row, %block] : memref<2048x128xf16>
      %w = arith.sitofp %packed : vector<8xi4> to vector<8xf32>
      %v = arith.extf %halves : vector<8xf16> to vector<8xf32>
      %s = arith.extf %scale : f16 to f32
      %products = arith.mulf %w, %v : vector<8xf32>
      %dot = vector.reduction <add>, %products : vector<8xf32> into f32
      %next = math.fma %dot, %s, %sum : f32
      scf.yield %next : f32
    }
    memref.store %total, %y[%row] : memref<2048xf32>
    gpu.return
  }
}
