// Transfers whose rows are aligned: transposed, with rows that are wholly in or out of bounds, and with a row that ends
// inside the vector.
//
// push: index 6, index 6
// buffer table i32: 0..8
// buffer x i16: 1..7
// buffer y i32: 9*16
// buffer z i16: 9*6
// expect y: 0 4 1 5 2 6 3 7 4 5 6 7 -1 -1 -1 -1
// expect z: 4 3 2 1 -1 -1
gpu.module @kernels {
  gpu.func @main(%table: memref<2x4xi32>, %x: memref<?xi16>, %y: memref<8x2xi32>, %z: memref<?xi16>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %none = arith.constant -1 : i32
    %short_none = arith.constant -1 : i16
    %i = gpu.thread_id x
    %start = arith.muli %i, %c4 : index
    %is_first = arith.cmpi eq, %i, %c0 : index
    scf.if %is_first {
      %columns = vector.transfer_read %table[%c0, %c0], %none {in_bounds = [true, true], permutation_map = affine_map<(r, c) -> (c, r)>} : memref<2x4xi32>, vector<4x2xi32>
      vector.transfer_write %columns, %y[%c0, %c0] {in_bounds = [true, true]} : vector<4x2xi32>, memref<8x2xi32>
    }
    %row = vector.transfer_read %table[%c1, %start], %none : memref<2x4xi32>, vector<4xi32>
    %square = vector.shape_cast %row : vector<4xi32> to vector<2x2xi32>
    %below = affine.apply affine_map<(i) -> (4 + 2 * i)>(%i)
    vector.store %square, %y[%below, %c0] : memref<8x2xi32>, vector<2x2xi32>

    %some = vector.transfer_read %x[%start], %short_none : memref<?xi16>, vector<4xi16>
    %reversed = vector.shuffle %some, %some [3, 2, 1, 0] : vector<4xi16>, vector<4xi16>
    vector.transfer_write %reversed, %z[%start] : vector<4xi16>, memref<?xi16>
    gpu.return
  }
}
