// Vectors of i64 that start and end anywhere in a word, beside those of other invocations.
//
// push: index 24 24
// buffer source i64: 441773787535 755592668875 488806307363 793222634348 73995911770 827540122510 1094315149412
// buffer +: 544864580052 295679387113 713480445857 173038647576 98167138263 661441316222 126665147380 261698868065
// buffer +: 1008015174634 36778160472 603679709397 228608410114 525915288846 336647108978 1013809267199 1003626713240
// buffer +: 881666457793
// buffer sink i64: 1*24
// expect sink: 1 98167138263 661441316222 126665147380 261698868065 1008015174634 295679387113 713480445857
// expect +: 173038647576 98167138263 661441316222 827540122510 1094315149412 544864580052 295679387113 713480445857
// expect +: 488806307363 793222634348 73995911770 827540122510 1094315149412 1 1 1
gpu.module @kernels {
  gpu.func @main(%source: memref<?xi64>, %sink: memref<?xi64>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %from = affine.apply affine_map<(i) -> (i * 3 + 2)>(%i)
    %to = affine.apply affine_map<(i) -> (16 - i * 5)>(%i)
    %five = vector.load %source[%from] : memref<?xi64>, vector<5xi64>
    vector.store %five, %sink[%to] : memref<?xi64>, vector<5xi64>
    gpu.return
  }
}
