// Lanes that are masked off never count, whatever the flags promise about the others.
//
// buffer x_in f32: -3 2 9 -9
// buffer count_in index: 2
// buffer out f32: 7*4
// expect out: 2 -3 2 -3
gpu.module @kernels {
  gpu.func @main(%x_in: memref<4xf32>, %count_in: memref<1xindex>, %out: memref<4xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = affine.vector_load %x_in[0] : memref<4xf32>, vector<4xf32>
    %count = affine.load %count_in[0] : memref<1xindex>
    %mask = vector.create_mask %count : vector<4xi1>
    %most = vector.mask %mask { vector.reduction <maxnumf>, %x fastmath<nnan> : vector<4xf32> into f32 } : vector<4xi1> -> f32
    %least = vector.mask %mask { vector.reduction <minnumf>, %x fastmath<nnan> : vector<4xf32> into f32 } : vector<4xi1> -> f32
    %top = vector.mask %mask { vector.reduction <maximumf>, %x fastmath<nnan> : vector<4xf32> into f32 } : vector<4xi1> -> f32
    %bottom = vector.mask %mask { vector.reduction <minimumf>, %x fastmath<nnan> : vector<4xf32> into f32 } : vector<4xi1> -> f32
    %all = vector.from_elements %most, %least, %top, %bottom : vector<4xf32>
    affine.vector_store %all, %out[0] : memref<4xf32>, vector<4xf32>
    gpu.return
  }
}
