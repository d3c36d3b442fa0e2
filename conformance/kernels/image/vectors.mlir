// A vector is a texel for each element. Loads and gathers run on into the next row, and transfers are padded.
//
// sampled in f32 R32_SFLOAT 4x3: 0..12
// sampled quads f32 R32G32B32A32_SFLOAT 2x2: 0..16
// image out f32 R32_SFLOAT 4x3: -2*12
// image quads_out f32 R32G32B32A32_SFLOAT 3x1: 0*12
// buffer runs f32: 0*8
// expect out: -2 -2 -2 -2 -2 -2 6 7 -2 -2 10 11
// expect quads_out: 0*4 8..16
// expect runs: 2 3 4 5 1 6 11 -1
#image = #spirv.storage_class<Image>
!plane = memref<3x4xf32, #image>
gpu.module @kernels {
  gpu.func @main(%in: !plane, %quads: memref<2x2xvector<4xf32>, #image>, %out: !plane,
                 %quads_out: memref<1x3xvector<4xf32>, #image>, %runs: memref<8xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = gpu.block_id x
    %c1 = affine.apply affine_map<()[i] -> (i + 1)>()[%c0]
    %c2 = affine.apply affine_map<()[i] -> (i + 2)>()[%c0]
    %c4 = arith.constant 4 : index
    %pad = arith.constant -1.0 : f32
    %corner = vector.transfer_read %in[%c1, %c2], %pad : !plane, vector<3x3xf32>
    vector.transfer_write %corner, %out[%c1, %c2] : vector<3x3xf32>, !plane
    %run = vector.load %in[%c0, %c2] : !plane, vector<4xf32>
    vector.store %run, %runs[%c0] : memref<8xf32>, vector<4xf32>
    %offsets = arith.constant dense<[0, 5, 10, 99]> : vector<4xi32>
    %mask = vector.constant_mask [3] : vector<4xi1>
    %pads = vector.broadcast %pad : f32 to vector<4xf32>
    %picked = vector.gather %in[%c0, %c1] [%offsets], %mask, %pads
        : !plane, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.store %picked, %runs[%c4] : memref<8xf32>, vector<4xf32>
    %pair = vector.transfer_read %quads[%c1, %c0], %pads {in_bounds = [true]}
        : memref<2x2xvector<4xf32>, #image>, vector<2x4xf32>
    vector.transfer_write %pair, %quads_out[%c0, %c1] {in_bounds = [true]}
        : vector<2x4xf32>, memref<1x3xvector<4xf32>, #image>
    gpu.return
  }
}
