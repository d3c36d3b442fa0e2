// The subgroup ids agree with each other, whatever the subgroup size is.
//
// classes: full modern latest
// buffer out_index index: 7*64
gpu.module @kernels {
  gpu.func @main(%out_index: memref<64xindex>)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %i = gpu.global_id x
    %lane = gpu.lane_id
    %subgroup = gpu.subgroup_id : index
    %size = gpu.subgroup_size : index
    %count = gpu.num_subgroups : index
    %linearize_index = affine.linearize_index [%subgroup, %lane] by (%size) : index
    affine.store %linearize_index, %out_index[%i] : memref<64xindex>
    // expect out_index[0]: 0..32
    %muli = arith.muli %count, %size : index
    affine.store %muli, %out_index[%i + 32] : memref<64xindex>
    // expect out_index[32]: 32*32
    gpu.return
  }
}
