// A `vector<NxT>` in memory is N dense values, whatever N is.
//
// push: index 3
// buffer triples f32: 0..9
// buffer bytes i8: 0..12
// buffer halves f16: 0..9
// buffer tiles i16: 0..18
// expect triples: 0 1 2 -3 -4 -5 -6 -7 -8
// expect bytes: 0 1 2 3 7 6 5 4 11 10 9 8
// expect halves: 0 1 2 6 8 10 12 14 16
// expect tiles: 0..6 36 49 64 81 100 121 144 169 196 225 256 289
gpu.module @kernels {
  gpu.func @main(%triples: memref<3xvector<3xf32>>, %bytes: memref<?xvector<4xi8>>, %halves: memref<3xvector<3xf16>>,
                 %tiles: memref<3xvector<2x3xi16>>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c1 = arith.constant 1 : index
    %id = gpu.thread_id x
    %i = arith.addi %id, %c1 : index
    %triple = memref.load %triples[%i] : memref<3xvector<3xf32>>
    %negated = arith.negf %triple : vector<3xf32>
    memref.store %negated, %triples[%i] : memref<3xvector<3xf32>>
    %quad = memref.load %bytes[%i] : memref<?xvector<4xi8>>
    %reversed = vector.shuffle %quad, %quad [3, 2, 1, 0] : vector<4xi8>, vector<4xi8>
    memref.store %reversed, %bytes[%i] : memref<?xvector<4xi8>>
    %half = memref.load %halves[%i] : memref<3xvector<3xf16>>
    %doubled = arith.addf %half, %half : vector<3xf16>
    memref.store %doubled, %halves[%i] : memref<3xvector<3xf16>>
    %tile = memref.load %tiles[%i] : memref<3xvector<2x3xi16>>
    %squared = arith.muli %tile, %tile : vector<2x3xi16>
    memref.store %squared, %tiles[%i] : memref<3xvector<2x3xi16>>
    gpu.return
  }
}
