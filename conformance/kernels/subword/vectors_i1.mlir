// Vectors of i1 that start and end anywhere in a word, beside those of other invocations.
//
// push: index 24 24
// buffer source i1: 0 0 1 0 1 0 1 1 0 0 1 1 0 1 1 0*4 1 1 1 0 0
// buffer sink i1: 1*24
// expect sink: 1 1 0 1 1 0 0 0 1 1 0 0 1 1 0 0 1 0 1 0 1*4
gpu.module @kernels {
  gpu.func @main(%source: memref<?xi1>, %sink: memref<?xi1>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %from = affine.apply affine_map<(i) -> (i * 3 + 2)>(%i)
    %to = affine.apply affine_map<(i) -> (16 - i * 5)>(%i)
    %five = vector.load %source[%from] : memref<?xi1>, vector<5xi1>
    vector.store %five, %sink[%to] : memref<?xi1>, vector<5xi1>
    gpu.return
  }
}
