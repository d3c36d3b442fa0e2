// Poison does no harm where it is overwritten or not chosen.
//
// buffer x_in i8: 5
// buffer yes_in i1: 1
// buffer out_i8 i8: 7 7 7
gpu.module @kernels {
  gpu.func @main(%x_in: memref<1xi8>, %yes_in: memref<1xi1>, %out_i8: memref<3xi8>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c9_i8 = arith.constant 9 : i8
    %x = affine.load %x_in[0] : memref<1xi8>
    %yes = affine.load %yes_in[0] : memref<1xi1>
    %scalar = ub.poison : i8
    %select = arith.select %yes, %x, %scalar : i8
    affine.store %select, %out_i8[0] : memref<3xi8>
    // expect out_i8[0]: 5
    %empty = ub.poison : vector<2xi8>
    %half = vector.insert %x, %empty[0] : i8 into vector<2xi8>
    %insert = vector.insert %c9_i8, %half[1] : i8 into vector<2xi8>
    affine.vector_store %insert, %out_i8[1] : memref<3xi8>, vector<2xi8>
    // expect out_i8[1]: 5 9
    gpu.return
  }
}
