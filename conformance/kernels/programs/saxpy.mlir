// y = a * x + y, in a grid-stride loop.
//
// groups: 2
// push: index 19 19, f32 -2.5
// buffer x f32: 1.25 4.375 -1 -2.875 -3.125 -4.75 1.25 -1.125 4.875 4 -0.25 4.25 4.5 0.625 -4.75 2.625 -2.25 -2.375
// buffer +: -0.125 2.75
// buffer y f32: 0..20
// expect y: -3.125 -9.9375 4.5 10.1875 11.8125 16.875 2.875 9.8125 -4.1875 -1 10.625 0.375 0.75 11.4375 25.875 8.4375
// expect +: 21.625 22.9375 18.3125 19
gpu.module @kernels {
  gpu.func @main(%x: memref<?xf32>, %y: memref<?xf32>, %a: f32)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %n = memref.dim %x, %c0 : memref<?xf32>
    %first = gpu.global_id x
    %size = gpu.block_dim x
    %groups = gpu.grid_dim x
    %stride = arith.muli %size, %groups : index
    scf.for %i = %first to %n step %stride {
      %xi = memref.load %x[%i] : memref<?xf32>
      %yi = memref.load %y[%i] : memref<?xf32>
      %updated = math.fma %a, %xi, %yi : f32
      memref.store %updated, %y[%i] : memref<?xf32>
    }
    gpu.return
  }
}
