// Vectors of i4 that start and end anywhere in a word, beside those of other invocations.
//
// push: index 24 24
// buffer source i4: -3 1 -1 -5 -4 -3 -4 -1 1 -4 -7 1 7 7 -8 7 2 -5 5 1 2 4 2 -7
// buffer sink i4: 1*24
// expect sink: 1 1 7 7 -8 7 1 -4 -7 1 7 -3 -4 -1 1 -4 -1 -5 -4 -3 -4 1 1 1
gpu.module @kernels {
  gpu.func @main(%source: memref<?xi4>, %sink: memref<?xi4>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %from = affine.apply affine_map<(i) -> (i * 3 + 2)>(%i)
    %to = affine.apply affine_map<(i) -> (16 - i * 5)>(%i)
    %five = vector.load %source[%from] : memref<?xi4>, vector<5xi4>
    vector.store %five, %sink[%to] : memref<?xi4>, vector<5xi4>
    gpu.return
  }
}
