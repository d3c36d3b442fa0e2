// Linear indices and back. The outermost part takes what is left over, also below zero.
//
// push: index 4
// buffer n_in index: 0 23 59 -7
// buffer out_index index at 2: 7*20
gpu.module @kernels {
  gpu.func @main(%n_in: memref<4xindex>, %s: index, %out_index: memref<20xindex>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %n = affine.load %n_in[%i] : memref<4xindex>
    %parts:3 = affine.delinearize_index %n into (%s, 5) : index, index, index
    affine.store %parts#0, %out_index[%i] : memref<20xindex>
    // expect out_index[0]: 0 1 2 -1
    affine.store %parts#1, %out_index[%i + 4] : memref<20xindex>
    // expect out_index[4]: 0 0 3 2
    affine.store %parts#2, %out_index[%i + 8] : memref<20xindex>
    // expect out_index[8]: 0 3 4 3
    %linearize_index = affine.linearize_index [%parts#0, %parts#1, %parts#2] by (%s, 5) : index
    affine.store %linearize_index, %out_index[%i + 12] : memref<20xindex>
    // expect out_index[12]: 0 23 59 -7
    %i3 = affine.apply affine_map<(i) -> (i * 3)>(%i)
    %pair:2 = affine.delinearize_index %i3 into (3, %s) : index, index
    %linearize_index_1 = affine.linearize_index disjoint [%pair#1, %pair#0] by (%s, 3) : index
    affine.store %linearize_index_1, %out_index[%i + 16] : memref<20xindex>
    // expect out_index[16]: 0 9 7 5
    gpu.return
  }
}
