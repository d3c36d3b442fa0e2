// Operations under `vector.mask`.
//
// push: index 6, index 3
// buffer m f32: 1..7
// buffer out_f32 f32 at 2: 7*5
// expect m: 1 2 2 3 4 6
gpu.module @kernels {
  gpu.func @main(%m: memref<?xf32>, %three: index, %out_f32: memref<5xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c9_f32 = arith.constant 9.0 : f32
    %mask = vector.create_mask %three : vector<4xi1>
    %read = vector.mask %mask { vector.transfer_read %m[%c1], %c9_f32 : memref<?xf32>, vector<4xf32> }
        : vector<4xi1> -> vector<4xf32>
    affine.vector_store %read, %out_f32[0] : memref<5xf32>, vector<4xf32>
    // expect out_f32[0]: 2 3 4 9
    %mask_1 = vector.mask %mask { vector.reduction <mul>, %read : vector<4xf32> into f32 } : vector<4xi1> -> f32
    affine.store %mask_1, %out_f32[4] : memref<5xf32>
    // expect out_f32[4]: 24
    vector.mask %mask { vector.transfer_write %read, %m[%c2] : vector<4xf32>, memref<?xf32> } : vector<4xi1>
    gpu.return
  }
}
