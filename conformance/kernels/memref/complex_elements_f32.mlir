// A complex number in memory is its real part, then its imaginary part.
//
// push: index 3
// buffer m f32: 1 2 3 -4 5 6
// expect m: -3 4 -7 -24 5 6
gpu.module @kernels {
  gpu.func @main(%m: memref<?xcomplex<f32>>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.thread_id x
    %z = memref.load %m[%i] : memref<?xcomplex<f32>>
    %square = complex.mul %z, %z : complex<f32>
    memref.store %square, %m[%i] : memref<?xcomplex<f32>>
    gpu.return
  }
}
