// Promises of alignment change how memory is accessed, never the result.
//
// push: index 8
// buffer m i8: 0..16
// buffer h f16: 0..8
// expect m: 0 1 4 9 16 25 36 49 8 1 2 3 5 6 7 15
// expect h: -0 -1 2 3 -4 -5 6 7
gpu.module @kernels {
  gpu.func @main(%m: memref<16xi8>, %h: memref<?xf16>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.thread_id x
    %aligned = memref.assume_alignment %m, 16 : memref<16xi8>
    %at = affine.apply affine_map<(i) -> (i * 4)>(%i)
    %quad = vector.load %aligned[%at] : memref<16xi8>, vector<4xi8>
    %square = arith.muli %quad, %quad : vector<4xi8>
    vector.store %square, %aligned[%at] : memref<16xi8>, vector<4xi8>
    // The buffer is aligned, but this access is not.
    %odd = affine.apply affine_map<(i) -> (i * 3 + 9)>(%i)
    %three = vector.extract_strided_slice %quad {offsets = [1], sizes = [3], strides = [1]}
        : vector<4xi8> to vector<3xi8>
    vector.store %three, %aligned[%odd] : memref<16xi8>, vector<3xi8>
    %pair = vector.load %h[%at] {alignment = 4} : memref<?xf16>, vector<2xf16>
    %negated = arith.negf %pair : vector<2xf16>
    vector.store %negated, %h[%at] {alignment = 4} : memref<?xf16>, vector<2xf16>
    gpu.return
  }
}
