// Workgroup memory whose words are vectors: written four floats at a time and one at a time, and read across them.
// The halves are written in whole words, and read one by one.
//
// buffer x f32: 0..16
// buffer h f16: 1..33
// buffer y f32: 0*16
// buffer g f16: 0*4
// expect y: 4 4 6 7 8 9 8 11 12 13 14 12 0 1 2 3
// expect g: 9 20 31 2
gpu.module @kernels {
  gpu.func @main(%x: memref<16xf32>, %h: memref<4x8xf16>, %y: memref<16xf32>, %g: memref<4xf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %start = affine.apply affine_map<(i) -> (4 * i)>(%i)
    %next = affine.apply affine_map<(i) -> ((i + 1) mod 4)>(%i)
    %floats = memref.alloc() : memref<4x4xf32, 3>
    %halves = memref.alloc() : memref<4x8xf16, 3>
    %row = vector.load %x[%start] : memref<16xf32>, vector<4xf32>
    vector.store %row, %floats[%i, %c0] : memref<4x4xf32, 3>, vector<4xf32>
    %head = vector.extract %row[0] : f32 from vector<4xf32>
    memref.store %head, %floats[%i, %i] : memref<4x4xf32, 3>
    %eight = vector.load %h[%i, %c0] : memref<4x8xf16>, vector<8xf16>
    vector.store %eight, %halves[%i, %c0] : memref<4x8xf16, 3>, vector<8xf16>
    gpu.barrier
    %other = vector.load %floats[%next, %c0] : memref<4x4xf32, 3>, vector<4xf32>
    vector.store %other, %y[%start] : memref<16xf32>, vector<4xf32>
    %column = affine.apply affine_map<(i) -> (3 * i mod 8)>(%i)
    %half = memref.load %halves[%next, %column] : memref<4x8xf16, 3>
    memref.store %half, %g[%i] : memref<4xf16>
    gpu.return
  }
}
