// `vector.mask` around reductions, a contraction and a plain value.
//
// buffer m i32: 1..7
// buffer out i32: 0*12
gpu.module @kernels {
  gpu.func @main(%m: memref<6xi32>, %out: memref<12xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %flat = vector.load %m[%c0] : memref<6xi32>, vector<6xi32>
    %rows = vector.shape_cast %flat : vector<6xi32> to vector<2x3xi32>
    %start = arith.constant dense<100> : vector<2xi32>
    %four = vector.create_mask %c4 : vector<6xi1>
    %corner = vector.create_mask %c2, %c2 : vector<2x3xi1>

    %product = vector.mask %four { vector.reduction <mul>, %flat : vector<6xi32> into i32 } : vector<6xi1> -> i32
    affine.store %product, %out[0] : memref<12xi32>
    // expect out[0]: 24

    %sums = vector.mask %corner {
      vector.multi_reduction <add>, %rows, %start [1] : vector<2x3xi32> to vector<2xi32>
    } : vector<2x3xi1> -> vector<2xi32>
    affine.vector_store %sums, %out[2] : memref<12xi32>, vector<2xi32>
    // expect out[2]: 103 109

    %first = vector.extract %rows[0] : vector<3xi32> from vector<2x3xi32>
    %dots = vector.mask %corner {
      vector.contract {
        indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
        iterator_types = ["parallel", "reduction"]
      } %rows, %first, %start : vector<2x3xi32>, vector<3xi32> into vector<2xi32>
    } : vector<2x3xi1> -> vector<2xi32>
    affine.vector_store %dots, %out[4] : memref<12xi32>, vector<2xi32>
    // expect out[4]: 105 114

    %others = arith.constant dense<-1> : vector<6xi32>
    %some = vector.mask %four, %others { vector.yield %flat : vector<6xi32> } : vector<6xi1> -> vector<6xi32>
    affine.vector_store %some, %out[6] : memref<12xi32>, vector<6xi32>
    // expect out[6]: 1 2 3 4 -1 -1
    gpu.return
  }
}
