// Vectors of f16 that start and end anywhere in a word, beside those of other invocations.
//
// push: index 24 24
// buffer source f16: 7 35 49 59 5 19 33 7 26 35 49 29 18 19 43 49 39 17 47 54 14 50 61 36
// buffer sink f16: 1*24
// expect sink: 1 29 18 19 43 49 26 35 49 29 18 19 33 7 26 35 49 59 5 19 33 1 1 1
gpu.module @kernels {
  gpu.func @main(%source: memref<?xf16>, %sink: memref<?xf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %from = affine.apply affine_map<(i) -> (i * 3 + 2)>(%i)
    %to = affine.apply affine_map<(i) -> (16 - i * 5)>(%i)
    %five = vector.load %source[%from] : memref<?xf16>, vector<5xf16>
    vector.store %five, %sink[%to] : memref<?xf16>, vector<5xf16>
    gpu.return
  }
}
