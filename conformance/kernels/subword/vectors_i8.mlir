// Vectors of i8 that start and end anywhere in a word, beside those of other invocations.
//
// push: index 24 24
// buffer source i8: -43 38 105 63 65 109 69 94 -58 26 -87 121 121 1 -65 -110 85 112 82 6 -52 -7 -37 -118
// buffer sink i8: 1*24
// expect sink: 1 121 121 1 -65 -110 -58 26 -87 121 121 109 69 94 -58 26 105 63 65 109 69 1 1 1
gpu.module @kernels {
  gpu.func @main(%source: memref<?xi8>, %sink: memref<?xi8>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %from = affine.apply affine_map<(i) -> (i * 3 + 2)>(%i)
    %to = affine.apply affine_map<(i) -> (16 - i * 5)>(%i)
    %five = vector.load %source[%from] : memref<?xi8>, vector<5xi8>
    vector.store %five, %sink[%to] : memref<?xi8>, vector<5xi8>
    gpu.return
  }
}
