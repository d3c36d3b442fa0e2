// No software driver has `OpFmaKHR`, so that form is only validated.
//
// classes: + fused
// buffer x f32: 1 2 3 4
// buffer h f16: 3
// expect x: 2 6 12 20
// expect h: 12
gpu.module @kernels {
  gpu.func @main(%x: memref<4xf32>, %h: memref<f16>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %v = vector.load %x[%c0] : memref<4xf32>, vector<4xf32>
    %r = vector.fma %v, %v, %v : vector<4xf32>
    vector.store %r, %x[%c0] : memref<4xf32>, vector<4xf32>
    %half = memref.load %h[] : memref<f16>
    %s = math.fma %half, %half, %half : f16
    memref.store %s, %h[] : memref<f16>
    gpu.return
  }
}
