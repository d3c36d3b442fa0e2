// Views that start inside a word, at a constant and at a run-time offset.
//
// push: index 3
// buffer bytes i8: 1..33
// buffer words i32 at 2: 0 0 0
// buffer long i64: 0
// expect words: 100992003 117835012 185207048
// expect long: 795458214266537220
// expect bytes[19]: 0 0 -64 63
// expect bytes[25]: 0 62
gpu.module @kernels {
  gpu.func @main(%bytes: memref<32xi8>, %shift: index, %words: memref<3xi32>, %long: memref<1xi64>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c25 = arith.constant 25 : index
    %fixed = memref.view %bytes[%c2][] : memref<32xi8> to memref<2xi32>
    %first = memref.load %fixed[%c0] {alignment = 1} : memref<2xi32>
    affine.store %first, %words[0] : memref<3xi32>
    %moved = memref.view %bytes[%shift][] : memref<32xi8> to memref<2xi32>
    %pair = vector.load %moved[%c0] {alignment = 1} : memref<2xi32>, vector<2xi32>
    vector.store %pair, %words[%c1] : memref<3xi32>, vector<2xi32>
    %longs = memref.view %bytes[%shift][] : memref<32xi8> to memref<1xi64>
    memref.copy %longs, %long : memref<1xi64> to memref<1xi64>
    %floats = memref.view %bytes[%shift][] : memref<32xi8> to memref<6xf32>
    %float = arith.constant 1.5 : f32
    memref.store %float, %floats[%c4] {alignment = 1} : memref<6xf32>
    %halves = memref.view %bytes[%c25][] : memref<32xi8> to memref<1xf16>
    %half = arith.constant 1.5 : f16
    memref.store %half, %halves[%c0] {alignment = 1} : memref<1xf16>
    gpu.return
  }
}
