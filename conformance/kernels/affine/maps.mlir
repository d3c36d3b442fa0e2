// `floordiv`, `ceildiv` and `mod` round as mathematics does, also below zero.
//
// push: index 3
// buffer d_in index: -9 -8 -1 0 1 7 8 13
// buffer out_index index at 2: 7*96
gpu.module @kernels {
  gpu.func @main(%d_in: memref<8xindex>, %s: index, %out_index: memref<96xindex>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %d = affine.load %d_in[%i] : memref<8xindex>
    %apply = affine.apply affine_map<(d) -> (d floordiv 4)>(%d)
    affine.store %apply, %out_index[%i] : memref<96xindex>
    // expect out_index[0]: -3 -2 -1 0 0 1 2 3
    %apply_1 = affine.apply affine_map<(d) -> ((d * -2 + 1) floordiv 7)>(%d)
    affine.store %apply_1, %out_index[%i + 8] : memref<96xindex>
    // expect out_index[8]: 2 2 0 0 -1 -2 -3 -4
    %apply_2 = affine.apply affine_map<(d)[s] -> (d floordiv s)>(%d)[%s]
    affine.store %apply_2, %out_index[%i + 16] : memref<96xindex>
    // expect out_index[16]: -3 -3 -1 0 0 2 2 4
    %apply_3 = affine.apply affine_map<(d) -> (d ceildiv 4)>(%d)
    affine.store %apply_3, %out_index[%i + 24] : memref<96xindex>
    // expect out_index[24]: -2 -2 0 0 1 2 2 4
    %apply_4 = affine.apply affine_map<(d) -> ((d * -2 + 1) ceildiv 7)>(%d)
    affine.store %apply_4, %out_index[%i + 32] : memref<96xindex>
    // expect out_index[32]: 3 3 1 1 0 -1 -2 -3
    %apply_5 = affine.apply affine_map<(d)[s] -> (d ceildiv s)>(%d)[%s]
    affine.store %apply_5, %out_index[%i + 40] : memref<96xindex>
    // expect out_index[40]: -3 -2 0 0 1 3 3 5
    %apply_6 = affine.apply affine_map<(d) -> (d mod 4)>(%d)
    affine.store %apply_6, %out_index[%i + 48] : memref<96xindex>
    // expect out_index[48]: 3 0 3 0 1 3 0 1
    %apply_7 = affine.apply affine_map<(d) -> ((d * -2 + 1) mod 7)>(%d)
    affine.store %apply_7, %out_index[%i + 56] : memref<96xindex>
    // expect out_index[56]: 5 3 3 1 6 1 6 3
    %apply_8 = affine.apply affine_map<(d)[s] -> (d mod s)>(%d)[%s]
    affine.store %apply_8, %out_index[%i + 64] : memref<96xindex>
    // expect out_index[64]: 0 1 2 0 1 1 2 1
    %apply_9 = affine.apply affine_map<(d)[s] -> (-d - (s - 2) * 3 + d * s - d floordiv 2 * 2)>(%d)[%s]
    affine.store %apply_9, %out_index[%i + 72] : memref<96xindex>
    // expect out_index[72]: -11 -11 -3 -3 -1 5 5 11
    %min = affine.min affine_map<(d)[s] -> (d, s, 5 - d)>(%d)[%s]
    affine.store %min, %out_index[%i + 80] : memref<96xindex>
    // expect out_index[80]: -9 -8 -1 0 1 -2 -3 -8
    %max = affine.max affine_map<(d)[s] -> (d, -s)>(%d)[%s]
    affine.store %max, %out_index[%i + 88] : memref<96xindex>
    // expect out_index[88]: -3 -3 -1 0 1 7 8 13
    gpu.return
  }
}
